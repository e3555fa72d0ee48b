package lower

import "slices"

// The outputs that an export can give for a record.
const (
	Decision    = "decision"
	RuleID      = "rule"
	Confidence  = "confidence"
	Probability = "probability"
	Score       = "score"
	Version     = "version"
	ReasonCodes = "reason_codes"
)

var (
	// ScalarOutputs lists the outputs that are one number or one text. Every format has them.
	ScalarOutputs = []string{Decision, RuleID, Confidence, Probability, Score, Version}

	// Outputs lists every output.
	Outputs = append(slices.Clip(ScalarOutputs), ReasonCodes)
)

// IsNumeric reports whether an output is a number.
func IsNumeric(output string) bool {
	return slices.Contains([]string{Confidence, Probability, Score}, output)
}

// DefaultOutputs are those of an export for which none were asked.
func (p *Program) DefaultOutputs() []string {
	if p.Score != nil {
		return []string{Decision, RuleID, Probability, Score}
	}
	return []string{Decision, RuleID}
}

// DeriveOutputs appends the synthetic features that outputs need to p.Derived. Call it at most once.
func (p *Program) DeriveOutputs(outputs []string) {
	if slices.Contains(outputs, Probability) && p.Source.Target.Calibration != nil {
		p.probability = p.deriveProbability()
	}
	if slices.Contains(outputs, ReasonCodes) && slices.ContainsFunc(p.Rules, p.ranksReasons) {
		p.ranking = p.deriveRanking()
	}
}

// Result returns an output for the records that a rule decides: a string, a float64, a
// []string of reason codes, nil for a missing value, or the *Feature whose value it is.
// A calibrated probability and ranked reason codes need [Program.DeriveOutputs].
func (p *Program) Result(rule Rule, output string) any {
	share := p.Source.Probability
	switch output {
	case Decision:
		return rule.Then
	case RuleID:
		return rule.ID
	case Score:
		return p.Score
	case Version:
		return p.Version
	case ReasonCodes:
		return p.getReasonCodes(rule)
	case Confidence:
		share = p.Source.Confidence
	case Probability:
		if p.Source.IsCalibrated(rule.Position) {
			return p.probability
		}
	}
	if x, counted := share(rule.Rule); counted {
		return x
	}
	return nil
}

// FindOutputFeature returns the feature that is an output's [Program.Result] under some
// rules, or nil, and those rules. An output has at most one such feature.
func (p *Program) FindOutputFeature(output string) (feature *Feature, rules []Rule) {
	for _, rule := range p.Rules {
		if f, isFeature := p.Result(rule, output).(*Feature); isFeature {
			feature, rules = f, append(rules, rule)
		}
	}
	return feature, rules
}
