package neurorule_test

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// scoreTask draws the class "yes" at even odds for 0 points, and doubles the odds every 20.
func scoreTask(rows int, points func(x []float64) float64, columns ...column) *plugins.Task {
	task := newTask(rows, func(x []float64, r *rand.Rand) bool { return r.Float64() < 1/(1+math.Exp2(-points(x)/20)) }, columns...)
	task.Target.Positive, task.Goal.Points = "yes", true
	return task
}

func pointsIf(holds bool, points float64) float64 {
	if holds {
		return points
	}
	return 0
}

func riskTask(rows int) *plugins.Task {
	return scoreTask(rows, func(x []float64) float64 { return 8*x[0] - x[1] + pointsIf(x[2] == 1, 25) - 30 },
		number("debts", 9, 1), number("income", 60, 1), category("home", "own", "rent", "other"))
}

func itemsOf(t *testing.T, rules *ruleset.RuleSet) []ruleset.Item {
	t.Helper()
	if rules.ScoreFeature() < 0 {
		t.Fatal("there is no score")
	}
	return rules.Features[rules.ScoreFeature()].Points
}

// wantPoints checks the items of over 5 points, each to within a fifth and 3 points.
func wantPoints(t *testing.T, rules *ruleset.RuleSet, want map[string]float64) {
	t.Helper()
	got := map[string]float64{}
	for _, item := range itemsOf(t, rules) {
		if add := float64(item.Add); math.Abs(add) > 5 {
			got[rules.FormatWhen(item.When)] = add
		}
	}
	for when, points := range want {
		if len(got) != len(want) || math.Abs(got[when]-points) > 3+math.Abs(points)/5 {
			t.Fatalf("got %v, want about %v", got, want)
		}
	}
}

// bandsOf returns the other rows and the positive rows of each band, from the highest down.
func bandsOf(rules *ruleset.RuleSet, task *plugins.Task) [][2]float64 {
	bands := make([][2]float64, len(rules.Rules)+1)
	for row, label := range task.Labels {
		bands[rules.Match(task.Train.Record(row))][label%2]++
	}
	return bands
}

func flaggedShare(rules *ruleset.RuleSet, task *plugins.Task) (share float64) {
	for position, band := range bandsOf(rules, task) {
		share += pointsIf(rules.Rule(position).Then == "yes", (band[0]+band[1])/float64(task.Train.Rows))
	}
	return share
}

func TestTwentyPointsDoubleTheOdds(t *testing.T) {
	task := scoreTask(12_000, func(x []float64) float64 { return pointsIf(x[0] < 30, 40) + pointsIf(x[1] == 1 || x[1] == 3, -20) - 20 },
		number("age", 99, 1), category("job", "a", "b", "c", "d", "e"), number("noise", 99, 1))
	want := map[string]float64{"age < 30": 40, `job in ["b", "d"]`: -20}
	wantPoints(t, extract(t, task).Rules, want)
	plain, err := neurorule.Extractor{WithoutNetwork: true}.Extract(t.Context(), task, func(plugins.Progress) {})
	if err != nil || plain.Network != nil {
		t.Fatal(err, plain.Network)
	}
	wantPoints(t, plain.Rules, want)
}

func TestCodesAndMissingValuesGetPointsOfTheirOwn(t *testing.T) {
	months := column{name: "months", draw: func(r *rand.Rand) float64 {
		if codes := []float64{-9, -8, -7, 999, math.NaN()}; r.IntN(3) == 0 {
			return codes[r.IntN(len(codes))]
		}
		return float64(r.IntN(200))
	}}
	task := scoreTask(20_000, func(x []float64) float64 { return pointsIf(x[0] == -8, 50) + pointsIf(math.IsNaN(x[0]), -40) }, months)
	task.Features[0].Special = []float64{-9, -8, -7, 999}
	wantPoints(t, extract(t, task).Rules, map[string]float64{"months == -8": 50, "months == nil": -40})
}

