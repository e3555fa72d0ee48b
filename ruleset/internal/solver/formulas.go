package solver

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/arith"
)

// quickSteps is the work limit for a group of formulas on the way down, where an
// answer only saves time.
const quickSteps = 5_000_000

// thoroughSteps is the limit at the end of a branch: a share of what is left, so
// that one hard group does not starve the rest. Bisection settles any question
// on dates in the end, but seldom a hard one on floats.
func (s *Solver) thoroughSteps(g group) int64 {
	if slices.ContainsFunc(g.leaves, func(leaf int) bool { return s.Axes[leaf].Type == ruleset.Date }) {
		return s.Left / 8
	}
	return max(s.Left/64, min(quickSteps, s.Left/8))
}

// maxSolved bounds a solver's memory of groups.
const maxSolved = 50_000

// A link ties some variables together: a formula or, with no axis, an order.
type link struct {
	axis   *Axis
	leaves []int
}

// A group is the formulas that a region constrains and that share variables.
type group struct {
	leaves   []int
	formulas []int
}

// A solution is the answer for a group. Unless it is final, more work may give a better.
type solution struct {
	arith.Result
	final bool
}

// Limit keeps an axis's number to some intervals, more finely than cells can,
// for the formulas that use it or define it. With none, it lifts the limit.
func (s *Solver) Limit(a *Axis, within ...arith.Interval) {
	if s.domains == nil {
		s.domains = make([][]arith.Interval, len(s.Axes))
	}
	s.domains[a.Index] = within
}

// Fix narrows a region to the records with one value on an axis. It holds until
// [Solver.Limit] lifts it.
func (s *Solver) Fix(r Region, a *Axis, v ruleset.Value) {
	a.Pin(r, a.Locate(v))
	if v.Present && v.Text == "" {
		s.Limit(a, arith.Point(v.Number))
	}
}

func (s *Solver) domain(a *Axis) []arith.Interval {
	if s.domains == nil {
		return nil
	}
	return s.domains[a.Index]
}

// binds reports whether the region asks anything of a link.
func (s *Solver) binds(r Region, k link) bool {
	return k.axis == nil || s.domain(k.axis) != nil || !slices.Equal(k.axis.Of(r), k.axis.All)
}

func (s *Solver) groups(r Region) []group {
	var groups []group
	for _, k := range s.links {
		if s.Independent || !s.binds(r, k) {
			continue
		}
		joined := group{leaves: k.leaves}
		if k.axis != nil {
			joined.formulas = []int{k.axis.Index}
		}
		groups = append(slices.DeleteFunc(groups, func(g group) bool {
			shares := slices.ContainsFunc(g.leaves, func(leaf int) bool { return slices.Contains(k.leaves, leaf) })
			if shares {
				joined = group{union(g.leaves, joined.leaves), union(g.formulas, joined.formulas)}
			}
			return shares
		}), joined)
	}
	return groups
}

// constraints returns what the region asks of a group, first of its variables.
func (s *Solver) constraints(r Region, g group) []arith.Constraint {
	var all []arith.Constraint
	for _, axis := range slices.Concat(g.leaves, g.formulas) {
		a := s.Axes[axis]
		c := arith.Constraint{Node: a.node, Ranges: a.runs(a.Of(r)), Missing: a.Of(r).Has(MissingCell)}
		if domain := s.domain(a); domain != nil {
			c.Ranges = clip(c.Ranges, domain...)
		}
		if a.Type == ruleset.Date {
			c.Ranges = clip(c.Ranges, arith.Dates)
		}
		if a.Points != nil {
			c.Ranges = clip(c.Ranges, s.bounds(r, s.sumOf(a)).interval())
		}
		all = append(all, c)
		s.Spend(30 + 2*len(a.Cells))
	}
	return all
}

