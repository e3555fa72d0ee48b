package arith

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// A state is one branch of the search.
type state struct {
	box    []Interval // by node; it binds only those that are present
	status []status   // by node
	depth  int        // how often a variable has been bisected
}

type status uint8

const (
	free    status = iota // nothing is asked of the node, or of a step that uses it
	absent                // it is missing in this branch
	implied               // it is present, since a step that uses it is
	stated                // it is present, within bounds that a constraint or a branch has set
)

func (st *state) present(n Node) bool { return st.status[n] >= implied }

func (p *search) clone(st *state) *state {
	p.steps -= 20 + len(st.box)
	return &state{slices.Clone(st.box), slices.Clone(st.status), st.depth}
}

// with returns a copy of the state in which a node lies in v, or nil if it cannot.
func (p *search) with(st *state, n Node, v Interval) *state {
	st = p.clone(st)
	if !p.demand(st, n, v, stated) {
		return nil
	}
	return st
}

// demand makes a node present and within v, and so its operands finite.
func (p *search) demand(st *state, n Node, v Interval, why status) bool {
	was := st.status[n]
	st.status[n] = max(was, why)
	if was == free {
		for _, operand := range p.sys.steps[n].operands() {
			if !p.demand(st, operand, finite, implied) {
				return false
			}
		}
	}
	return was != absent && p.narrow(st, n, v)
}

// narrow cuts a node's interval down to v, and reports whether anything is left.
func (p *search) narrow(st *state, n Node, v Interval) bool {
	v = v.Intersect(st.box[n])
	if p.sys.whole[n] {
		v = Interval{math.Ceil(v.Low), math.Floor(v.High)}
	}
	if v != st.box[n] {
		st.box[n], p.narrowed = v, true
	}
	return !v.Empty()
}

// maxRounds stops propagation that creeps, as a < b and b < a would.
const maxRounds = 6

// propagate narrows the intervals, up through the steps and down again, and
// reports whether a solution may be left. A nil state has none.
func (p *search) propagate(st *state) bool {
	if st == nil {
		return false
	}
	p.narrowed = true
	for round := 0; p.narrowed && round < maxRounds; round++ {
		p.narrowed = false
		if !p.narrowToRanges(st) || !p.upwards(st) || !p.narrowTwins(st) || !p.downwards(st) {
			return false
		}
	}
	return true
}

func (p *search) narrowToRanges(st *state) bool {
	for _, c := range p.Constraints {
		left := nothing
		for _, v := range c.Ranges {
			left = left.hull(v.Intersect(st.box[c.Node]))
		}
		p.steps -= 2 * len(c.Ranges)
		if st.present(c.Node) && !p.narrow(st, c.Node, left) {
			return false
		}
	}
	return true
}

func (st *state) operands(t step) (x, y Interval) {
	if t.b != noNode {
		y = st.box[t.b]
	}
	if t.a != noNode {
		x = st.box[t.a]
	}
	return x, y
}

func (p *search) upwards(st *state) bool {
	p.steps -= stepsPerImage * len(p.nodes)
	for _, n := range p.nodes {
		t := p.sys.steps[n]
		if x, y := st.operands(t); st.present(n) && t.op != ruleset.OpFeature && !p.narrow(st, n, t.image(x, y, st.box[n])) {
			return false
		}
	}
	return true
}

func (p *search) downwards(st *state) bool {
	for _, n := range slices.Backward(p.nodes) {
		t, v := p.sys.steps[n], st.box[n]
		if parts := p.parts[n]; parts != nil && st.present(n) && !p.narrowDate(st, n, parts) {
			return false
		}
		if !st.present(n) || t.a == noNode || t.cyclic() {
			continue
		}
		x, y := st.operands(t)
		if t.image(x, y, v).Empty() {
			return false
		}
		x, calls := shave(x, func(x Interval) bool { return !t.image(x, y, v).Empty() })
		p.steps -= stepsPerImage * calls
		if !p.narrow(st, t.a, x) {
			return false
		}
		if t.b == noNode {
			continue
		}
		y, calls = shave(y, func(y Interval) bool { return !t.image(x, y, v).Empty() })
		p.steps -= stepsPerImage * calls
		if !p.narrow(st, t.b, y) {
			return false
		}
	}
	return true
}
