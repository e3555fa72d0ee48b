package neurorule_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/plugins"
)

func levels(count int) (names []string) {
	for i := range count {
		names = append(names, "v"+strconv.Itoa(i))
	}
	return names
}

func TestARareClassOfNoiseGetsNoRules(t *testing.T) {
	columns := manyColumns(8, func(name string) column { return category(name, levels(35)...) })
	goals := []plugins.Goal{{MaximizeF1: true}, {ClassWeights: []float64{1, 30}, Detail: 3}, {MaxRate: 0.05}}
	for i, goal := range goals {
		task := newTask(2000+i, func(_ []float64, r *rand.Rand) bool { return r.IntN(30) == 0 }, columns...)
		task.Goal, task.Target.Positive = goal, "yes"
		if rules := ruleTexts(extract(t, task).Rules); rules != nil {
			t.Errorf("%+v gives %q", goal, rules)
		}
	}
}

func TestALoneCategoryGetsItsRule(t *testing.T) {
	task := newTask(1500, func(x []float64, r *rand.Rand) bool { return (x[0] < 3) != (r.IntN(5) == 0) }, category("shop", levels(10)...))
	wantOneOf(t, extract(t, task), `shop in ["v0", "v1", "v2"] => yes`, `shop not in ["v0", "v1", "v2"] => no`)
}

func TestAHandfulOfCleanRowsGetsItsRule(t *testing.T) {
	task := newTask(14, func(x []float64, _ *rand.Rand) bool { return x[0] < 50 }, number("a", 100, 1), number("b", 100, 1))
	result := extract(t, task)
	if got := agreement(decisions(result.Rules, task.Train), task.Labels); got != 1 || result.Rules.Conditions() != 1 {
		t.Errorf("%q is right on %v", ruleTexts(result.Rules), got)
	}
}

func TestThousandsOfCategoriesAreLearned(t *testing.T) {
	task := newTask(15_000, func(x []float64, _ *rand.Rand) bool { return int(x[0])%3 == 0 }, category("code", levels(1200)...), number("x", 100, 1))
	result := extract(t, task)
	if got := agreement(decisions(result.Rules, task.Train), task.Labels); got < 0.995 {
		t.Errorf("right on %v", got)
	}
	if !slices.ContainsFunc(result.Notices, func(notice string) bool { return strings.Contains(notice, "limit of 254") }) {
		t.Errorf("the limit is not named in %q", result.Notices)
	}
}

func TestAUnitDoesNotMoveACleanBoundary(t *testing.T) {
	for _, boundary := range []int{137, 61, 203} {
		for _, unit := range []struct {
			times, over float64
		}{{1, 1}, {1000, 1}, {1, 100}, {1e6, 1}, {7, 1}, {254, 100}} {
			next := 0.0
			count := column{name: "x", draw: func(*rand.Rand) float64 {
				next++
				return (next - 1) * unit.times / unit.over
			}}
			task := newTask(300, func([]float64, *rand.Rand) bool { return int(next) > boundary }, count)
			rules := extract(t, task).Rules
			if agreement(decisions(rules, task.Train), task.Labels) != 1 || rules.Conditions() != 1 {
				t.Errorf("a boundary at %d in units of %v gives %q", boundary, unit, ruleTexts(rules))
			}
		}
	}
}

func TestASharpPatternInFewRowsSurvivesPruning(t *testing.T) {
	byAge := func(x []float64, _ *rand.Rand) bool {
		low := []float64{30, 55, 5}[int(x[0])/20%3]
		return low <= x[1] && x[1] < low+40
	}
	for seed := range int64(8) {
		task := newTask(200, byAge, amidNoise(6, number("age", 59, 1), number("pay", 100, 1))...)
		task.Goal.Seed = seed
		rules := extract(t, task).Rules
		if got := agreement(decisions(rules, task.Train), task.Labels); got < 0.95 {
			t.Errorf("seed %d: %q is right on %v", seed, ruleTexts(rules), got)
		}
	}
}
