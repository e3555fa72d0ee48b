package arith

import (
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// A twin is one step, worked on the lower and on the higher of two variables.
type twin struct{ low, high Node }

// Order demands low <= high of two variables. Call it once, after the last formula.
//
// Where two formulas differ only in which of them they name, the search then
// knows their order from the signs of their operands. No narrowing of intervals
// could show that, since the two may be as close as you like.
func (s *System) Order(low, high Node) {
	s.twins = []twin{{low, high}}
	raised := map[Node]Node{low: high}
	for n, t := range s.steps {
		other := t
		if a, ok := raised[t.a]; ok {
			other.a = a
		}
		if b, ok := raised[t.b]; ok {
			other.b = b
		}
		if m, ok := s.byStep[other.ordered()]; ok && other != t {
			raised[Node(n)], s.twins = m, append(s.twins, twin{Node(n), m})
		}
	}
}

// A trend says how a node may move when the ordered variable rises.
type trend struct{ up, down bool }

func (d trend) plus(e trend) trend { return trend{d.up || e.up, d.down || e.down} }
func (d trend) reversed() trend    { return trend{d.down, d.up} }

func (d trend) times(factor Interval) trend {
	return trend{
		up:   d.up && factor.High > 0 || d.down && factor.Low < 0,
		down: d.down && factor.High > 0 || d.up && factor.Low < 0,
	}
}

// narrowTwins keeps each pair of twins in the order that their trend gives.
func (p *search) narrowTwins(st *state) bool {
	twins := p.sys.twins
	trends := make([]trend, len(twins))
	operand := func(n Node) (trend, Interval) {
		switch i := slices.IndexFunc(twins, func(w twin) bool { return w.low == n }); {
		case n == noNode:
			return trend{}, anything
		case i < 0:
			return trend{}, st.box[n]
		default:
			return trends[i], st.box[n].hull(st.box[twins[i].high])
		}
	}
	for i, w := range twins {
		t := p.sys.steps[w.low]
		a, x := operand(t.a)
		b, y := operand(t.b)
		trends[i] = t.trend(a, b, x, y)
		if !st.present(w.low) || !st.present(w.high) {
			continue
		}
		if !trends[i].down && !p.keepInOrder(st, w.low, w.high) || !trends[i].up && !p.keepInOrder(st, w.high, w.low) {
			return false
		}
	}
	return true
}

func (t step) trend(a, b trend, x, y Interval) trend {
	switch t.op {
	case ruleset.OpFeature:
		return trend{up: true}
	case ruleset.OpNegate:
		return a.reversed()
	case ruleset.OpAbs:
		return a.times(x)
	case ruleset.OpMultiply:
		return a.times(y).plus(b.times(x))
	case ruleset.OpDivide:
		if y.straddles() {
			return a.plus(b).times(y)
		}
		return a.times(y).plus(b.reversed().times(x))
	}
	return a.plus(b)
}

// keepInOrder narrows two nodes, and their difference if it is one, to low <= high.
func (p *search) keepInOrder(st *state, low, high Node) bool {
	for _, d := range []struct {
		from, taken Node
		sign        Interval
	}{{high, low, Interval{0, infinity}}, {low, high, Interval{-infinity, 0}}} {
		negated, ok := p.sys.byStep[step{ruleset.OpNegate, d.taken, noNode, 0}]
		n, is := p.sys.byStep[step{ruleset.OpAdd, d.from, negated, 0}.ordered()]
		if ok && is && st.present(n) && !p.narrow(st, n, d.sign) {
			return false
		}
	}
	return p.narrow(st, high, Interval{st.box[low].Low, infinity}) && p.narrow(st, low, Interval{-infinity, st.box[high].High})
}
