package scoring_test

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/ruleset"
)

func oneRule() *ruleset.RuleSet {
	return &ruleset.RuleSet{
		Target:  ruleset.Target{Classes: []string{"ok", "fraud", "unused"}},
		Rules:   []ruleset.Rule{{ID: "r1", Then: "fraud"}},
		Default: ruleset.Rule{ID: ruleset.DefaultID, Then: "ok"},
	}
}

func TestFigures(t *testing.T) {
	rules := oneRule()
	tally := scoring.NewTally(rules)
	tally.AddRows(scoring.Rows{Positions: []int32{0, 0, 0, 1, 1, 1, 1, 1, 1, 1}, Labels: []int32{1, 1, 0, 1, 0, 0, 0, 0, 0, 0}})
	score := tally.Score()
	for name, pair := range map[string][2]float64{
		"accuracy":  {score.Accuracy, 0.8},
		"low end":   {score.AccuracyInterval[0], 0.4902},
		"high end":  {score.AccuracyInterval[1], 0.9433},
		"balanced":  {score.BalancedAccuracy, (6.0/7 + 2.0/3) / 2},
		"baseline":  {score.Baseline, 0.7},
		"f1":        {score.Classes[1].F1, 2.0 / 3},
		"precision": {score.ByRule[1].Precision, 6.0 / 7},
		"coverage":  {score.ByRule[0].Coverage, 0.3},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-4 {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
	tally.Record()
	if got := rules.Rules[0]; !reflect.DeepEqual(got.Counts, []int64{1, 2, 0}) || got.Weights != nil {
		t.Errorf("recorded %+v", got)
	}
}

func TestWeightOfThreeIsThreeRows(t *testing.T) {
	weighted, repeated := scoring.NewTally(oneRule()), scoring.NewTally(oneRule())
	weighted.AddRows(scoring.Rows{Positions: []int32{0, 0, 1}, Labels: []int32{1, 0, 0}, Weights: []float64{3, 1, 1}})
	repeated.AddRows(scoring.Rows{Positions: []int32{0, 0, 0, 0, 1}, Labels: []int32{1, 1, 1, 0, 0}})
	a, b := weighted.Score(), repeated.Score()
	if a.Accuracy != b.Accuracy || a.ByRule[0].Precision != b.ByRule[0].Precision || !reflect.DeepEqual(a.Confusion, b.Confusion) {
		t.Errorf("%+v\n%+v", a, b)
	}
}

func TestNoRowsGiveFiniteFigures(t *testing.T) {
	if _, err := json.Marshal(scoring.NewTally(oneRule()).Score()); err != nil {
		t.Error(err)
	}
}
