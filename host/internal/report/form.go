package report

import (
	"errors"
	"math"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/page"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
)

// form is the rule set as decide.js reads it.
type form struct {
	Fields  []formField     `json:"fields"`
	Derived []formFeature   `json:"derived"` // in the order to work them out
	Rules   []formRule      `json:"rules"`   // the default last
	Tested  []testedFeature `json:"tested"`
	Score   int             `json:"score"` // a feature, or -1

	Positive    string                 `json:"positive,omitempty"`
	Calibration *ruleset.Calibration   `json:"calibration,omitempty"`
	Attribution *scorecard.Attribution `json:"attribution,omitempty"`
	RangeTests  [][]formTest           `json:"rangeTests,omitempty"` // by column and range of Attribution
}

// A formField adds to a field what read.js needs to read its text.
type formField struct {
	page.Field
	Start   string          `json:"start"`
	Aliases [][2]string     `json:"aliases,omitempty"` // a spelling and its value
	Missing []string        `json:"missing,omitempty"`
	Codes   []float64       `json:"codes,omitempty"`
	Percent ruleset.Percent `json:"percent,omitempty"`
	Values  []string        `json:"values,omitempty"`

	Thousands bool `json:"thousands,omitempty"` // a point before three digits is doubtful
}

type formRule struct {
	*page.Outcome
	Reason string     `json:"reason,omitempty"`
	When   []formTest `json:"when"`

	IsAdverse           bool `json:"adverse"`
	IsBand              bool `json:"band"`
	IsCalibrated        bool `json:"calibrated"`
	IsExplainedByPoints bool `json:"explainedByPoints"`
}

type formTest struct {
	Feature   int        `json:"feature"`
	Words     string     `json:"words"`
	Kind      string     `json:"kind"`
	Low       *formBound `json:"low,omitempty"`
	High      *formBound `json:"high,omitempty"`
	Listed    any        `json:"listed,omitempty"` // numbers or texts
	OrMissing bool       `json:"orMissing"`
}

type formBound struct {
	Value float64 `json:"value"`
	Open  bool    `json:"open"`
}

// newForm starts each field at its feature's typical value.
func newForm(rules *ruleset.RuleSet, s *sample) form {
	f := form{
		Fields: []formField{}, Derived: derivedFeatures(rules), Tested: listTestedFeatures(rules), Score: rules.ScoreFeature(),
		Positive: phrase.Printable(rules.Target.Positive), Calibration: rules.Target.Calibration, Attribution: scorecard.NewAttribution(rules),
	}
	if f.Attribution != nil {
		f.RangeTests = listRangeTests(rules, f.Attribution)
	}
	for _, shown := range page.Fields(rules) {
		feature := &rules.Features[shown.Feature]
		field := formField{
			Field: shown, Start: s.typical(shown.Feature),
			Missing: feature.Missing, Codes: feature.MissingCodes(), Percent: feature.Percent, Values: feature.Values,
		}
		_, err := infer.Value(rules, shown.Feature, "1.234")
		field.Thousands = errors.Is(err, infer.ErrThousands)
		for _, alias := range feature.Aliases {
			field.Aliases = append(field.Aliases, [2]string{alias.Spelling, alias.Value})
		}
		f.Fields = append(f.Fields, field)
	}
	for position := range len(rules.Rules) + 1 {
		rule := rules.Rule(position)
		f.Rules = append(f.Rules, formRule{
			Outcome: page.NewOutcome(rules, position, math.NaN()), Reason: phrase.Printable(rule.Reason), When: formTests(rules, rule.When),
			IsAdverse: scorecard.IsAdverse(rules, position), IsBand: rules.IsBand(position),
			IsCalibrated: rules.IsCalibrated(position), IsExplainedByPoints: scorecard.IsExplainedByPoints(rules, position),
		})
	}
	return f
}

func formTests(rules *ruleset.RuleSet, when []ruleset.Test) []formTest {
	kinds := map[ruleset.Kind]string{ruleset.Within: "within", ruleset.In: "in", ruleset.NotIn: "notIn"}
	tests := make([]formTest, len(when))
	for i, t := range when {
		tests[i] = formTest{Feature: t.Feature, Words: rules.Words(t), Kind: kinds[t.Kind], OrMissing: t.OrMissing}
		switch {
		case t.Kind == ruleset.Within:
			tests[i].Low, tests[i].High = newFormBound(t.Low), newFormBound(t.High)
		case t.Numbers != nil:
			tests[i].Listed = t.Numbers
		case t.Texts != nil:
			tests[i].Listed = t.Texts
		}
	}
	return tests
}

func newFormBound(b ruleset.Bound) *formBound {
	if !b.Limits() {
		return nil
	}
	return &formBound{b.Value, b.Open}
}
