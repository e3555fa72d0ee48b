package lower

import (
	"math"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/ruleset"
)

// OpExp is the exponential function. Only a synthetic formula has it, and the methods of [ruleset.Op] do not apply to it.
const OpExp ruleset.Op = math.MaxUint8

func newConstant(x float64) *Expression { return &Expression{Op: ruleset.OpNumber, Number: x} }

func newReference(f *Feature) *Expression { return &Expression{Op: ruleset.OpFeature, Feature: f} }

func newCall(op ruleset.Op, args ...*Expression) *Expression { return &Expression{Op: op, Args: args} }

// addSynthetic appends f to p.Derived, with a suffix on its name if that is taken.
func (p *Program) addSynthetic(f *Feature) *Feature {
	for stem, suffix := f.Name, 2; p.takenNames[f.Name]; suffix++ {
		f.Name = stem + "_" + strconv.Itoa(suffix)
	}
	p.takenNames[f.Name], f.IsSynthetic = true, true
	p.Derived = append(p.Derived, f)
	return f
}

func (p *Program) addFormula(name, description string, e *Expression, isFinite bool) *Feature {
	f := &Feature{Feature: ruleset.Feature{Name: name, Type: ruleset.Number}, Expression: e, Notation: description, IsFinite: isFinite}
	e.Walk(func(node *Expression) {
		if node.Op == ruleset.OpFeature && !slices.Contains(f.Uses, node.Feature) {
			f.Uses = append(f.Uses, node.Feature)
		}
	})
	return p.addSynthetic(f)
}

// addPoints takes items whose tests index the features of p.Source.
func (p *Program) addPoints(name, description string, base int, items []ruleset.Item) *Feature {
	f := &Feature{Feature: ruleset.PointsFeature(name, items), Notation: description}
	f.Base = base
	f.derive(p.Source, p.featuresByIndex)
	return p.addSynthetic(f)
}
