package lower

import (
	"slices"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/cases"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// passes is the meaning that the comment on Test gives it.
func passes(t Test, given any) bool {
	if x, isNumber := given.(float64); given == nil || given == "" || isNumber && !t.Feature.Number(x).Present {
		return t.OrMissing
	}
	return len(passing([]any{given}, t)) == 1
}

func TestLoweredAndMergedTestsDecideAsTheRules(t *testing.T) {
	for seed := range uint64(20) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 12, Features: 3})
		for i := range rules.Features {
			rules.Features[i].Aliases, rules.Features[i].Missing = nil, nil
		}
		program := New(rules)
		for _, c := range cases.For(rules) {
			all := func(tests []Test) bool {
				return !slices.ContainsFunc(tests, func(t Test) bool { return !passes(t, c.Values[t.Feature.Column]) })
			}
			lowered := slices.IndexFunc(program.Rules, func(r Rule) bool { return all(r.Tests) })
			merged := slices.IndexFunc(program.Rules, func(r Rule) bool {
				tests, possible := Merge(r.Tests)
				return possible && all(tests)
			})
			if program.Rules[lowered].ID != c.Rule || merged != lowered {
				t.Fatalf("seed %d: lowered gives rule %d and merged %d for %v", seed, lowered, merged, c)
			}
		}
	}
}

func TestExclusiveRunsEndWhereItemsOverlap(t *testing.T) {
	x := &Feature{Feature: ruleset.Feature{Type: ruleset.Number}}
	item := func(bounds ...Bound) Item { return Item{Tests: []Test{{Feature: x, Bounds: bounds}}} }
	runs := ExclusiveRuns([]Item{item(Bound{"<", 1}), item(Bound{">=", 1}, Bound{"<=", 2}), item(Bound{">=", 2})})
	if len(runs) != 2 || len(runs[0]) != 2 {
		t.Errorf("got %v", runs)
	}
}
