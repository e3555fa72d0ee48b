// Package lower reduces a rule set to the one form from which every exporter
// prints: the inputs to read, the features to derive from them in order, and the
// rules as guarded comparisons.
package lower

import (
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// A Program is a rule set without the features that no decision depends on.
type Program struct {
	Source  *ruleset.RuleSet
	Inputs  []*Feature
	Derived []*Feature // each uses only inputs and those before it
	Rules   []Rule     // the last is the default, which has no tests
	Score   *Feature   // may be nil
	Version string     // for the output of that name

	featuresByIndex      []*Feature // parallel to Source.Features; nil where not needed
	takenNames           map[string]bool
	probability, ranking *Feature // set by DeriveOutputs
}

// A Feature is a value that tests compare, or that an output gives.
type Feature struct {
	ruleset.Feature
	Codes []float64 // the numbers that stand for a missing one

	Uses       []*Feature  // what a derived feature names
	Expression *Expression // of a formula
	Notation   string      // the formula as in the rule file, or a synthetic feature's description
	Items      []Item      // of points
	Ranking    Ranking     // of the one feature whose value is reason codes

	IsSynthetic bool // it is derived for an output, is not in the rule file, and is not rounded
	IsFinite    bool // it is never missing and no step overflows, so it needs no guards
}

// A Rule decides for a record that passes all of its Tests.
type Rule struct {
	*ruleset.Rule
	Position int // as [ruleset.RuleSet.Rule] takes it
	Tests    []Test
}

// A Test passes a present value that is within the Bounds, and that is among
// the Values if Only is set, or else is not. A missing value passes by OrMissing alone.
type Test struct {
	Feature   *Feature
	Bounds    []Bound // the lower first
	Values    []any   // each a float64, a string or a bool
	Only      bool
	OrMissing bool
}

// A Bound compares a number with a threshold.
type Bound struct {
	Operator  string // <, <=, > or >=
	Threshold float64
}

// OnlyMissing reports whether no present value passes.
func (t Test) OnlyMissing() bool { return t.Only && len(t.Values) == 0 }

// New lowers a valid rule set.
func New(rules *ruleset.RuleSet) *Program {
	features := make([]*Feature, len(rules.Features))
	p := &Program{Source: rules, featuresByIndex: features}
	categories := rules.TestedCategories()
	for _, i := range rules.Needed() {
		f := &Feature{Feature: rules.Features[i]}
		features[i] = f
		if f.Type == ruleset.Number {
			f.Codes = f.MissingCodes()
		}
		if f.Type == ruleset.Category && f.Written != nil && f.Written.Padded {
			f.addPaddedSpellings(categories[i])
		}
		if f.Derived() {
			f.derive(rules, features)
			p.Derived = append(p.Derived, f)
		} else {
			p.Inputs = append(p.Inputs, f)
		}
	}
	p.nameFormulas()
	if score := rules.ScoreFeature(); score >= 0 {
		p.Score = features[score]
	}
	for position := range len(rules.Rules) + 1 {
		rule := rules.Rule(position)
		p.Rules = append(p.Rules, Rule{rule, position, tests(features, rule.When)})
	}
	return p
}

// Features returns the inputs and then the derived features.
func (p *Program) Features() []*Feature { return slices.Concat(p.Inputs, p.Derived) }

// Has reports whether some feature is as asked.
func (p *Program) Has(asked func(*Feature) bool) bool {
	return slices.ContainsFunc(p.Features(), asked)
}

func tests(features []*Feature, when []ruleset.Test) []Test {
	lowered := make([]Test, len(when))
	for i, t := range when {
		l := Test{Feature: features[t.Feature], Only: t.Kind == ruleset.In, OrMissing: t.OrMissing}
		if t.Kind == ruleset.Within {
			l.Bounds = append(bound(">", t.Low), bound("<", t.High)...)
		}
		for _, x := range t.Numbers {
			l.Values = append(l.Values, x)
		}
		for _, text := range t.Texts {
			if l.Feature.Type == ruleset.Boolean {
				l.Values = append(l.Values, text == ruleset.True)
			} else {
				l.Values = append(l.Values, text)
			}
		}
		lowered[i] = l
	}
	return lowered
}

func bound(operator string, end ruleset.Bound) []Bound {
	if !end.Limits() {
		return nil
	}
	if !end.Open {
		operator += "="
	}
	return []Bound{{operator, end.Value}}
}

// IsLower reports whether the bound keeps smaller numbers out.
func (b Bound) IsLower() bool { return b.Operator[0] == '>' }

// IsOpen reports whether the threshold itself is out.
func (b Bound) IsOpen() bool { return len(b.Operator) == 1 }
