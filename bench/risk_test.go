package main

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

func TestRiskSuiteRunsTheRealBinary(t *testing.T) {
	var out strings.Builder
	if err := run([]string{"risk", "-tables", "../examples/loans/loans.csv", "-seeds", "1", "--", "--validate", "none"}, &out); err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	if area, _ := strconv.ParseFloat(strings.Fields(lines[1])[2], 64); len(lines) != 3 || area < 90 || area > 99 {
		t.Errorf("3%% of the loans' labels are flipped, and the suite printed\n%s", &out)
	}
}

func TestRiskFigures(t *testing.T) {
	var pool riskPool
	pool.add(&ranking{
		result: &result{decisions: []string{"bad", "bad", "good", "good"}},
		ranks:  []float64{2, 2, 1, 1}, stated: []float64{0.7, 0.7, 0.1, 0.1},
	}, []string{"bad", "good", "good", "good"}, "bad")
	f := pool.figures()
	for name, pair := range map[string][2]float64{
		"AUC": {f.auc, 250.0 / 3}, "F1": {f.f1, 200.0 / 3}, "miscalibration": {f.miscalibration, 15}, "overconfidence": {f.overconfidence, 20},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-9 {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
}
