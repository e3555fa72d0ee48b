package ruleset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/neurorule/nrhost/internal/phrase"
)

// Validate checks a rule set built in memory, by the rules of the file. A
// failure is a [*FileError] whose problems have no lines.
func (rs *RuleSet) Validate() error {
	var problems problemList
	v := validator{rules: rs, name: path.String, report: func(at path, message string) {
		problems.add(Problem{Message: at.String() + ": " + message})
	}}
	v.run()
	return problems.err()
}

// A path leads to a value in a rule set, by the file's keys and by indexes.
type path []any

func (p path) to(step any) path { return append(slices.Clip(p), step) }

func (p path) String() string {
	var b strings.Builder
	for _, step := range p {
		if index, ok := step.(int); ok {
			fmt.Fprintf(&b, "[%d]", index)
		} else {
			fmt.Fprint(&b, ".", step)
		}
	}
	return strings.TrimPrefix(b.String(), ".")
}

// A validator checks what a rule set says, whether it came from a file or not.
type validator struct {
	rules  *RuleSet
	report func(at path, message string)
	name   func(at path) string // how a message refers to another place
}

func (v *validator) fail(at path, format string, args ...any) {
	v.report(at, fmt.Sprintf(format, args...))
}

func (v *validator) failIf(at path, problem string) {
	if problem != "" {
		v.report(at, problem)
	}
}

func (v *validator) run() {
	rs := v.rules
	if rs.Source != nil {
		v.texts(path{"source", "options"}, rs.Source.Options)
	}
	v.target(path{"target"}, rs.Target)
	v.features(path{"features"})
	v.failIf(path{"rules"}, checkLength("`rules`", len(rs.Rules), MaxRules))
	ids := map[string]path{}
	for i := range rs.Rules {
		at, rule := path{"rules", i}, &rs.Rules[i]
		v.id(at, "rule", "r", rule.ID, ids)
		v.tests(at.to("when"), rule.When, rs.Features)
		v.outcome(at, rule)
	}
	v.outcome(path{"default"}, &rs.Default)
}

func checkLength(what string, length, limit int) string {
	if length > limit {
		return fmt.Sprintf("%s has %d entries, and the limit is %d", what, length, limit)
	}
	return ""
}

func (v *validator) text(at path, what, text string) {
	switch {
	case text == "":
		v.fail(at, "%s is empty", what)
	case !utf8.ValidString(text):
		v.fail(at, "%s is not valid UTF-8", what)
	}
}

func (v *validator) texts(at path, texts []string) {
	what, seen := fmt.Sprintf("`%s`", at[len(at)-1]), make(map[string]bool, len(texts))
	for i, text := range texts {
		v.text(at.to(i), "an entry of "+what, text)
		if seen[text] {
			v.fail(at.to(i), "%q is given twice in %s", text, what)
		}
		seen[text] = true
	}
}

func (v *validator) target(at path, t Target) {
	v.text(at.to("column"), "`column`", t.Column)
	v.texts(at.to("classes"), t.Classes)
	v.failIf(at.to("classes"), checkLength("`classes`", len(t.Classes), MaxClasses))
	if len(t.Classes) < 2 {
		v.fail(at.to("classes"), "`classes` must list at least two")
	}
	if t.Positive != "" {
		v.failIf(at.to("positive"), t.checkClass(t.Positive))
	}
	v.checkScaling(at, t)
	switch score := v.rules.ScoreFeature(); {
	case t.Score == "":
	case score < 0:
		v.failIf(at.to("score"), unknownFeature(t.Score, v.rules.Features))
	case v.rules.Features[score].Type != Number:
		v.fail(at.to("score"), "%s is a %s, and `score` needs a number", t.Score, v.rules.Features[score].Type)
	case t.Positive == "":
		v.fail(at.to("score"), "`score` needs `positive` beside it: the class that a higher score makes more likely")
	}
}

func (v *validator) checkScaling(at path, t Target) {
	if t.Descending && t.Score == "" {
		v.fail(at.to("score_order"), "`score_order` needs `score` beside it")
	}
	switch c := t.Calibration; {
	case c == nil:
	case t.Score == "":
		v.fail(at.to("calibration"), "`calibration` needs `score` beside it")
	case !isFinite(c.Intercept) || !isFinite(c.Slope):
		v.fail(at.to("calibration"), "`intercept` and `slope` must be finite")
	case t.Descending && c.Slope >= 0:
		v.fail(at.to("calibration"), "`slope` is %s, and must be below 0 with `score_order: descending`", phrase.Number(c.Slope))
	case !t.Descending && c.Slope <= 0:
		v.fail(at.to("calibration"), "`slope` is %s, and must be above 0 without `score_order: descending`", phrase.Number(c.Slope))
	}
}

func (t Target) checkClass(name string) string {
	if t.Classes == nil || slices.Contains(t.Classes, name) {
		return ""
	}
	return fmt.Sprintf("%q is not one of the target's classes%s", name, phrase.DidYouMean(name, t.Classes))
}

// id checks the id of a rule or an item against those before it in its list.
func (v *validator) id(at path, kind, prefix, id string, earlier map[string]path) {
	id = idOr(id, prefix, at[len(at)-1].(int))
	switch other, taken := earlier[id]; {
	case id == DefaultID:
		v.fail(at, "the id %q is reserved", DefaultID)
	case taken:
		v.fail(at, "the %s at %s has the id %q too (without `id`, it is %s and the position)", kind, v.name(other), id, prefix)
	}
	earlier[id] = at
}

// idOr gives a rule or an item without an id the one for its index.
func idOr(id, prefix string, index int) string {
	if id == "" {
		return prefix + strconv.Itoa(index+1)
	}
	return id
}

func (v *validator) tests(at path, tests []Test, features []Feature) {
	if len(tests) == 0 {
		v.fail(at, "`when` is empty")
	}
	for _, t := range tests {
		if t.Feature < 0 || t.Feature >= len(features) {
			v.fail(at, "tests feature %d, and only %d are above it", t.Feature, len(features))
			continue
		}
		v.failIf(at, v.rules.checkTest(t))
	}
}

// outcome checks what a rule and the default have in common.
func (v *validator) outcome(at path, r *Rule) {
	v.failIf(at.to("then"), v.rules.Target.checkClass(r.Then))
	classes := len(v.rules.Target.Classes)
	switch {
	case r.Counts != nil && len(r.Counts) != classes || r.Weights != nil && len(r.Weights) != classes:
		v.fail(at, "`counts` and `weights` need one entry for each class")
	case r.Weights != nil && r.Counts == nil:
		v.fail(at.to("weights"), "`weights` needs `counts` beside it")
	}
	if slices.ContainsFunc(r.Counts, func(n int64) bool { return n < 0 }) {
		v.fail(at.to("counts"), "`counts` cannot be negative")
	}
	if slices.ContainsFunc(r.Weights, func(w float64) bool { return w < 0 || !isFinite(w) }) {
		v.fail(at.to("weights"), "`weights` cannot be negative or infinite")
	}
}
