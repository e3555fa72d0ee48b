package lower

import (
	"math"

	"github.com/neurorule/nrhost/ruleset"
)

// deriveProbability lowers [ruleset.Calibration.Probability] to two formulas, and returns the second.
func (p *Program) deriveProbability() *Feature {
	calibration := p.Source.Target.Calibration
	op := ruleset.OpAdd
	if calibration.Slope < 0 {
		op = ruleset.OpSubtract
	}
	isBounded := hasBoundedLogOdds(calibration, p.Score)
	product := newCall(ruleset.OpMultiply, newConstant(math.Abs(calibration.Slope)), newReference(p.Score))
	logOdds := p.addFormula("log_odds", "the calibrated log odds of the positive class", newCall(op, newConstant(calibration.Intercept), product), isBounded)

	exponent := newReference(logOdds)
	if !isBounded { // OpMin also makes infinite log odds missing
		exponent = newCall(ruleset.OpMax, newConstant(-ruleset.MaxLogOdds), newCall(ruleset.OpMin, exponent, newConstant(ruleset.MaxLogOdds)))
	}
	denominator := newCall(ruleset.OpAdd, newConstant(1), newCall(OpExp, newCall(ruleset.OpNegate, exponent)))
	return p.addFormula("calibrated_probability", "the probability of the positive class, where a band decides",
		newCall(ruleset.OpDivide, newConstant(1), denominator), isBounded)
}

// hasBoundedLogOdds reports whether score is never missing, and its log odds never need clamping.
func hasBoundedLogOdds(calibration *ruleset.Calibration, score *Feature) bool {
	lowest, highest := score.Base, score.Base
	for _, item := range score.Items {
		lowest, highest = lowest+min(item.Add, 0), highest+max(item.Add, 0)
	}
	return score.IsPoints() &&
		max(math.Abs(calibration.LogOdds(float64(lowest))), math.Abs(calibration.LogOdds(float64(highest)))) <= ruleset.MaxLogOdds
}