func TestSpecialValuesShareNoStepAndIgnoreTheOrder(t *testing.T) {
	pointsByCode := map[float64]float64{-9: 60, 50: -40, 999: -30}
	usage := column{name: "usage", draw: func(r *rand.Rand) float64 {
		if codes := []float64{-9, 50, 999}; r.IntN(4) == 0 {
			return codes[r.IntN(len(codes))]
		}
		return float64(r.IntN(100))
	}}
	task := scoreTask(12_000, func(x []float64) float64 { return cmp.Or(pointsByCode[x[0]], 0.6*x[0]-30) + 4*x[1] - 20 }, usage, number("debts", 9, 1))
	task.Features[0].Special, task.Goal.Monotone = []float64{-9, 50, 999}, []string{"yes", ""}
	for _, maxConditions := range []int{0, 12} {
		task.Goal.MaxConditions = maxConditions
		rules := extract(t, task).Rules
		if maxConditions > 0 && rules.Conditions() > maxConditions {
			t.Errorf("%d conditions under a cap of %d", rules.Conditions(), maxConditions)
		}
		for _, item := range itemsOf(t, rules) {
			isStep := slices.ContainsFunc(item.When, func(test ruleset.Test) bool { return test.Feature == 0 && test.Kind == ruleset.Within })
			for code := range pointsByCode {
				excludesCode := func(test ruleset.Test) bool {
					return test.Feature == 0 && !test.Passes(ruleset.Value{Present: true, Number: code})
				}
				if isStep && !slices.ContainsFunc(item.When, excludesCode) {
					t.Errorf("%s includes %v", rules.FormatWhen(item.When), code)
				}
			}
		}
		computeScore := func(x float64) float64 {
			return rules.Derive(ruleset.Record{{Present: true, Number: x}, {Present: true, Number: 4}})[rules.ScoreFeature()].Number
		}
		if missing := rules.Derive(ruleset.Record{{}, {Present: true, Number: 4}})[rules.ScoreFeature()].Number; missing != computeScore(49) && missing != computeScore(51) {
			t.Errorf("a missing value scores %v, and the median %v", missing, computeScore(49))
		}
		if computeScore(-9) <= computeScore(99) || maxConditions == 0 && computeScore(999) > computeScore(20) {
			t.Errorf("-9 scores %v, 20 %v, 99 %v and 999 %v", computeScore(-9), computeScore(20), computeScore(99), computeScore(999))
		}
	}
}

func TestAScoreKeepsAFoundFormulaOnlyForAClearGain(t *testing.T) {
	listFormulas := func(points func(x []float64) float64) (names []string) {
		task := scoreTask(5000, points, number("months_without_any_delinquency", 99, 1), number("revolving_balance_of_all_accounts", 99, 1), number("age", 60, 1))
		task.Goal.Formulas = true
		for _, f := range extract(t, task).Rules.Features {
			if f.Formula != nil {
				names = append(names, f.Name)
			}
		}
		return names
	}
	if names := listFormulas(func(x []float64) float64 { return 0.7*(x[1]-x[0]) - 0.3*x[2] }); names != nil {
		t.Errorf("effects that add up have the formulas %q", names)
	}
	names := listFormulas(func(x []float64) float64 { return pointsIf(x[1] > x[0], 80) - 40 })
	if len(names) != 1 || !strings.Contains(names[0], "months_without_any_delinquency") || !strings.Contains(names[0], "revolving_balance_of_all_accounts") {
		t.Errorf("a threshold on a difference has the formulas %q", names)
	}
}

func TestColumnsThatMatterOnlyTogetherShareAnItem(t *testing.T) {
	task := scoreTask(8000, func(x []float64) float64 { return pointsIf(x[0] >= 7 && x[1] == 0, 80) - 40 },
		number("calls", 9, 1), category("plan", "abroad", "home", "none"))
	wantPoints(t, extract(t, task).Rules, map[string]float64{`calls >= 7 and plan == "abroad"`: 80})
}

func TestBandsRiseAndHoldEnoughRows(t *testing.T) {
	for _, rows := range []int{250, 1000, 6000} {
		task := riskTask(rows)
		rules := extract(t, task).Rules
		bands, above := bandsOf(rules, task), 2.0
		if len(bands) < 3 || len(bands) > 10 {
			t.Errorf("%d rows have %d bands", rows, len(bands))
		}
		for position, band := range bands {
			rate := band[1] / (band[0] + band[1])
			if rate >= above || band[0]+band[1] < 15 || (rate > 0.5) != (rules.Rule(position).Then == "yes") {
				t.Errorf("of %d rows, the bands %q hold %v", rows, ruleTexts(rules), bands)
			}
			above = rate
		}
	}
}

