package report

import (
	"cmp"
	"math"

	"github.com/neurorule/nrhost/host/internal/page"
	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
)

// A formFeature is a formula, or a sum of points.
type formFeature struct {
	Feature  int          `json:"feature"`
	Label    string       `json:"label"`
	Formula  *formFormula `json:"formula,omitempty"`
	Decimals int          `json:"decimals"`
	Base     int          `json:"base"`
	Items    []formItem   `json:"items,omitempty"`
}

type formFormula struct {
	Op      string         `json:"op"`
	Args    []*formFormula `json:"args,omitempty"`
	Feature int            `json:"feature,omitempty"`
	Number  float64        `json:"number,omitempty"`
}

type formItem struct {
	When []formTest `json:"when"`
	Add  int        `json:"add"`
}

// A testedFeature has an ordinary value for each outcome of its tests.
type testedFeature struct {
	Feature int    `json:"feature"`
	Label   string `json:"label"`
	Values  []any  `json:"values"`
}

func derivedFeatures(rules *ruleset.RuleSet) []formFeature {
	derived := []formFeature{}
	for _, i := range rules.Needed() {
		f := &rules.Features[i]
		if !f.Derived() {
			continue
		}
		feature := formFeature{Feature: i, Label: rules.Label(i), Formula: newFormFormula(f.Formula), Decimals: f.Decimals, Base: f.Base}
		for _, item := range f.Points {
			feature.Items = append(feature.Items, formItem{When: formTests(rules, item.When), Add: item.Add})
		}
		derived = append(derived, feature)
	}
	return derived
}

func newFormFormula(f *ruleset.Formula) *formFormula {
	if f == nil {
		return nil
	}
	node := &formFormula{Op: f.Op.String(), Feature: f.Feature, Number: f.Number}
	if f.Op == ruleset.OpNegate {
		node.Op = "negate" // its sign is also that of subtraction
	}
	for _, arg := range f.Args {
		node.Args = append(node.Args, newFormFormula(arg))
	}
	return node
}

// listRangeTests returns the test of each range of each column.
func listRangeTests(rules *ruleset.RuleSet, attribution *scorecard.Attribution) (byColumn [][]formTest) {
	for _, column := range attribution.Columns {
		var tests []ruleset.Test
		for _, r := range column.Ranges {
			tests = append(tests, r.Test)
		}
		byColumn = append(byColumn, formTests(rules, tests))
	}
	return byColumn
}

// listTestedFeatures omits points, which are never missing.
func listTestedFeatures(rules *ruleset.RuleSet) []testedFeature {
	features := []testedFeature{}
	for i, tests := range rules.Tests() {
		f := &rules.Features[i]
		if tests == nil || f.Points != nil {
			continue
		}
		tested := testedFeature{Feature: i, Label: phrase.Printable(rules.Label(i)), Values: []any{}}
		if f.Type != ruleset.Number {
			for _, text := range page.ListChoices(f, tests) {
				tested.Values = append(tested.Values, text)
			}
			features = append(features, tested)
			continue
		}
		bounds := cmp.Or(f.Range, &ruleset.Range{Min: -math.MaxFloat64, Max: math.MaxFloat64}) // JSON has no infinity
		for _, run := range cells.Numbers(tests, f.Special...) {
			if x := max(run.Least(), bounds.Min); x <= min(run.Greatest(), bounds.Max) && !f.IsSpecial(x) {
				tested.Values = append(tested.Values, x)
			}
		}
		features = append(features, tested)
	}
	return features
}
