package solver

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset/internal/arith"
)

// A groupChange is how far the search for a change to one group has come.
type groupChange struct {
	tried  int       // every set of fewer inputs than this
	values []float64 // the best of the last size tried, if any
}

// leastChange solves a group by moving as few of its inputs as it can, and no
// more than most. Among as many, it takes the least distance that it finds.
func (s *Solver) leastChange(m *Menu, g group, constraints []arith.Constraint, most int) []float64 {
	key := constraintsKey(constraints)
	if m.changes[key] == nil {
		m.changes[key] = &groupChange{}
	}
	c := m.changes[key]
	kept := slices.Clone(constraints)
	var forced, optional []int // positions in g.leaves
	for i, leaf := range g.leaves {
		if s.Axes[leaf].Derived() {
			continue
		}
		switch own := (&Offer{Value: m.own[leaf]}).number(); {
		case !constraints[i].Allows(own):
			forced = append(forced, i)
		case math.IsNaN(own):
			kept[i].Ranges, optional = nil, append(optional, i)
		default:
			kept[i].Ranges, kept[i].Missing, optional = []arith.Interval{arith.Point(own)}, false, append(optional, i)
		}
	}
	for ; c.values == nil && c.tried <= min(most, len(g.leaves)) && !s.Spent(); c.tried++ {
		best := Cost{Columns: math.MaxInt}
		s.eachSubset(forced, optional, c.tried, func(moved []int) {
			for first := range moved {
				values := s.move(m, g, kept, constraints, slices.Concat(moved[first:], moved[:first]))
				if values == nil {
					return
				}
				if cost := s.take(m, g, values, make([]Offer, len(s.Axes))); cost.Compare(best) < 0 {
					best, c.values = cost, values
				}
			}
		})
	}
	return c.values
}

// eachSubset calls visit with each way of extending chosen to a size.
func (s *Solver) eachSubset(chosen, others []int, size int, visit func([]int)) {
	if len(chosen) == size {
		visit(chosen)
	}
	for i := 0; len(chosen) < size && i < len(others) && s.Spend(1); i++ {
		s.eachSubset(append(slices.Clip(chosen), others[i]), others[i+1:], size, visit)
	}
}

// move solves a group with only some inputs free. The first of them moves as
// little as the others can make up for, so for a weighted sum the best order
// gives the least distance.
func (s *Solver) move(m *Menu, g group, kept, allowed []arith.Constraint, moved []int) []float64 {
	const allowance, maxRefinements = 500_000, 8
	var constraints []arith.Constraint
	for _, i := range moved {
		constraints = append(constraints, arith.Constraint{Node: allowed[i].Node, Ranges: allowed[i].Ranges})
	}
	for i, c := range kept {
		if !slices.Contains(moved, i) {
			constraints = append(constraints, c)
		}
	}
	problem := s.problem(constraints, s.wishesOf(m, g), allowance)
	pick := problem.Pick
	problem.OnlyUsual = true
	problem.Pick = func(n arith.Node, v arith.Interval, near float64) (float64, bool) {
		if !slices.ContainsFunc(constraints[:len(moved)], func(c arith.Constraint) bool { return c.Node == n }) {
			return v.Low, true
		}
		return pick(n, v, near)
	}
	var values []float64
	for range maxRefinements {
		result := s.system.Solve(problem)
		s.Spend(result.Steps)
		if result.Values == nil {
			break
		}
		values = result.Values
		if len(moved) > 1 {
			break
		}
		// The search returns the first that it finds, and a nearer one may lie beyond a gap.
		own := problem.Near[constraints[0].Node]
		reach := math.Abs(values[constraints[0].Node]-own) - (1-1e-9)*m.wishes[g.leaves[moved[0]]].scale.unit()
		constraints[0].Ranges = clip(constraints[0].Ranges, arith.Interval{Low: own - reach, High: own + reach})
	}
	return values
}
