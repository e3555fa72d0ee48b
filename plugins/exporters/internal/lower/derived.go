package lower

import (
	"math"
	"strconv"

	"github.com/neurorule/nrhost/ruleset"
)

// An Expression is a node of a formula.
type Expression struct {
	Op      ruleset.Op
	Args    []*Expression
	Feature *Feature // for ruleset.OpFeature
	Number  float64  // for ruleset.OpNumber
}

// An Item adds its points for a record that passes all of its Tests.
type Item struct {
	*ruleset.Item
	Tests []Test
}

// Derived reports whether the feature is not an input.
func (f *Feature) Derived() bool { return f.IsSynthetic || f.Feature.Derived() }

// IsRounded reports whether a formula's value must be rounded by its [Feature.Scale].
func (f *Feature) IsRounded() bool { return !f.IsSynthetic && !f.Expression.Op.OnDates() }

// IsPoints reports whether the feature is the sum of its Base and its Items.
func (f *Feature) IsPoints() bool { return f.Points != nil }

// Scale is the factor by which a formula's value is rounded to its places.
func (f *Feature) Scale() float64 { return math.Pow10(f.Decimals) }

// IsLeaf reports whether the expression is a number or a feature.
func (e *Expression) IsLeaf() bool { return len(e.Args) == 0 }

// Walk visits the expression's nodes in the order in which they are computed.
func (e *Expression) Walk(visit func(*Expression)) {
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
	visit(e)
}

// derive fills in a derived feature, given the features above it.
func (f *Feature) derive(rules *ruleset.RuleSet, features []*Feature) {
	f.IsFinite = f.IsPoints()
	for _, operand := range f.Operands() {
		f.Uses = append(f.Uses, features[operand])
	}
	if f.Formula != nil {
		f.Expression, f.Notation = expression(features, f.Formula), rules.FormatFormula(f.Formula)
	}
	for i := range f.Points {
		f.Items = append(f.Items, Item{&f.Points[i], tests(features, f.Points[i].When)})
	}
}

func expression(features []*Feature, formula *ruleset.Formula) *Expression {
	e := &Expression{Op: formula.Op, Number: formula.Number}
	if e.Op == ruleset.OpFeature {
		e.Feature = features[formula.Feature]
	}
	for _, arg := range formula.Args {
		e.Args = append(e.Args, expression(features, arg))
	}
	return e
}

// nameFormulas gives a name to each formula that stood in a test without one.
func (p *Program) nameFormulas() {
	taken, n := map[string]bool{}, 0
	for _, f := range p.Source.Features {
		taken[f.Name] = true
	}
	taken[""] = true
	for _, f := range p.Derived {
		for inline := f.Name == ""; inline && taken[f.Name]; {
			n++
			f.Name = "formula" + strconv.Itoa(n)
		}
		taken[f.Name] = true
	}
	p.takenNames = taken
}
