package arith

import (
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// branch queues the cases, so that the first is taken first.
func (p *search) branch(cases ...*state) {
	slices.Reverse(cases)
	p.cases = append(p.cases, cases...)
}

// splitOnMissing takes a formula that the values do not suit, and that has been
// left alone since it may be missing. It is present, or missing for some cause.
func (p *search) splitOnMissing(st *state, values []float64) bool {
	for _, c := range p.Constraints {
		if st.status[c.Node] != free || c.Allows(values[c.Node]) {
			continue
		}
		lacking := p.clone(st)
		lacking.status[c.Node] = absent
		cases := []*state{p.with(st, c.Node, anything)}
		p.branch(append(cases, p.causes(lacking, c.Node)...)...)
		return true
	}
	return false
}

// causes returns a state for each way in which a step can come to be missing,
// the likeliest first: a missing input, a zero divisor, an infinity.
func (p *search) causes(st *state, root Node) []*state {
	var inputs, zeros, infinities []*state
	steps := []Node{root}
	for i := 0; i < len(steps); i++ {
		n := steps[i]
		t := p.sys.steps[n]
		for _, operand := range t.operands() {
			if !slices.Contains(steps, operand) {
				steps = append(steps, operand)
			}
		}
		mayLack := func(c Constraint) bool { return c.Node == n && c.Missing }
		if t.op == ruleset.OpFeature && !st.present(n) && slices.ContainsFunc(p.Constraints, mayLack) {
			lacking := p.clone(st)
			lacking.status[n] = absent
			inputs = append(inputs, lacking)
		}
		if t.op == ruleset.OpDivide {
			zeros = append(zeros, p.with(st, t.b, Point(0)))
		}
		if !p.sys.whole[n] && slices.Contains([]ruleset.Op{ruleset.OpFeature, ruleset.OpAdd, ruleset.OpMultiply, ruleset.OpDivide}, t.op) {
			infinities = append(infinities, p.with(st, n, Point(infinity)), p.with(st, n, Point(-infinity)))
		}
	}
	return slices.Concat(inputs, zeros, infinities)
}

// splitAtHole parts a node's interval where its constraint has a gap.
func (p *search) splitAtHole(st *state) bool {
	for _, c := range p.Constraints {
		for i := 1; i < len(c.Ranges) && st.present(c.Node); i++ {
			if end := c.Ranges[i-1].High; st.box[c.Node].Has(end) && st.box[c.Node].High > end {
				p.branch(p.halve(st, c.Node, end)...)
				return true
			}
		}
	}
	return false
}

// halve returns the states in which a node is over x, and at most x.
func (p *search) halve(st *state, n Node, x float64) []*state {
	return []*state{p.with(st, n, Interval{above(x), infinity}), p.with(st, n, Interval{-infinity, x})}
}

// splitOnSign settles a sign on which the shape of some step depends.
func (p *search) splitOnSign(st *state) bool {
	for _, n := range p.nodes {
		if !st.present(n) || !p.curved(st, n) {
			continue
		}
		deciding := p.sys.steps[n].operands()
		if p.sys.steps[n].op == ruleset.OpMax {
			deciding = []Node{p.sys.gaps[n]}
		}
		for _, m := range deciding {
			if st.box[m].straddles() && !p.sys.steps[n].op.OnDates() {
				p.branch(p.halve(st, m, 0)...)
				return true
			}
		}
	}
	return false
}

// bisect splits the widest variable, by preference one under a step that the
// relaxation only encloses. It takes turns to split at the relaxation's
// solution, and where as many floats lie on each side.
func (p *search) bisect(st *state, hint []float64) {
	underCurve := map[Node]bool{}
	best, widest := noNode, 0.0
	for _, n := range slices.Backward(p.nodes) {
		t, v := p.sys.steps[n], st.box[n]
		if !st.present(n) {
			continue
		}
		for _, operand := range t.operands() {
			underCurve[operand] = underCurve[operand] || underCurve[n] || p.curved(st, n)
		}
		width := float64(uint64(rank(v.High) - rank(v.Low)))
		if !underCurve[n] {
			width /= 1 << 20
		}
		if t.op == ruleset.OpFeature && width > widest {
			best, widest = n, width
		}
	}
	if best == noNode {
		p.gaveUp = true
		return
	}
	v := st.box[best]
	at := unrank(between(rank(v.Low), rank(v.High)))
	st.depth++
	switch {
	case p.sys.whole[best]:
		at = v.Low/2 + v.High/2
	case hint != nil && st.depth%2 == 1 && v.Low < hint[best] && hint[best] < v.High:
		at = hint[best]
	}
	p.halves = append(p.halves, p.halve(st, best, at)...)
}
