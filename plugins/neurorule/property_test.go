package neurorule_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

func drawTask(t *rapid.T) *plugins.Task {
	gappy := func(c column) column {
		draw, gap := c.draw, map[bool]float64{true: math.NaN(), false: -1}[c.levels == nil]
		c.draw = func(r *rand.Rand) float64 {
			if r.IntN(5) == 0 {
				return gap
			}
			return draw(r)
		}
		return c
	}
	noise, step := rapid.Float64Range(0, 1).Draw(t, "noise"), rapid.SampledFrom([]float64{0.01, 1, 10}).Draw(t, "step")
	slanted, wild := rapid.Bool().Draw(t, "slanted"), rapid.SampledFrom([]float64{0, 1e308, -1e-320, math.Inf(1)}).Draw(t, "wild")
	task := newTask(rapid.IntRange(2, 400).Draw(t, "rows"), func(x []float64, r *rand.Rand) bool {
		if slanted {
			return (x[0]+0.6*x[4] > 16 || x[4] > 3*x[0]) != (r.Float64() < noise/4)
		}
		return (x[0] > 12 && x[2] != 1 || math.IsNaN(x[1]) && x[3] == 0) != (r.Float64() < noise/2)
	}, number("a", 20, step), gappy(number("b", 20, step)), gappy(category("c", "p", "q", "r")), gappy(category("d", ruleset.False, ruleset.True)), number("e", 20, step))
	task.Train.Columns[4].Numbers[0] = wild
	task.Features[3].Type, task.Features[3].Values = ruleset.Boolean, nil
	task.Target.Positive = "yes"
	if rapid.Bool().Draw(t, "third class") {
		task.Target.Classes = append(task.Target.Classes, "other")
		for row := 0; row < len(task.Labels); row += 7 {
			task.Labels[row] = 2
		}
	}
	task.Goal = plugins.Goal{
		Seed:          rapid.Int64().Draw(t, "seed"),
		Detail:        rapid.SampledFrom([]float64{1, 0.01, 5}).Draw(t, "detail"),
		MaxRules:      rapid.IntRange(0, 4).Draw(t, "rules"),
		MaxConditions: rapid.IntRange(0, 8).Draw(t, "conditions"),
		Formulas:      rapid.Bool().Draw(t, "formulas"),
		Monotone:      rapid.SampledFrom([][]string{nil, {"yes", "", "", "", ""}, {"no", "yes", "", "", "yes"}}).Draw(t, "monotone"),
	}
	switch rapid.IntRange(0, 3).Draw(t, "aim") {
	case 1:
		task.Goal.MaximizeF1 = true
	case 2:
		task.Goal.MaxRate = rapid.Float64Range(0.001, 0.9).Draw(t, "rate")
	case 3:
		task.Goal.ClassWeights = rapid.SliceOfN(rapid.Float64Range(1e-6, 1e6), len(task.Target.Classes), len(task.Target.Classes)).Draw(t, "costs")
	}
	return task
}

func TestEveryGoalGivesLiveRulesWithinItsLimits(t *testing.T) {
	priors := []string{"a > 12.5", "b in [1, 7] and d == true", `(c == nil or c != "q") and a != 3`, "a > 5 and a < 2", "b != nil", `c == "absent"`}
	rapid.Check(t, func(rt *rapid.T) {
		task := drawTask(rt)
		if whens := rapid.SliceOfDistinct(rapid.SampledFrom(priors), rapid.ID).Draw(rt, "prior"); len(whens) > 0 {
			withPrior(t, task, whens...)
		}
		result, err := withNetwork.Extract(t.Context(), task, func(plugins.Progress) {})
		if err != nil {
			rt.Fatal(err)
		}
		rules, goal, flagged := result.Rules, task.Goal, 0.0
		if err := rules.Validate(); err != nil {
			rt.Fatal(err)
		}
		for _, class := range decisions(rules, task.Train) {
			if class == 1 {
				flagged++
			}
		}
		if goal.MaxRules > 0 && len(rules.Rules) > goal.MaxRules || goal.MaxConditions > 0 && rules.Conditions() > goal.MaxConditions ||
			goal.MaxRate > 0 && flagged > goal.MaxRate*float64(task.Train.Rows) {
			rt.Fatalf("%q flags %v rows", ruleTexts(rules), flagged)
		}
		for input, class := range goal.Monotone {
			rules.Features[input].Monotone = class
		}
		if err := analysis.RequireMonotone(t.Context(), rules); err != nil {
			rt.Fatalf("%q in %q: %v", formulaTexts(rules), ruleTexts(rules), err)
		}
		for _, finding := range analysis.Check(t.Context(), rules, analysis.DefaultLimit).Findings {
			if finding.Position < len(rules.Rules) && (finding.Kind == analysis.Dead || finding.Kind == analysis.Contradictory) {
				rt.Fatalf("%q has %+v", ruleTexts(rules), finding)
			}
		}
	})
}