func TestTheCutOffFollowsTheGoal(t *testing.T) {
	task := riskTask(4000)
	flagged := func(change func(*plugins.Goal)) float64 {
		own := *task
		change(&own.Goal)
		return flaggedShare(extract(t, &own).Rules, task)
	}
	plain := flagged(func(*plugins.Goal) {})
	forF1, costly := flagged(func(g *plugins.Goal) { g.MaximizeF1 = true }), flagged(func(g *plugins.Goal) { g.ClassWeights = []float64{1, 8} })
	if !(0.2 < plain && plain+0.05 < forF1 && forF1+0.05 < costly && costly < 1) {
		t.Errorf("flagged %v for accuracy, %v for F1 and %v at a high cost", plain, forF1, costly)
	}
	for _, rate := range []float64{0.03, 0.6} {
		if share := flagged(func(g *plugins.Goal) { g.MaxRate = rate }); share > rate || share < 0.7*rate {
			t.Errorf("flagged %v at a rate of %v", share, rate)
		}
	}
}

func TestScoresKeepToCapsCutsAndDetail(t *testing.T) {
	task := riskTask(3000)
	learn := func(goal plugins.Goal) *ruleset.RuleSet {
		own := *task
		own.Goal, own.Goal.Points = goal, true
		return extract(t, &own).Rules
	}
	for _, most := range []int{2, 3, 7, 12} {
		if rules := learn(plugins.Goal{MaxConditions: most}); rules.Conditions() > most || len(itemsOf(t, rules)) < most/2 {
			t.Errorf("a cap of %d gives %d conditions and %d items", most, rules.Conditions(), len(itemsOf(t, rules)))
		}
	}
	if rules := learn(plugins.Goal{MaxRules: 2}); len(rules.Rules) != 2 {
		t.Errorf("a cap of 2 rules gives %q", ruleTexts(rules))
	}
	if few, usual := len(itemsOf(t, learn(plugins.Goal{Detail: 0.1}))), len(itemsOf(t, learn(plugins.Goal{}))); few >= usual {
		t.Errorf("less detail gives %d items, against %d", few, usual)
	}
	cut := learn(plugins.Goal{Cuts: [][]float64{nil, {17, 33}, nil}})
	for _, test := range cut.Tests()[1] {
		if when := cut.FormatWhen([]ruleset.Test{test}); !strings.HasSuffix(when, " 17") && !strings.HasSuffix(when, " 33") {
			t.Errorf("%s is at no given cut", when)
		}
	}
	if rules := learn(plugins.Goal{TimeLimit: time.Nanosecond}); len(itemsOf(t, rules)) == 0 {
		t.Error("out of time, there is no first card")
	}
}

func TestWeightsCountAsRepeatsInAScore(t *testing.T) {
	task := scoreTask(6000, func([]float64) float64 { return 0 }, category("shop", "a", "b", "c"))
	for row, label := range task.Labels {
		task.Weights = append(task.Weights, 1+pointsIf(label == 1 && task.Train.Columns[0].Codes[row] == 0, 1))
	}
	wantPoints(t, extract(t, task).Rules, map[string]float64{`shop == "a"`: 20})
}

func TestNoiseGivesNoPoints(t *testing.T) {
	for _, rows := range []int{60, 400, 3000} {
		task := scoreTask(rows, func([]float64) float64 { return -25 }, append(
			manyColumns(8, func(name string) column { return number(name, 500, 1) }), category("c", strings.Fields("a b c d e f g h i j k l")...))...)
		if rules := extract(t, task).Rules; rules.Format() != 1 || len(rules.Rules) > 0 || rules.Default.Then != "no" {
			t.Errorf("%d rows of noise give %q", rows, ruleTexts(rules))
		}
	}
}

func TestManyWeakColumnsStillGivePoints(t *testing.T) {
	task := scoreTask(600, func(x []float64) (points float64) {
		for _, value := range x {
			points += 9 * (value - 0.5)
		}
		return points
	}, manyColumns(30, func(name string) column { return number(name, 1, 1) })...)
	if items := itemsOf(t, extract(t, task).Rules); len(items) < 10 {
		t.Errorf("got only %d items", len(items))
	}
}

