package solver

import (
	"math"
	"slices"
)

// chooseItem returns a test of an item to split r on, and whether to try its
// inside first. It returns nil once every sum lies in its cells, whatever
// record of r is taken.
func (s *Solver) chooseItem(r Region) (l *Literal, inside bool) {
	if s.Independent {
		return nil, false
	}
	unsettled := slices.IndexFunc(s.sums, func(u *sum) bool { return u.less == nil && !s.settled(r, u) })
	if unsettled < 0 {
		return nil, false
	}
	u := s.sums[unsettled]
	for _, d := range s.sums {
		if d.less == nil {
			continue
		}
		if v := s.bounds(r, d).interval(); d.wanted(r).Intersect(v) != v && v.Low < v.High {
			u = d
		}
	}
	l = s.weightiest(r, u)
	out := r.Clone()
	in := out.split(l, true)
	return l, s.room(in) >= s.room(out)
}

// settled reports whether the sum needs no more branching: all that it can
// reach is allowed, and it is a single number if a formula depends on it.
func (s *Solver) settled(r Region, u *sum) bool {
	a := u.axis
	needed := s.feedsFormula(r, a)
	if !needed && slices.Equal(a.Of(r), a.All) {
		return true
	}
	b := s.bounds(r, u)
	for cell := range a.All.Cells() {
		if !a.Of(r).Has(cell) && b.has(a.Cells[cell]) {
			return false
		}
	}
	return !needed || b.ends[lowEnd] == b.ends[highEnd]
}

func (s *Solver) feedsFormula(r Region, a *Axis) bool {
	return a.leaves != nil && slices.ContainsFunc(s.links, func(k link) bool { return slices.Contains(k.leaves, a.Index) && s.binds(r, k) })
}

// weightiest returns an open test on the axis that has most points at stake.
// Items with several open tests count for more, as they loosen the bounds.
func (s *Solver) weightiest(r Region, u *sum) *Literal {
	type stake struct {
		total, largest int
		literal        *Literal
	}
	stakes := make([]stake, len(s.Axes))
	best := &stakes[0]
	for _, item := range u.items {
		_, open, _ := r.Against(item.Box)
		weight := max(item.Add, -item.Add)
		if open > 1 {
			weight *= 4
		}
		for i := 0; open > 0 && i < len(item.Literals); i++ {
			l := &item.Literals[i]
			if !r.LeavesOpen(l) {
				continue
			}
			at := &stakes[l.Axis]
			at.total += weight
			if weight > at.largest {
				at.largest, at.literal = weight, l
			}
			if at.total > best.total {
				best = at
			}
		}
	}
	s.Spend(8 * len(u.items))
	return best.literal
}

// room is greatest where each sum's wanted values lie in the middle of its reach.
func (s *Solver) room(r Region) float64 {
	room := 0.0
	for _, u := range s.sums {
		v, wanted := s.bounds(r, u).interval(), u.wanted(r)
		for _, spare := range []float64{v.High - wanted.Low, wanted.High - v.Low} {
			room += math.Log(max(min((spare+1)/(v.High-v.Low+1), 1), 1e-9))
		}
	}
	return room
}

// Stakes returns, by axis, how many points of a sum may still turn on each input.
func (s *Solver) Stakes(r Region, points *Axis) []int {
	stakes := make([]int, len(s.Axes))
	add := func(a *Axis, points int) {
		for _, input := range a.Inputs {
			stakes[input] += points
		}
	}
	u := s.sumOf(points)
	for _, o := range s.bounds(r, u).open {
		add(o.Axis, o.best[lowEnd]+o.best[highEnd])
	}
	for _, item := range u.items {
		_, open, last := r.Against(item.Box)
		for i := 0; open > 1 && i < len(item.Literals); i++ {
			if l := &item.Literals[i]; l != last && r.LeavesOpen(l) {
				add(s.Axes[l.Axis], max(item.Add, -item.Add))
			}
		}
	}
	return stakes
}
