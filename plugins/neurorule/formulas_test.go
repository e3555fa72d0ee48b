package neurorule_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

func amidNoise(count int, columns ...column) []column {
	return append(columns, manyColumns(count, func(name string) column { return number(name, 1000, 1) })...)
}

func withFormulas(task *plugins.Task) *plugins.Task {
	task.Goal.Formulas = true
	return task
}

func formulaTexts(rules *ruleset.RuleSet) (texts []string) {
	for _, i := range rules.Needed() {
		if f := rules.Features[i].Formula; f != nil {
			texts = append(texts, rules.FormatFormula(f))
		}
	}
	return texts
}

func wantFormulas(t *testing.T, result *plugins.Result, conditions int, want ...string) {
	t.Helper()
	if got := formulaTexts(result.Rules); !slices.Equal(got, want) || result.Rules.Conditions() != conditions {
		t.Errorf("got %q in %q, want %q and %d conditions", got, ruleTexts(result.Rules), want, conditions)
	}
}

func logUniform(name string, low, high float64) column {
	return column{name: name, draw: func(r *rand.Rand) float64 { return math.Round(low * math.Pow(high/low, r.Float64())) }}
}

func flipped(holds bool, r *rand.Rand) bool { return holds != (r.IntN(20) == 0) }

// day draws from so many days, starting in 2021. Its task needs asDates.
func day(name string, days int) column {
	start := ruleset.DateOf(time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC))
	return column{name: name, draw: func(r *rand.Rand) float64 { return start + 86400*float64(r.IntN(days)) }}
}

func asDates(task *plugins.Task, count int) *plugins.Task {
	for i := range count {
		task.Features[i].Type = ruleset.Date
	}
	return withFormulas(task)
}

func TestAPlantedRatioIsFound(t *testing.T) {
	columns := amidNoise(20, logUniform("debt", 1e3, 1e5), logUniform("income", 1e4, 2e5))
	result := extract(t, withFormulas(newTask(2000, func(x []float64, r *rand.Rand) bool { return flipped(x[0]/x[1] >= 0.4, r) }, columns...)))
	wantFormulas(t, result, 3, "debt / income")
	wantOneOf(t, result, "debt_per_income >= 0.4 => yes", "debt_per_income < 0.4 => no")
}

func TestADifferenceOfNumbersThatMoveTogetherIsFound(t *testing.T) {
	var start float64
	columns := amidNoise(20,
		column{name: "start", draw: func(r *rand.Rand) float64 { start = float64(r.IntN(100_000)); return start }},
		column{name: "end", draw: func(r *rand.Rand) float64 { return start + float64(r.IntN(100)) }})
	result := extract(t, withFormulas(newTask(1500, func(x []float64, r *rand.Rand) bool { return flipped(x[1]-x[0] >= 60, r) }, columns...)))
	wantFormulas(t, result, 3, "end - start")
}

func TestAWeightedSumIsOneRule(t *testing.T) {
	columns := amidNoise(5, number("a", 100, 0.1), number("b", 100, 0.1), number("c", 100, 0.1))
	result := extract(t, withFormulas(newTask(2000, func(x []float64, _ *rand.Rand) bool { return x[0]+0.5*x[1]-0.25*x[2] >= 60 }, columns...)))
	wantFormulas(t, result, 4, "a + 0.5 * b - 0.25 * c")
}

func TestAPlantedSpanIsFound(t *testing.T) {
	columns := amidNoise(20, day("opened", 1000), day("applied", 1500))
	task := newTask(2000, func(x []float64, r *rand.Rand) bool { return flipped(x[1]-x[0] >= 365*86400, r) }, columns...)
	wantFormulas(t, extract(t, asDates(task, 2)), 3, "days(opened, applied)")
}

