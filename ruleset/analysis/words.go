package analysis

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// valueWords says a value the way [ruleset.RuleSet.Words] would.
func valueWords(f *ruleset.Feature, v ruleset.Value) string { return string(appendValue(nil, f, v)) }

func appendValue(text []byte, f *ruleset.Feature, v ruleset.Value) []byte {
	switch whole := int64(v.Number); {
	case !v.Present:
		return append(text, "missing"...)
	case f.Type == ruleset.Date:
		return append(text, ruleset.FormatDate(v.Number)...)
	case f.Type == ruleset.Number && float64(whole) == v.Number && math.Abs(v.Number) < 1e15:
		return strconv.AppendInt(text, whole, 10) // the same digits, several times as fast
	case f.Type == ruleset.Number && 1e-6 <= math.Abs(v.Number) && math.Abs(v.Number) < 1e15:
		return strconv.AppendFloat(text, v.Number, 'f', -1, 64) // and these without a string between
	case f.Type == ruleset.Number:
		return append(text, phrase.Number(v.Number)...)
	case f.Type == ruleset.Boolean:
		return append(text, v.Text...)
	}
	return strconv.AppendQuote(text, v.Text)
}

// RuleWords names alternatives, such as `rule r1, rule r4 or the default`. Of a
// long list it gives the first few, and how many more there are.
func RuleWords(ids ...string) string {
	const most = 5
	var names []string
	for i, id := range ids {
		switch {
		case i == most && len(ids) > most+1:
			return strings.Join(names, ", ") + " or one of " + strconv.Itoa(len(ids)-most) + " more"
		case id == ruleset.DefaultID:
			names = append(names, "the default")
		default:
			names = append(names, "rule "+phrase.Printable(id))
		}
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return strings.Join(names, "")
}

// subject begins a sentence about a feature, such as `ltv (amount divided by price) is `.
func subject(rules *ruleset.RuleSet, feature int) string {
	return strings.TrimSuffix(rules.Words(ruleset.Test{Feature: feature, Kind: ruleset.In, OrMissing: true}), "missing")
}

// axisSubject tells apart the points of two files, which may have one name.
func axisSubject(sp *solver.Space, a *solver.Axis) string {
	switch rules, feature := a.Declaration(); {
	case a.Points == nil || a.Shared() || len(sp.Lists) == 1:
		return subject(rules, feature)
	case rules == sp.Lists[0].Rules:
		return "the old " + subject(rules, feature)
	default:
		return "the new " + subject(rules, feature)
	}
}

// predicate says a test without its subject, such as `at least 40`.
func predicate(f *ruleset.Feature, t ruleset.Test) string {
	alone := ruleset.RuleSet{Features: []ruleset.Feature{{Type: f.Type}}}
	t.Feature = 0
	return strings.TrimPrefix(alone.Words(t), " is ")
}

// words says each limit that the region sets.
func words(sp *solver.Space, r solver.Region) []string {
	phrases := []string{}
	for _, a := range sp.Axes {
		if set := a.Of(r); !slices.Equal(set, a.All) {
			phrases = append(phrases, axisSubject(sp, a)+cellWords(a, set))
		}
	}
	return phrases
}

// cellWords says some, but not all, of the axis's cells.
func cellWords(a *solver.Axis, set solver.Set) string {
	var phrases []string
	if set.Has(solver.MissingCell) {
		phrases = append(phrases, "missing")
	}
	for _, t := range slices.Concat(numberTests(a, set), textTests(a, set)) {
		phrases = append(phrases, predicate(&a.Feature, t))
	}
	joint := " or "
	if len(phrases) > 2 || slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(p, " and ") }) {
		joint = ", or "
	}
	return strings.Join(phrases, joint)
}

// numberTests returns tests that between them pass the numbers of the cells.
func numberTests(a *solver.Axis, set solver.Set) []ruleset.Test {
	var inside, outside []cells.Run // runs of neighbours; a missing code does not break one
	var last *[]cells.Run
	for i := solver.FirstNumber; i < a.FirstText; i++ {
		runs := &outside
		if set.Has(i) {
			runs = &inside
		}
		switch {
		case !a.All.Has(i):
			continue
		case runs == last:
			(*runs)[len(*runs)-1].High = a.Cells[i].High
		default:
			*runs = append(*runs, a.Cells[i].Run)
		}
		last = runs
	}
	if holes, intervals := sortRuns(outside); inside != nil && intervals == nil {
		return []ruleset.Test{{Kind: ruleset.NotIn, Numbers: holes}}
	}
	points, tests := sortRuns(inside)
	if points != nil {
		tests = append(tests, ruleset.Test{Kind: ruleset.In, Numbers: points})
	}
	return tests
}

// sortRuns parts the runs that hold one number from the rest.
func sortRuns(runs []cells.Run) (points []float64, intervals []ruleset.Test) {
	for _, run := range runs {
		if run.Least() == run.Greatest() {
			points = append(points, run.Least())
		} else {
			intervals = append(intervals, ruleset.Test{Kind: ruleset.Within, Low: run.Low, High: run.High})
		}
	}
	return points, intervals
}

// textTests returns the test that passes the texts of the cells, if there are any.
func textTests(a *solver.Axis, set solver.Set) []ruleset.Test {
	t := ruleset.Test{Kind: ruleset.In}
	if set.Has(a.UnseenCell()) {
		t.Kind = ruleset.NotIn
	}
	for i := a.FirstText; i < a.UnseenCell(); i++ {
		if a.All.Has(i) && set.Has(i) == (t.Kind == ruleset.In) {
			t.Texts = append(t.Texts, a.Cells[i].Text)
		}
	}
	if t.Kind == ruleset.In && t.Texts == nil {
		return nil
	}
	return []ruleset.Test{t}
}
