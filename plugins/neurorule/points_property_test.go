package neurorule_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

func TestEveryGoalGivesAScoreWithinItsLimits(t *testing.T) {
	priors := []string{"a > 12.5", "b in [1, 7] and d == true", `(c == nil or c != "q") and a != 3`, "a > 5 and a < 2", "b != nil", "a < 4 and b > 9"}
	rapid.Check(t, func(rt *rapid.T) {
		task := drawTask(rt)
		goal := &task.Goal
		goal.Points, goal.Formulas, goal.Monotone = true, true, make([]string, len(task.Features))
		if goal.MaxConditions == 1 {
			goal.MaxConditions = 20
		}
		for number := range 2 {
			task.Features[number].Range = &ruleset.Range{Max: 20}
			goal.Monotone[number] = rapid.SampledFrom(append([]string{""}, task.Target.Classes...)).Draw(rt, "monotone")
		}
		if whens := rapid.SliceOfDistinct(rapid.SampledFrom(priors), rapid.ID).Draw(rt, "prior"); len(whens) > 0 {
			withPrior(t, task, whens...)
		}
		result, err := withNetwork.Extract(t.Context(), task, func(plugins.Progress) {})
		if err != nil {
			rt.Fatal(err)
		}
		rules := result.Rules.Clone()
		rules.Features[0].Monotone, rules.Features[1].Monotone = goal.Monotone[0], goal.Monotone[1]
		if err := rules.Validate(); err != nil {
			rt.Fatal(err)
		}
		if err := analysis.RequireMonotone(t.Context(), rules); err != nil {
			rt.Fatal(err)
		}
		share := flaggedShare(rules, task)
		if goal.MaxRules > 0 && len(rules.Rules) > goal.MaxRules || goal.MaxConditions > 0 && rules.Conditions() > goal.MaxConditions ||
			goal.MaxRate > 0 && share > goal.MaxRate+1e-9 {
			rt.Fatalf("%q has %d conditions, and flags %v of the rows", ruleTexts(rules), rules.Conditions(), share)
		}
		above := 2.0
		for _, band := range bandsOf(rules, task) {
			rate := band[1] / (band[0] + band[1])
			if !(rate < above) {
				rt.Fatalf("the bands %q hold %v", ruleTexts(rules), bandsOf(rules, task))
			}
			above = rate
		}
	})
}
