package solver

import (
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/arith"
)

// derive ties a new axis to those of its operands. It fails for a formula on a
// column whose type the rule sets disagree about.
func (sp *Space) derive(a *Axis) bool {
	l := a.uses[0].list
	if !a.Derived() {
		a.Inputs = []int{a.Index}
	}
	for _, feature := range a.Operands() {
		operand := l.Axis(feature)
		a.coupled, operand.coupled = true, true
		a.Inputs = union(a.Inputs, operand.Inputs)
		if a.Formula == nil {
			continue
		}
		if slices.ContainsFunc(operand.uses, func(u use) bool { return u.declared().Type != operand.Type }) {
			return false
		}
		sp.variable(operand)
		a.leaves = union(a.leaves, operand.leaves)
	}
	switch {
	case a.Formula != nil:
		a.coupled, a.node = true, sp.system.Formula(&a.Feature, func(feature int) arith.Node { return sp.operand(l.readers[feature]) })
		sp.links = append(sp.links, link{a, a.leaves})
	case a.Points != nil:
		for _, item := range a.Points {
			a.Items = append(a.Items, Item{l.Box(len(l.Rules.Rules), item.When), item.Add})
		}
		a.Items = append(a.Items, Item{&Box{}, a.Base})
		a.coupled, sp.sums = true, append(sp.sums, &sum{axis: a, items: merged(a.Items)})
	}
	return true
}

// variable makes an input or a sum of points a variable of the formulas.
func (sp *Space) variable(a *Axis) {
	if a.Formula == nil && a.leaves == nil {
		a.node, a.leaves = sp.system.Variable(a.Type == ruleset.Date || a.Points != nil), []int{a.Index}
	}
}

// operand returns the node of a feature as one file reads it, for which a
// number that another file takes as it is may be a missing code.
func (sp *Space) operand(r *reader) arith.Node {
	n := r.axis.node
	for cell := range r.missing.Cells() {
		if r.axis.HoldsNumbers(cell) && r.axis.All.Has(cell) {
			n = sp.system.Except(n, r.axis.Cells[cell].Least())
		}
	}
	return n
}

// Order keeps only the records in which one input is at most another. Call it
// once, before any search, and search only where both are present.
func (sp *Space) Order(low, high *Axis) {
	sp.variable(low)
	sp.variable(high)
	low.coupled, high.coupled = true, true
	sp.system.Order(low.node, high.node)
	sp.links = append(sp.links, link{leaves: union(low.leaves, high.leaves)})
}

func union(a, b []int) []int {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