// runs returns the numbers of some cells.
func (a *Axis) runs(set Set) []arith.Interval {
	var runs []arith.Interval
	for cell := range set.Cells() {
		switch {
		case !a.HoldsNumbers(cell):
		case cell > FirstNumber && set.Has(cell-1):
			runs[len(runs)-1].High = a.Cells[cell].Greatest()
		default:
			runs = append(runs, arith.Interval{Low: a.Cells[cell].Least(), High: a.Cells[cell].Greatest()})
		}
	}
	return runs
}

// clip returns the numbers that are in both lists of intervals.
func clip(runs []arith.Interval, to ...arith.Interval) []arith.Interval {
	var parts []arith.Interval
	for _, run := range runs {
		for _, other := range to {
			if part := run.Intersect(other); !part.Empty() {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

// realise says whether the formulas can all lie in the region's cells at once.
func (s *Solver) realise(r Region, thorough bool) Answer {
	answer := Found
	for _, g := range s.groups(r) {
		switch result := s.solve(g, s.constraints(r, g), thorough); {
		case result.Impossible:
			return None
		case result.Values == nil:
			answer = Undecided
		}
	}
	return answer
}

// solve answers for a group, from memory or by the last solution if it can.
func (s *Solver) solve(g group, constraints []arith.Constraint, thorough bool) arith.Result {
	key := constraintsKey(constraints)
	if known, ok := s.solved[key]; ok && (known.final || !thorough) {
		return known.Result
	}
	var result arith.Result
	s.Spend(5 * s.system.Len())
	if s.latest != nil && s.system.Holds(constraints, s.latest) {
		result = arith.Result{Values: s.latest}
	} else {
		problem := s.problem(constraints, s.wishes(), quickSteps)
		if thorough {
			problem.Bisect, problem.Limit = true, int(s.thoroughSteps(g))
		}
		result = s.system.Solve(problem)
		s.Spend(result.Steps)
		s.remember(g, result.Values)
	}
	if len(s.solved) == maxSolved {
		clear(s.solved)
	}
	s.solved[key] = solution{result, result.Impossible || result.Values != nil || thorough && !s.Spent()}
	return result
}

// remember keeps a group's solution beside the last ones of the other variables.
func (s *Solver) remember(g group, values []float64) {
	if values == nil {
		return
	}
	latest := slices.Clone(values)
	for _, a := range s.Axes {
		if s.latest != nil && a.Formula == nil && a.leaves != nil && !slices.Contains(g.leaves, a.Index) {
			latest[a.node] = s.latest[a.node]
		}
	}
	s.system.Evaluate(latest)
	s.latest = latest
}

func constraintsKey(constraints []arith.Constraint) string {
	var key []byte
	for _, c := range constraints {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(c.Node)), uint64(len(c.Ranges)))
		if c.Missing {
			key = append(key, 1)
		} else {
			key = append(key, 0)
		}
		for _, v := range c.Ranges {
			key = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(key, math.Float64bits(v.Low)), math.Float64bits(v.High))
		}
	}
	return string(key)
}

// A wish is where a variable's value should lie, and how it should be rounded.
type wish struct {
	near  float64
	scale Scale
}

// wishes returns, by node, the middle of each variable.
func (sp *Space) wishes() []wish {
	wishes := make([]wish, sp.system.Len())
	for _, a := range sp.Axes {
		if a.Formula == nil && a.leaves != nil {
			wishes[a.node] = wish{a.Scale.Middle, a.Scale}
		}
	}
	return wishes
}

func (s *Solver) problem(constraints []arith.Constraint, wishes []wish, limit int64) arith.Problem {
	p := arith.Problem{Constraints: constraints, Near: make([]float64, len(wishes)), Limit: int(min(limit, s.Left/8))}
	for n, w := range wishes {
		p.Near[n] = w.near
	}
	p.Pick = func(n arith.Node, v arith.Interval, near float64) (float64, bool) {
		if wishes[n].scale.dates { // keep the time of day
			near = wishes[n].near + math.Round((near-wishes[n].near)/day)*day
		}
		return wishes[n].scale.Pick(cells.Run{Low: ruleset.Bound{Value: v.Low}, High: ruleset.Bound{Value: v.High}}, near)
	}
	return p
}
