package exporters

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// droolsHelpers holds the functions that check and translate a fact's properties.
//
//go:embed drools_helpers.drl
var droolsHelpers string

// longestDroolsIn bounds a list that Drools will turn into nested tests.
const longestDroolsIn = 50

var droolsLiterals = literals{number: floatLiteral, text: constraintString, boolean: asIs}

// patterns match an assessment by the tests of derived features, and its fact
// by the others. `from` finds the very fact, where == would ask its equals.
func (d *drools) patterns(tests []lower.Test, onAssessment ...string) []string {
	if d.staged {
		onAssessment = append(onAssessment, "stage == "+strconv.Itoa(d.stage))
	}
	var onFact []string
	for _, t := range tests {
		if f := t.Feature; f.Derived() {
			onAssessment = append(onAssessment, droolsTest(d.properties[f], t))
		} else {
			onFact = append(onFact, droolsTest(d.read(f, d.field(f), t.Only && !t.OrMissing), t))
		}
	}
	patterns := []string{"$assessment : " + d.pattern("Assessment", append(onAssessment, "$fact : fact"))}
	if onFact != nil {
		patterns = append(patterns, d.pattern(d.fact, onFact)+" from $fact")
	}
	return patterns
}

func (d *drools) pattern(class string, constraints []string) string {
	if len(constraints) == 0 {
		return class + "()"
	}
	const widest = 100
	return class + "( " + strings.Join(constraints, pick(len(commas(constraints)) > widest, ",\n        ", ", ")) + " )"
}

func droolsTest(x string, t lower.Test) string {
	g := logic{missing: "%s == null", present: "%s != null", equal: "%s == %s", unequal: "%s != %s", in: "%s in (%s)", none: "%s not in (%s)", and: " && ", or: " || "}
	// `in` compares numbers as decimals, and throws on an infinity.
	if len(t.Values) > longestDroolsIn || t.Feature != nil && t.Feature.Type == ruleset.Number {
		g.in = "java.util.Arrays.asList(%[2]s).contains(%[1]s)"
		g.none = "!" + g.in
	}
	return g.test(droolsLiterals, x, t)
}

// declaredType is a property's type as far as the file knows it.
func (d *drools) declaredType(f *lower.Feature) string {
	switch {
	case d.options["fact"] != "" || isDate(f):
	case f.Type == ruleset.Category:
		return "String"
	case len(f.Missing) == len(f.Codes): // no text stands for missing
		return pick(f.Type == ruleset.Number, "Number", "Boolean")
	}
	return "Object"
}

// field names a property in a constraint, by its getter if its name is taken there.
func (d *drools) field(f *lower.Feature) string {
	name := d.properties[f]
	switch {
	case !isTakenInConstraints(name):
		return name
	case f.Type == ruleset.Boolean && d.options["fact"] != "":
		return `isOrGet(this, "` + capital(name) + `")`
	}
	return "get" + capital(name) + "()"
}

// getter gives a number or a date in a consequence.
func (d *drools) getter(assessment string, f *lower.Feature) string {
	call := ".get" + capital(d.properties[f]) + "()"
	if f.Derived() {
		return assessment + call
	}
	return d.read(f, "$fact"+call, false)
}

// read gives a property as the rules test it. Where it is only looked for among
// some values, empty text needs no translating.
func (d *drools) read(f *lower.Feature, value string, onlyAmong bool) string {
	switch declared := d.declaredType(f); {
	case hasSpellings(f):
		return "read" + capital(d.properties[f]) + "(" + value + ")"
	case declared == "Boolean" || declared == "String" && onlyAmong:
		return value
	}
	return "as" + capital(string(f.Type)) + "(" + value + ")"
}

func hasSpellings(f *lower.Feature) bool { return len(f.Missing)+len(f.Aliases) > 0 }

// checks read each property whose type is not declared, so that a wrong one
// throws even if no rule came to test it.
func (d *drools) checks() []string {
	var checks []string
	for _, f := range d.Inputs {
		if d.declaredType(f) == "Object" {
			checks = append(checks, "isRead("+d.read(f, d.field(f), false)+")")
		}
	}
	return checks
}

// readers writes a function for each property with missing codes or aliases.
func (d *drools) readers() {
	for _, f := range d.Inputs {
		if !hasSpellings(f) {
			continue
		}
		convert, value := "as"+capital(string(f.Type)), "value"
		unless := func(missing []string) {
			if len(missing) > 0 {
				value = fmt.Sprintf("%s(unlessAmong(%s, new Object[] {%s}))", convert, value, commas(missing))
			}
		}
		if f.Type == ruleset.Category {
			value = convert + "(value)"
		}
		if days := f.MissingDays(); days != nil {
			value = "unlessOnDay(value, new Object[] {" + commas(each(days, consequenceString)) + "})"
		}
		unless(each(f.Missing, consequenceString))
		unless(each(f.Codes, floatLiteral))
		if len(f.Aliases) > 0 {
			pairs := each(f.Aliases, func(a ruleset.Alias) string { return consequenceString(a.Spelling) + ", " + consequenceString(a.Value) })
			value = fmt.Sprintf("resolveAlias(%s, new String[] {\n        %s})", value, strings.Join(pairs, ",\n        "))
		}
		result := map[ruleset.Type]string{ruleset.Number: "Double", ruleset.Category: "String", ruleset.Boolean: "Boolean", ruleset.Date: "java.time.LocalDateTime"}[f.Type]
		d.line("\nfunction %s read%s(Object value) {\n    return %s;\n}", result, capital(d.properties[f]), value)
	}
}
