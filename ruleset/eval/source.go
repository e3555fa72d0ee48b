package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// Source returns the rules as one expr program. It needs nothing but expr:
// compile it with expr.MaxNodes(0) and no expr.Env, and run it on a map from
// column to a number, string, bool, time.Time or nil. It returns a list of the
// class, the rule's id and, if the target has one, the score.
func Source(rules *ruleset.RuleSet) string {
	w := newSourceWriter(rules)
	var b strings.Builder
	for _, feature := range rules.Needed() {
		b.WriteString("let " + w.variable(feature) + " = " + w.value(&rules.Features[feature]) + ";\n")
	}
	// One chain of conditions would pass expr's limit on nesting.
	const chainRules = 1000
	remaining := rules.Rules
	for ; len(remaining) > chainRules; remaining = remaining[chainRules:] {
		b.WriteString("(\n" + w.chain(remaining[:chainRules]) + "nil) ??\n")
	}
	last := w.chain(remaining) + w.result(&rules.Default)
	if len(rules.Rules) > chainRules {
		last = "(\n" + last + ")"
	}
	return b.String() + last + "\n"
}

// A sourceWriter holds the features under the names of their variables, whose
// $ keeps them apart from expr's built-in names.
type sourceWriter struct {
	renamed ruleset.RuleSet
	score   string // what follows the class and the id in a result
}

func newSourceWriter(rules *ruleset.RuleSet) sourceWriter {
	features := slices.Clone(rules.Features)
	for i := range features {
		name := features[i].Name
		if name == "" || name == "env" { // an inline formula has no name, and $env is expr's
			name = "$" + cmp.Or(name, strconv.Itoa(i))
		}
		features[i].Name = "$" + name
	}
	w := sourceWriter{renamed: ruleset.RuleSet{Features: features}}
	if score := rules.ScoreFeature(); score >= 0 {
		w.score = ", " + w.variable(score)
	}
	return w
}

func (w *sourceWriter) variable(feature int) string { return w.renamed.Features[feature].Name }

func (w *sourceWriter) value(f *ruleset.Feature) string {
	switch {
	case f.Formula != nil:
		return w.formula(f)
	case f.Points != nil:
		return w.points(f)
	}
	return reading(f)
}

func (w *sourceWriter) chain(rules []ruleset.Rule) string {
	var b strings.Builder
	for i := range rules {
		b.WriteString(w.when(rules[i].When) + " ? " + w.result(&rules[i]) + " :\n")
	}
	return b.String()
}

func (w *sourceWriter) when(tests []ruleset.Test) string {
	sources := make([]string, len(tests))
	for i, t := range tests {
		sources[i] = w.test(t)
	}
	return strings.Join(sources, " and ")
}

// test guards a test against nil, on which expr fails `<` and passes `!=`.
func (w *sourceWriter) test(t ruleset.Test) string {
	source := w.renamed.FormatTest(t)
	if t.OrMissing || t.Kind == ruleset.In || t.Kind == ruleset.NotIn && t.Listed() == 0 {
		return source
	}
	return w.variable(t.Feature) + " != nil and " + source
}

func (w *sourceWriter) result(rule *ruleset.Rule) string {
	return "[" + strconv.Quote(rule.Then) + ", " + strconv.Quote(rule.ID) + w.score + "]"
}

// reading is the expression for an input's value, with its aliases resolved
// and nil for every way to write a missing one.
func reading(f *ruleset.Feature) string {
	missing := []string{`""`}
	for _, text := range f.Missing {
		missing = append(missing, strconv.Quote(text))
	}
	if f.Type == ruleset.Number {
		for _, code := range f.MissingCodes() {
			missing = append(missing, phrase.Number(code))
		}
	}
	present := "x"
	if f.Type == ruleset.Date {
		present = "string(x)"
	}
	for _, day := range f.MissingDays() {
		present = fmt.Sprintf(`type(x) != "string" and string(x) startsWith "%s 00:00:00" ? nil : %s`, day, present)
	}
	if len(f.Aliases) > 0 {
		aliases := make([]string, len(f.Aliases))
		for i, alias := range f.Aliases {
			aliases[i] = strconv.Quote(alias.Spelling) + ": " + strconv.Quote(alias.Value)
		}
		present = "{" + strings.Join(aliases, ", ") + "}[x] ?? x"
	}
	// Only NaN differs from itself. The nil stops expr from turning the list
	// into a set of strings, in which it could not look up a number.
	return fmt.Sprintf("(let x = $env[%q]; x != x or x in [nil, %s] ? nil : %s)", f.Column, strings.Join(missing, ", "), present)
}
