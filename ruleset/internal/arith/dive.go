package arith

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// dive fixes one variable after another, as near to its target as propagation
// allows, and returns every node's value. It returns nil at a dead end.
// With tidy, the values are rounded as a person would.
func (p *search) dive(st *state, targets []float64, tidy bool) []float64 {
	values := slices.Repeat([]float64{math.NaN()}, p.sys.Len())
	for i := range p.Constraints {
		c := &p.Constraints[i]
		switch n := c.Node; {
		case p.sys.steps[n].op != ruleset.OpFeature || st.status[n] == absent:
		case st.status[n] == free:
			values[n] = p.choose(c, anything, targets[n], tidy)
		default:
			if st = p.fix(st, c, targets[n], tidy); st == nil {
				return nil
			}
			values[n] = st.box[n].Low
		}
	}
	p.sys.Evaluate(values)
	p.steps -= 2 * len(values)
	return values
}

// fix returns the state with a variable at one value. If the first that it tries
// lies in a gap, such as a zero divisor or the wrong month, it looks to both sides.
func (p *search) fix(st *state, c *Constraint, target float64, tidy bool) *state {
	n := c.Node
	try := func(st *state) (*state, float64) {
		x := p.choose(c, st.box[n], target, tidy)
		if math.IsNaN(x) {
			return nil, x
		}
		if st.box[n].isPoint() {
			return st, x
		}
		if fixed := p.with(st, n, Point(x)); p.propagate(fixed) {
			return fixed, x
		}
		return nil, x
	}
	best, gap := try(st)
	if best != nil || math.IsNaN(gap) {
		return best
	}
	for _, side := range []Interval{{above(gap), infinity}, {-infinity, below(gap)}} {
		if part := p.with(st, n, side); p.propagate(part) {
			fixed, x := try(part)
			if fixed != nil && (best == nil || math.Abs(x-target) < math.Abs(best.box[n].Low-target)) {
				best = fixed
			}
		}
	}
	return best
}

// choose returns a value within v that the variable's constraint allows, or
// NaN: a usual one if it can, and of those the nearest to the target.
func (p *search) choose(c *Constraint, v Interval, target float64, tidy bool) float64 {
	best, bestUsual := math.NaN(), false
	for _, allowed := range c.Ranges {
		part := allowed.Intersect(v)
		if p.sys.whole[c.Node] {
			part, target = Interval{math.Ceil(part.Low), math.Floor(part.High)}, math.Round(target)
		}
		if part.Empty() {
			continue
		}
		x, usual := part.Nearest(target), false
		if tidy {
			x, usual = p.Pick(c.Node, part, target)
			p.steps -= 30
		}
		better := math.IsNaN(best) || usual && !bestUsual || usual == bestUsual && math.Abs(x-target) < math.Abs(best-target)
		if better && (usual || !p.OnlyUsual) {
			best, bestUsual = x, usual
		}
	}
	return best
}

// diveInside dives from solutions of the relaxation. The first, a vertex, lies
// on the edge, where rounding may put it outside; so it looks for ones that
// meet each row with a margin.
func (p *search) diveInside(st *state, r *relaxation, vertex []float64) []float64 {
	if vertex == nil || len(r.rows) == 0 {
		return nil
	}
	for _, margin := range []float64{1e-2, 1e-5, 0} {
		inside := vertex
		if margin > 0 {
			inside, _ = r.solve(vertex, r.margins(vertex, margin))
		}
		for _, tidy := range []bool{true, false} {
			if inside == nil {
				break
			}
			if values := p.dive(st, inside, tidy); values != nil {
				return values
			}
		}
	}
	return nil
}