func TestASeasonGivesAMonthAndADriftNone(t *testing.T) {
	for _, days := range []int{365, 500, 1100} {
		columns := amidNoise(2, day("arrival", days))
		summer := func(x []float64, r *rand.Rand) bool {
			month := ruleset.OpMonth.Apply(x[0], 0)
			return flipped(6 <= month && month <= 8, r)
		}
		wantFormulas(t, extract(t, asDates(newTask(2000, summer, columns...), 1)), 3, "month(arrival)")

		change := ruleset.DateOf(time.Date(2021, 1, days/2, 0, 0, 0, 0, time.UTC))
		later := func(x []float64, r *rand.Rand) bool { return flipped(x[0] >= change, r) }
		wantFormulas(t, extract(t, asDates(newTask(2000, later, columns...), 1)), 0)
	}
}

func TestTheMonthsOfOneYearInOrderOnlyCountTime(t *testing.T) {
	days := 0.0
	inOrder := column{name: "day", draw: func(*rand.Rand) float64 {
		days += 0.25
		return 86400 * math.Floor(days)
	}}
	byPeriod := func([]float64, *rand.Rand) bool { return int(days)/50%2 == 0 }
	wantFormulas(t, extract(t, asDates(newTask(1400, byPeriod, amidNoise(2, inOrder)...), 1)), 0)
}

func TestPlainRulesGetNoFormula(t *testing.T) {
	plain := func(x []float64, r *rand.Rand) bool { return flipped(x[0] >= 400 && x[1] >= 300 || x[2] < 150, r) }
	wantFormulas(t, extract(t, withFormulas(newTask(1500, plain, amidNoise(8)...))), 3)
}

func TestACapCountsAFormulasColumns(t *testing.T) {
	for limit, formulas := range map[int]int{2: 0, 3: 1} {
		task := withFormulas(newTask(1000, func(x []float64, _ *rand.Rand) bool { return x[0] > x[1] }, amidNoise(3)...))
		task.Goal.MaxConditions = limit
		rules := extract(t, task).Rules
		if rules.Conditions() > limit || len(formulaTexts(rules)) != formulas || len(rules.Rules) == 0 {
			t.Errorf("under a cap of %d: %q in %q", limit, formulaTexts(rules), ruleTexts(rules))
		}
	}
}

func TestTinyValuesKeepTheirPlaces(t *testing.T) {
	tiny := func(name string) column {
		return column{name: name, draw: func(r *rand.Rand) float64 { return float64(r.IntN(1000)) / 1e11 }}
	}
	task := withFormulas(newTask(1000, func(x []float64, _ *rand.Rand) bool { return x[0]+x[1] >= 1e-8 }, tiny("a"), tiny("b")))
	rules := extract(t, task).Rules
	if got := agreement(decisions(rules, task.Train), task.Labels); got < 0.995 {
		t.Errorf("%q in %q is right on %v", formulaTexts(rules), ruleTexts(rules), got)
	}
}

// The labels go against the goal, so only the constraint can keep the order.
func TestMonotoneColumnsKeepTheirOrder(t *testing.T) {
	bumpy := func(x []float64, r *rand.Rand) bool {
		return flipped(x[0] >= 200 && x[0] < 800 && x[1]+100 > x[0]/2 || x[2]*x[0] < 40_000, r)
	}
	for _, goal := range []plugins.Goal{{}, {MaxRate: 0.2}, {MaximizeF1: true, MaxConditions: 5}} {
		task := newTask(1500, bumpy, amidNoise(3)...)
		task.Goal, task.Target.Positive = goal, "yes"
		task.Goal.Monotone = []string{"yes", "", "no"}
		for i := range task.Features {
			task.Features[i].Range = &ruleset.Range{Max: 1000}
		}
		rules := extract(t, withFormulas(task)).Rules
		if len(rules.Rules) == 0 {
			t.Errorf("%+v gives no rules", goal)
		}
		for row := range 300 {
			for _, input := range []int{0, 2} {
				record, reached := task.Train.Record(row), false
				for record[input].Number = 0; record[input].Number <= 1000; record[input].Number += 20 {
					favoured := rules.Rule(rules.Match(record)).Then == task.Goal.Monotone[input]
					if reached && !favoured {
						t.Fatalf("%q in %q lose the class at %v", formulaTexts(rules), ruleTexts(rules), record)
					}
					reached = favoured
				}
			}
		}
	}
}
