package eval

import (
	"encoding/json"
	"math"
)

// A Decision is the answer for one record.
type Decision struct {
	Class    string
	Rule     string // the id of the rule that decided, or [ruleset.DefaultID]
	Position int    // of that rule, as [ruleset.RuleSet.Match] gives it

	// Confidence is the probability of Class. It is 0, which no probability
	// here can be, when the rule has no counts.
	Confidence float64

	// Unseen is the first column whose category the rule file does not list,
	// or empty. A feature without `values` has no unseen categories.
	Unseen string

	engine *Engine
	score  float64
	scored bool
}

func newDecisions(e *Engine) []Decision {
	decisions := make([]Decision, len(e.rules.Rules)+1)
	e.probabilities = make([]float64, len(decisions))
	e.isCalibrated = make([]bool, len(decisions))
	for position := range decisions {
		e.isCalibrated[position] = e.rules.IsCalibrated(position)
		rule := e.rules.Rule(position)
		confidence, _ := e.rules.Confidence(rule)
		decisions[position] = Decision{Class: rule.Then, Rule: rule.ID, Position: position, Confidence: confidence, engine: e}
		e.probabilities[position], _ = e.rules.Probability(rule)
	}
	return decisions
}

// Version is the [Engine.Version] of the rules that decided.
func (d Decision) Version() string {
	if d.engine == nil {
		return ""
	}
	return d.engine.version()
}

// Reason is the `reason` of the rule that decided. It may be empty.
func (d Decision) Reason() string {
	if d.engine == nil {
		return ""
	}
	return d.engine.rules.Rule(d.Position).Reason
}

// Probability is that of the positive class, as [ruleset.RuleSet.ProbabilityAt] gives it.
func (d Decision) Probability() (float64, bool) {
	if d.engine == nil {
		return 0, false
	}
	if d.engine.isCalibrated[d.Position] {
		return d.engine.rules.Target.Calibration.Probability(d.getScoreOrNaN())
	}
	probability := d.engine.probabilities[d.Position]
	return probability, probability > 0
}

// Score is the value of the target's `score`. There is none if the target has
// no score or the value is missing, which points never are.
func (d Decision) Score() (float64, bool) { return d.score, d.scored }

func (d Decision) getScoreOrNaN() float64 {
	if !d.scored {
		return math.NaN()
	}
	return d.score
}

// Probabilities returns a new map of every class's probability, or nil if
// neither the rule's counts nor a calibration give them.
func (d Decision) Probabilities() map[string]float64 {
	if d.engine == nil {
		return nil
	}
	rules := d.engine.rules
	probabilities := rules.ProbabilitiesAt(d.Position, d.getScoreOrNaN())
	if probabilities == nil {
		return nil
	}
	byClass := make(map[string]float64, len(probabilities))
	for class, probability := range probabilities {
		byClass[rules.Target.Classes[class]] = probability
	}
	return byClass
}

// MarshalJSON writes decision, rule, confidence (null without counts) and
// version, and then reason and unseen where there is one. If the target has a
// score, probability and score follow confidence, and either may be null.
func (d Decision) MarshalJSON() ([]byte, error) {
	type ranking struct {
		Probability *float64 `json:"probability"`
		Score       *float64 `json:"score"`
	}
	var ranked *ranking
	if d.engine != nil && d.engine.scoreRegister > 0 {
		ranked = &ranking{nullUnless(d.Probability()), nullUnless(d.Score())}
	}
	return json.Marshal(struct {
		Decision   string   `json:"decision"`
		Rule       string   `json:"rule"`
		Confidence *float64 `json:"confidence"`
		*ranking
		Version string `json:"version"`
		Reason  string `json:"reason,omitempty"`
		Unseen  string `json:"unseen,omitempty"`
	}{d.Class, d.Rule, nullUnless(d.Confidence, d.Confidence > 0), ranked, d.Version(), d.Reason(), d.Unseen})
}

// nullUnless gives null for an infinity too, which JSON cannot hold.
func nullUnless(x float64, known bool) *float64 {
	if !known || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
