package server

import (
	"net/http"

	"github.com/neurorule/nrhost/ruleset"
)

type rulesView struct {
	Name        string               `json:"name"`
	Version     string               `json:"version"`
	ReloadError string               `json:"reload_error,omitempty"`
	Target      string               `json:"target"`
	Classes     []string             `json:"classes"`
	Positive    string               `json:"positive,omitempty"`
	Score       string               `json:"score,omitempty"`
	ScoreOrder  string               `json:"score_order,omitempty"`
	Calibration *ruleset.Calibration `json:"calibration,omitempty"`
	Features    []featureView        `json:"features"`
	Derived     []derivedView        `json:"derived,omitempty"`
	Rules       []ruleView           `json:"rules"`
	Default     ruleView             `json:"default"`
}

type featureView struct {
	Name   string       `json:"name"`
	Column string       `json:"column"`
	Type   ruleset.Type `json:"type"`
	Used   bool         `json:"used"`
	Values []string     `json:"values,omitempty"`

	Monotone string    `json:"monotone,omitempty"`
	Special  []float64 `json:"special,omitempty"`
	reasonView
}

type reasonView struct {
	ReasonCode string `json:"reason_code,omitempty"`
	Reason     string `json:"reason,omitempty"`
}

type derivedView struct {
	Name     string     `json:"name"`
	Formula  string     `json:"formula,omitempty"`
	Decimals *int       `json:"decimals,omitempty"`
	Points   []itemView `json:"points,omitzero"`
	Base     int        `json:"base,omitempty"`
	reasonView
}

type itemView struct {
	ID     string `json:"id"`
	When   string `json:"when"`
	Add    int    `json:"add"`
	Reason string `json:"reason,omitempty"`
}

type ruleView struct {
	ID          string   `json:"id"`
	When        string   `json:"when,omitempty"`
	Then        string   `json:"then"`
	Reason      string   `json:"reason,omitempty"`
	Confidence  *float64 `json:"confidence"`
	StaleCounts bool     `json:"stale_counts,omitempty"`

	// Both are parallel to the classes.
	Counts        []int64   `json:"counts,omitempty"`
	Probabilities []float64 `json:"probabilities,omitempty"`
}

func (s *Server) describeRules(w http.ResponseWriter, _ *http.Request) *refusal {
	m := s.live.model()
	rules := m.rules
	described := rulesView{
		Name: rules.Name, Version: m.engine.Version(), ReloadError: s.live.failure(),
		Target: rules.Target.Column, Classes: rules.Target.Classes, Positive: rules.Target.Positive, Score: rules.Target.Score,
		ScoreOrder: rules.Target.GetScoreOrder(), Calibration: rules.Target.Calibration,
		Features: []featureView{}, Rules: []ruleView{}, Default: describeRule(rules, &rules.Default),
	}
	for _, f := range rules.Features {
		_, used := m.slotOf[f.Column]
		switch {
		case !f.Derived():
			described.Features = append(described.Features, featureView{f.Name, f.Column, f.Type, used, f.Values, f.Monotone, f.Special, reasonView{f.ReasonCode, f.Reason}})
		case f.Name != "":
			described.Derived = append(described.Derived, describeDerived(rules, &f))
		}
	}
	for i := range rules.Rules {
		described.Rules = append(described.Rules, describeRule(rules, &rules.Rules[i]))
	}
	return respond(w, described)
}

func describeDerived(rules *ruleset.RuleSet, f *ruleset.Feature) derivedView {
	if f.Formula != nil {
		return derivedView{Name: f.Name, Formula: rules.FormatFormula(f.Formula), Decimals: &f.Decimals, reasonView: reasonView{f.ReasonCode, f.Reason}}
	}
	items := []itemView{}
	for _, item := range f.Points {
		items = append(items, itemView{item.ID, rules.FormatWhen(item.When), item.Add, item.Reason})
	}
	return derivedView{Name: f.Name, Points: items, Base: f.Base}
}

func describeRule(rules *ruleset.RuleSet, rule *ruleset.Rule) ruleView {
	described := ruleView{
		ID: rule.ID, When: rules.FormatWhen(rule.When), Then: rule.Then, Reason: rule.Reason,
		Counts: rule.Counts, Probabilities: rule.Probabilities(), StaleCounts: rule.Stale,
	}
	if confidence, ok := rules.Confidence(rule); ok {
		described.Confidence = &confidence
	}
	return described
}
