package ruleset

import (
	"math"
	"slices"
)

// The values of `score_order`.
const (
	Ascending  = "ascending"
	Descending = "descending"
)

// ReasonCodeSeparator joins reason codes in one text.
const ReasonCodeSeparator = ";"

// MaxLogOdds bounds calibrated log odds, so that exp neither overflows nor underflows in any engine.
const MaxLogOdds = 700

// A Calibration maps a score to the log odds of the positive class: Intercept + Slope × score.
type Calibration struct {
	Intercept float64 `json:"intercept"`
	Slope     float64 `json:"slope"`
}

// LogOdds returns the natural logarithm of the odds of the positive class at a score.
func (c *Calibration) LogOdds(score float64) float64 {
	return c.Intercept + float64(c.Slope*score) // the conversion prevents a fused multiply-add
}

// Probability returns the probability of the positive class at a score, and false if that is NaN or infinite.
func (c *Calibration) Probability(score float64) (float64, bool) {
	logOdds := c.LogOdds(score)
	if !isFinite(logOdds) {
		return 0, false
	}
	return 1 / (1 + math.Exp(-max(-MaxLogOdds, min(logOdds, MaxLogOdds)))), true
}

// ScoreSign is 1 if a higher score makes the positive class more likely, and otherwise -1.
func (t *Target) ScoreSign() int {
	if t.Descending {
		return -1
	}
	return 1
}

// GetScoreOrder returns [Ascending] or [Descending], or "" for a target without a score.
func (t *Target) GetScoreOrder() string {
	switch {
	case t.Score == "":
		return ""
	case t.Descending:
		return Descending
	}
	return Ascending
}

// ScoreFeature returns the index of the target's score, or -1 without one.
func (rs *RuleSet) ScoreFeature() int {
	if rs.Target.Score == "" {
		return -1
	}
	return slices.IndexFunc(rs.Features, func(f Feature) bool { return f.Name == rs.Target.Score })
}

// IsBand reports whether the target has a score, and the rule at a position tests it or is the default.
func (rs *RuleSet) IsBand(position int) bool {
	testsScore := func(t Test) bool { return rs.Features[t.Feature].Name == rs.Target.Score }
	return rs.Target.Score != "" && (position == len(rs.Rules) || slices.ContainsFunc(rs.Rules[position].When, testsScore))
}

// IsCalibrated reports whether the target's calibration gives the probability under the rule at a position.
func (rs *RuleSet) IsCalibrated(position int) bool {
	return rs.Target.Calibration != nil && rs.IsBand(position)
}

// ProbabilityAt returns the probability of the positive class for a record, given the position of the
// deciding rule and the score, which is NaN if missing. It is the calibration's for a band, and
// otherwise [RuleSet.Probability].
func (rs *RuleSet) ProbabilityAt(position int, score float64) (float64, bool) {
	if rs.IsCalibrated(position) {
		return rs.Target.Calibration.Probability(score)
	}
	return rs.Probability(rs.Rule(position))
}

// ProbabilitiesAt is [RuleSet.ProbabilityAt] for every class, or nil. Under a calibration, the
// other classes divide the rest as in the band's counts, or equally if it has none.
func (rs *RuleSet) ProbabilitiesAt(position int, score float64) []float64 {
	probabilities := rs.Rule(position).Probabilities()
	if !rs.IsCalibrated(position) {
		return probabilities
	}
	calibrated, isKnown := rs.Target.Calibration.Probability(score)
	if !isKnown {
		return nil
	}
	classes := rs.Target.Classes
	if probabilities == nil {
		probabilities = slices.Repeat([]float64{1 / float64(len(classes))}, len(classes))
	}
	positive := slices.Index(classes, rs.Target.Positive)
	scale := (1 - calibrated) / (1 - probabilities[positive])
	for class := range probabilities {
		probabilities[class] *= scale
	}
	probabilities[positive] = calibrated
	return probabilities
}

// Rank orders records from the least to the most likely to be positive, given
// the position of the deciding rule and the score, which is NaN if missing.
//
// Without a score it is the probability, or 1 or 0 for a rule without counts.
// With one it is the score times [Target.ScoreSign], but a rule that is no band ranks
// above all bands if it decides the positive class, and otherwise below. A missing
// score ranks lowest in the bands.
func (rs *RuleSet) Rank(position int, score float64) float64 {
	rule := rs.Rule(position)
	positive := rule.Then == rs.Target.Positive
	if rs.Target.Score == "" {
		probability, counted := rs.Probability(rule)
		if !counted && positive {
			return 1
		}
		return probability
	}
	switch isBand := rs.IsBand(position); {
	case isBand && math.IsNaN(score):
		return -math.MaxFloat64
	case isBand:
		return max(-math.MaxFloat64, min(score*float64(rs.Target.ScoreSign()), math.MaxFloat64))
	case positive:
		return math.Inf(1)
	}
	return math.Inf(-1)
}
