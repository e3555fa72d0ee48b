package app

import (
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
)

// Shown is a rule file in words.
type Shown struct {
	Target      string               `json:"target"`
	Classes     []string             `json:"classes"`
	Positive    string               `json:"positive,omitempty"`
	Columns     []string             `json:"columns"` // all that the file lists
	Inputs      []string             `json:"inputs"`  // those that a record must supply
	Scorecard   []scorecard.Group    `json:"scorecard"`
	Base        int                  `json:"base,omitempty"`
	ScoreOrder  string               `json:"score_order,omitempty"`
	Calibration *ruleset.Calibration `json:"calibration,omitempty"`
	Cutoff      *float64             `json:"cutoff,omitempty"`
	Importances map[string]float64   `json:"importances"` // by input; see [scoring.MeasureImportances]
	Rules       []ShownRule          `json:"rules"`       // the default last
}

// A ShownRule is a rule in words. Its figures are nil without counts.
type ShownRule struct {
	ID            string             `json:"id"`
	When          []string           `json:"when"`
	Then          string             `json:"then"`
	Reason        string             `json:"reason,omitempty"`
	IsBand        bool               `json:"band,omitempty"` // it tests only the score
	IsCalibrated  bool               `json:"calibrated,omitempty"`
	Rows          *int64             `json:"rows"`
	Confidence    *float64           `json:"confidence"`
	Probabilities map[string]float64 `json:"probabilities"` // by class
}

// Show puts the rules in words.
func Show(rules *ruleset.RuleSet) *Shown {
	s := &Shown{
		Target: rules.Target.Column, Classes: rules.Target.Classes, Positive: rules.Target.Positive,
		Columns: []string{}, Inputs: []string{}, Scorecard: []scorecard.Group{}, Importances: map[string]float64{},
	}
	for _, f := range rules.Features {
		if !f.Derived() {
			s.Columns = append(s.Columns, f.Column)
		}
	}
	importances := scoring.MeasureImportances(rules)
	for _, i := range rules.Used() {
		column := rules.Features[i].Column
		s.Inputs, s.Importances[column] = append(s.Inputs, column), importances[i]
	}
	if cutoff, isFound := scorecard.FindCutoff(rules); isFound {
		s.Cutoff = &cutoff
	}
	if card := scorecard.Of(rules); card != nil {
		s.Scorecard = append(s.Scorecard, card.Groups...)
		s.Base = card.Base
	}
	s.ScoreOrder, s.Calibration = rules.Target.GetScoreOrder(), rules.Target.Calibration
	for position := range len(rules.Rules) + 1 {
		s.Rules = append(s.Rules, showRule(rules, position))
	}
	return s
}

func showRule(rules *ruleset.RuleSet, position int) ShownRule {
	rule := rules.Rule(position)
	shown := ShownRule{ID: rule.ID, When: []string{}, Then: rule.Then, Reason: rule.Reason, IsBand: scorecard.TestsOnlyScore(rules, position), IsCalibrated: rules.IsCalibrated(position)}
	for _, test := range rule.When {
		shown.When = append(shown.When, rules.Words(test))
	}
	if confidence, counted := rules.Confidence(rule); counted {
		shown.Rows, shown.Confidence, shown.Probabilities = new(int64), &confidence, map[string]float64{}
		for class, probability := range rule.Probabilities() {
			shown.Probabilities[rules.Target.Classes[class]] = probability
			*shown.Rows += rule.Counts[class]
		}
	}
	return shown
}
