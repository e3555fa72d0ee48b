package learn

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// A Scale says what the scores of a scorecard mean. The zero value leaves them as the extractor gives them.
type Scale struct {
	PointsToDoubleOdds float64              // 0 is the default
	Calibration        *ruleset.Calibration // fixes the order and the base; its slope agrees with PointsToDoubleOdds
	CutoffLogOdds      *float64             // sets the cut-off, instead of the aim
}

// RoundSlope keeps the digits that matter for any score below a million.
func RoundSlope(slope float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(slope, 'e', 6, 64), 64)
	return rounded
}

// RoundIntercept keeps the digits that matter to a probability.
func RoundIntercept(intercept float64) float64 { return ruleset.Round(intercept, 5) }

// applyScale returns the rules on the job's scale. A reversal and a whole base keep each record's band.
func (l *learner) applyScale(ctx context.Context, rules *ruleset.RuleSet) (*ruleset.RuleSet, error) {
	score, learned, target := rules.ScoreFeature(), rules.Target.Calibration, l.Scale.Calibration
	switch {
	case score < 0 || learned == nil && target == nil:
		return rules, nil
	case learned == nil || rules.Features[score].Points == nil:
		return nil, fmt.Errorf("the extractor %s returned no calibrated points, which %s needs", l.Extractor.Describe().Name, setting.BaseScore)
	}
	rules = rules.Clone()
	rules.Target.Calibration = &ruleset.Calibration{Intercept: RoundIntercept(learned.Intercept), Slope: RoundSlope(learned.Slope)}
	if target != nil {
		rules.Target.Calibration, rules.Target.Descending = new(*target), target.Slope < 0
		shiftScore(rules, int(math.Round((learned.Intercept-target.Intercept)/target.Slope)))
	}
	if l.Scale.CutoffLogOdds == nil {
		return rules, nil
	}
	c := rules.Target.Calibration
	return analysis.MoveCutoff(ctx, rules, math.Round((*l.Scale.CutoffLogOdds-c.Intercept)/c.Slope+0.5))
}

// shiftScore replaces each score s by offset + s or, under a descending order, by offset - s.
func shiftScore(rules *ruleset.RuleSet, offset int) {
	score, sign := rules.ScoreFeature(), rules.Target.ScoreSign()
	f := &rules.Features[score]
	f.Base = offset + sign*f.Base
	for i := range f.Points {
		f.Points[i].Add *= sign
	}
	for _, rule := range rules.Rules {
		for i := range rule.When {
			if t := &rule.When[i]; t.Feature == score {
				shiftTest(t, float64(offset), float64(sign))
			}
		}
	}
}

// shiftTest writes an interval of whole scores as low <= score < high, since a cut-off is the lowest score above it.
func shiftTest(t *ruleset.Test, offset, sign float64) {
	for i := range t.Numbers {
		t.Numbers[i] = offset + sign*t.Numbers[i]
	}
	if t.Kind != ruleset.Within {
		return
	}
	lowest, highest := math.Ceil(t.Low.Value), math.Floor(t.High.Value)
	if t.Low.Open {
		lowest = math.Floor(t.Low.Value) + 1
	}
	if t.High.Open {
		highest = math.Ceil(t.High.Value) - 1
	}
	lowest, highest = offset+sign*lowest, offset+sign*highest
	*t = ruleset.Interval(t.Feature, min(lowest, highest), max(lowest, highest)+1)
}
