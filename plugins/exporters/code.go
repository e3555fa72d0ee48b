package exporters

import (
	"fmt"
	"strings"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// A language says how plain code reads a record and decides. In all of them a
// missing number is NaN, of which no comparison but != is true.
type language struct {
	literals
	indent   string
	variable func(*lower.Feature) string
	reserved string // keywords, and the names that the file itself uses
	helper   string // the prefix of a helper's name
	math     string // the prefix of a function of the math library

	numberType, textType, listType string // of the outputs

	numbers, categories, booleans logic

	// Templates of statements.
	assign  func(f *lower.Feature) string // from a variable and its value
	add     string                        // from a variable, + or -, and the points
	when    string                        // from a condition and a statement
	result  func(values []string) string
	aliases func([]ruleset.Alias) string
	reason  string // an argument of the ranking helper, from a code and a distance
}

func (l *language) getOutputType(output string) string {
	if output == lower.ReasonCodes {
		return l.listType
	}
	return pick(lower.IsNumeric(output), l.numberType, l.textType)
}

// decide writes the body of the function.
func (p *printer) decide(l *language) {
	names := uniqueNames(p.Features(), l.variable, strings.Fields(l.reserved)...)
	statement := func(format string, args ...any) {
		p.line("%s", l.indent+strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "\n"+l.indent))
	}
	comment := func(lines ...string) {
		for _, text := range lines {
			statement("%s %s", p.commentStart, text)
		}
	}
	condition := func(tests []lower.Test) string {
		tested := map[*lower.Feature]bool{}
		return strings.Join(each(tests, func(t lower.Test) string {
			g := map[ruleset.Type]logic{ruleset.Number: l.numbers, ruleset.Category: l.categories, ruleset.Boolean: l.booleans}[t.Feature.Type]
			if tested[t.Feature] { // a type checker would refuse a second == that cannot hold
				g.equal, g.unequal = "", ""
			}
			tested[t.Feature] = true
			if len(tests) == 1 {
				return g.alone(l.literals, names[t.Feature], t)
			}
			return g.test(l.literals, names[t.Feature], t)
		}), l.numbers.and)
	}
	for _, f := range p.Inputs {
		statement(l.assign(f), names[f], l.read(f))
	}
	for _, f := range p.Derived {
		if f.IsPoints() || f.IsSynthetic {
			p.line("")
		}
		if f.IsSynthetic {
			comment(commentText(capital(f.Notation)) + ".")
		}
		statement(l.assign(f), names[f], l.writeValue(f, names))
		for _, item := range f.Items {
			comment(itemNote(item))
			statement(l.when, condition(item.Tests), fmt.Sprintf(l.add, names[f], pick(item.Add < 0, "-", "+"), max(item.Add, -item.Add)))
		}
	}
	writeOutput := func(f *lower.Feature) string {
		return pick(f.IsFinite || f.Ranking != nil, names[f], l.helper+"known("+names[f]+")")
	}
	for _, rule := range p.Rules {
		p.line("")
		comment(p.notes(rule)...)
		if result := l.result(p.results(rule, l.literals, writeOutput)); len(rule.Tests) == 0 {
			statement("%s", result)
		} else {
			statement(l.when, condition(rule.Tests), result)
		}
	}
}

// writeValue writes the expression of a derived feature, which for points is the base.
func (l *language) writeValue(f *lower.Feature, names map[*lower.Feature]string) string {
	switch {
	case f.IsPoints():
		return floatLiteral(float64(f.Base))
	case f.Ranking != nil:
		arguments := each(f.Ranking, func(r lower.Reason) string { return fmt.Sprintf(l.reason, l.text(r.Code), names[r.Distance]) })
		return fmt.Sprintf("%srank(\n    %d,\n    %s)", l.helper, lower.MaxReasons, strings.Join(arguments, ",\n    "))
	}
	formulas := arithmetic{feature: func(f *lower.Feature) string { return names[f] }, constant: floatLiteral, calls: helperCalls(f, l.helper, l.math)}
	if !f.IsRounded() {
		return formulas.write(f.Expression)
	}
	return fmt.Sprintf("%srounded(%s, %s)", l.helper, formulas.write(f.Expression), floatLiteral(f.Scale()))
}

// read is the call that checks and translates a column.
func (l *language) read(f *lower.Feature) string {
	arguments := append([]string{"record", l.text(f.Column)}, l.missing(f)...)
	call := l.helper + pick(l.helper == "", "read"+capital(string(f.Type)), "read_"+string(f.Type)) + "(" + commas(arguments) + ")"
	if len(f.Aliases) > 0 {
		return l.helper + "resolve(" + call + ", " + l.aliases(f.Aliases) + ")"
	}
	return call
}

// aliasPairs writes each spelling and its category by a template.
func aliasPairs(aliases []ruleset.Alias, text func(string) string, template string) string {
	return commas(each(aliases, func(a ruleset.Alias) string { return fmt.Sprintf(template, text(a.Spelling), text(a.Value)) }))
}

// lowerCamel is a feature's name as a variable of Java or JavaScript.
func lowerCamel(f *lower.Feature) string {
	name := variable(f)
	return strings.ToLower(name[:1]) + name[1:]
}

// codeHelpers are the names that the helpers take in Java and JavaScript.
const codeHelpers = ` record given refusal digits readNumber readCategory readBoolean readDate resolve isIn
	known rounded divide least greatest year month day weekday hour days rank decide`

// codeUsage is the comment at the head of plain code.
func (p *printer) codeUsage(null string) []string {
	return []string{p.heading(), "",
		"decide takes a record with a value for each column below, or " + null + " for a missing one.",
		"The first rule that the record passes decides. A wrong type or an absent column is an error."}
}
