package calibration

import (
	"math"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
)

func TestFitRecoversALine(t *testing.T) {
	expected := ruleset.Calibration{Intercept: 16.882, Slope: -0.034657}
	var levels, shifted []Level
	for score := 300.0; score <= 850; score += 10 {
		p, _ := expected.Probability(score)
		levels = append(levels, Level{score, 1e6 * p, 1e6 * (1 - p)})
		shifted = append(shifted, Level{expected.LogOdds(score) - 3, p, 1 - p})
	}
	if got := Fit(levels); math.Abs(got.Intercept-expected.Intercept) > 1e-3 || math.Abs(got.Slope-expected.Slope) > 1e-6 {
		t.Errorf("got %+v", got)
	}
	if got := FitIntercept(shifted); math.Abs(got-3) > 1e-6 {
		t.Errorf("the intercept is %v, expected 3", got)
	}
}

func TestFitIsFiniteOnDegenerateLevels(t *testing.T) {
	if got := Fit([]Level{{0, 0, 98}, {1, 98, 0}}); math.Abs(got.Slope-2*math.Log(99)) > 1e-6 {
		t.Errorf("separated classes give %+v", got)
	}
	if got := Fit([]Level{{5, 1, 3}}); got != (ruleset.Calibration{Intercept: math.Log(0.5)}) {
		t.Errorf("a constant score gives %+v", got)
	}
}