func TestAMonotoneScoreNeverTurnsBack(t *testing.T) {
	hump := func(x []float64) float64 {
		return pointsIf(x[0] >= 20, 40) - pointsIf(x[0] >= 70, 25) + 25*x[0]/(1+x[1])/4 - 50
	}
	for _, class := range []string{"", "yes", "no"} {
		task := scoreTask(3000, hump, number("loan", 99, 1), number("income", 99, 1))
		task.Features[0].Range, task.Features[1].Range = &ruleset.Range{Max: 99}, &ruleset.Range{Max: 99}
		task.Goal.Formulas, task.Goal.Monotone = true, []string{class, ""}
		rules := extract(t, task).Rules.Clone()
		itemsOf(t, rules)
		rules.Features[0].Monotone = class
		if class == "" {
			rules.Features[0].Monotone = "yes"
		}
		if err := analysis.RequireMonotone(t.Context(), rules); (err == nil) != (class != "") {
			t.Errorf("under %q, the proof gives %v", class, err)
		}
	}
}

func TestAScoreKeepsWhatItsPriorHadRight(t *testing.T) {
	task := riskTask(3000)
	prior := &ruleset.RuleSet{Target: task.Target, Features: task.Features}
	when := func(text string) []ruleset.Test {
		tests, err := prior.ParseWhen(text)
		if err != nil {
			t.Fatal(err)
		}
		return tests
	}
	card := ruleset.PointsFeature("points", []ruleset.Item{
		{ID: "p1", When: when("income < 23.5"), Add: 9, Reason: "Low income"},
		{ID: "p2", When: when("debts >= 5"), Add: -9, Reason: "Untrue"},
	})
	prior.Rules = []ruleset.Rule{{ID: "tenant", When: when(`home == "rent"`), Then: "yes", Reason: "Rents"}}
	task.Features = append(task.Features, card)
	task.Train.Derive(task.Features)
	prior.Features, prior.Target.Score, task.Goal.Prior = task.Features, "points", prior
	prior.Rules = append(prior.Rules, ruleset.Rule{ID: "band", When: when("points >= 5"), Then: "yes"})

	rules, reasons := extract(t, task).Rules, map[string]string{}
	for _, item := range itemsOf(t, rules) {
		if item.Reason != "" || item.ID == "p2" || item.ID == "band" {
			reasons[item.ID] = item.Reason + ": " + rules.FormatWhen(item.When)
		}
	}
	if want := map[string]string{"p1": "Low income: income < 23.5", "tenant": `Rents: home == "rent"`}; !reflect.DeepEqual(reasons, want) {
		t.Errorf("got %v, want %v", reasons, want)
	}
	if rules.Target.Score == "points" || slices.Contains(rules.Tested(), 3) {
		t.Errorf("the score %s builds on the old one", rules.Target.Score)
	}
}

func TestAScoreRanksOneOfThreeClasses(t *testing.T) {
	task := riskTask(3000)
	task.Target.Classes = append(task.Target.Classes, "rich")
	for row, label := range task.Labels {
		if label == 0 && task.Train.Columns[1].Numbers[row] > 40 {
			task.Labels[row] = 2
		}
	}
	if rules := extract(t, task).Rules; rules.Rules[0].Then != "yes" || rules.Default.Then != "rich" {
		t.Errorf("got %q, then %s", ruleTexts(rules), rules.Default.Then)
	}
}

func TestAScoreIsTheSameOnAnyThreads(t *testing.T) {
	task := riskTask(3000)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := extract(t, task).Rules
	runtime.GOMAXPROCS(5)
	if together := extract(t, task).Rules; !reflect.DeepEqual(alone, together) {
		t.Errorf("one thread gives %v, and five %v", itemsOf(t, alone), itemsOf(t, together))
	}
}

func TestAScoreRefusesWhatItCannotDo(t *testing.T) {
	for cause, change := range map[string]func(*plugins.Task){
		"own rules":      func(task *plugins.Task) { task.Goal.Exact = true },
		"positive class": func(task *plugins.Task) { task.Target.Positive = "" },
		"only one":       func(task *plugins.Task) { task.Goal.MaxConditions = 1 },
	} {
		task := riskTask(100)
		change(task)
		_, err := withNetwork.Extract(t.Context(), task, func(plugins.Progress) {})
		if _, refused := errors.AsType[*plugins.InputError](err); !refused || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want a refusal about %q", err, cause)
		}
	}
}

func TestASharpThresholdIsOneItem(t *testing.T) {
	task := scoreTask(4000, func(x []float64) float64 { return pointsIf(x[0] >= 8, 100) - 120 }, number("late", 9, 1), number("noise", 99, 1))
	wantPoints(t, extract(t, task).Rules, map[string]float64{"late >= 8": 100})
}
