package solver

import "slices"

// Nearest replaces best with the cheapest record of r outside the boxes, if
// that is cheaper, by branch and bound. It uses r up; a nil r is empty.
func (s *Solver) Nearest(m *Menu, r Region, avoid []*Box, best *Choice) {
	if r == nil || !s.Spend(len(r)) || s.byCells(m, r).Cost.Compare(best.Cost) >= 0 {
		return
	}
	defer s.popTo(len(s.stack))
	avoid, covered := s.propagate(r, avoid)
	if covered {
		return
	}
	branch := func(l *Literal, inside bool) {
		s.Nearest(m, r.split(l, inside), avoid, best)
		s.Nearest(m, r, avoid, best)
	}
	for _, u := range s.sums {
		if u.less == nil && s.feedsFormula(r, u.axis) && !s.settled(r, u) {
			branch(s.weightiest(r, u), true)
			return
		}
	}
	c := s.cheapest(m, r, best.Cost.Columns)
	if c.Offers == nil || c.Cost.Compare(best.Cost) >= 0 {
		return
	}
	for _, u := range s.sums {
		if u.less == nil && !u.axis.Of(r).Has(c.Offers[u.axis.Index].Cell) {
			if l := s.towards(m, r, u, &c, best.Cost.Columns); l != nil && !s.settleByRelaxation(m, r, avoid, u, &c, best) {
				branch(l, !l.Cells.Has(c.Offers[l.Axis].Cell))
			}
			return
		}
	}
	var obstacle *Box
	for _, b := range avoid {
		if (obstacle == nil || len(b.Literals) < len(obstacle.Literals)) && c.passes(b) {
			obstacle = b
		}
	}
	if obstacle == nil {
		*best = c
		return
	}
	s.Spend(2 * len(avoid))
	for i := range obstacle.Literals {
		l := &obstacle.Literals[i]
		s.Nearest(m, r.Without(l), avoid, best)
		r.under(l).Intersect(l.Cells)
	}
}

// settleByRelaxation reports whether [Solver.relaxSum] ends the search of r, by proving that
// nothing there beats best or by replacing it. The sum of c lies outside r.
func (s *Solver) settleByRelaxation(m *Menu, r Region, avoid []*Box, u *sum, c, best *Choice) bool {
	total, required := c.Offers[u.axis.Index].Value.Number, u.wanted(r)
	if m.own == nil || required.Has(total) {
		return false
	}
	end := highEnd
	if total > required.High {
		end = lowEnd
	}
	relaxed := s.relaxSum(m, r, u, end, best.Cost)
	if relaxed.Offers == nil {
		return true
	}
	s.Derive(relaxed.Offers)
	if slices.ContainsFunc(s.Axes, func(a *Axis) bool { return !a.Of(r).Has(relaxed.Offers[a.Index].Cell) }) || slices.ContainsFunc(avoid, relaxed.passes) {
		return false
	}
	*best = relaxed
	return true
}

// towards returns the test whose flipping would do most to bring a record's sum
// into its cells of r, or nil if that takes more columns than the most allowed.
func (s *Solver) towards(m *Menu, r Region, u *sum, c *Choice, mostColumns int) *Literal {
	total, wanted := c.Offers[u.axis.Index].Value.Number, u.wanted(r)
	var best *Literal
	largest := 0
	for end, sign := range endSigns {
		short := [2]float64{lowEnd: total - wanted.High, highEnd: wanted.Low - total}
		if short[1-end] > 0 {
			continue
		}
		gains, l, size := s.gainsFrom(r, u, c, sign)
		if size > largest && (m.own == nil || float64(s.mostGain(m, r, c, gains, mostColumns)) >= short[end]) {
			best, largest = l, size
		}
	}
	return best
}

// gainsFrom bounds, by axis, how far another cell of r can move a record's sum
// in one direction. It also returns a test of the largest item that would.
func (s *Solver) gainsFrom(r Region, u *sum, c *Choice, sign int) (gains []int, best *Literal, largest int) {
	gains = make([]int, len(s.Axes))
	byCell := map[int][]int{} // the points of items that turn on one axis alone
	for _, item := range u.items {
		meets, open, last := r.Against(item.Box)
		if !meets || open == 0 {
			continue
		}
		passes, gain := c.passes(item.Box), sign*item.Add
		if open == 1 {
			if byCell[last.Axis] == nil {
				byCell[last.Axis] = make([]int, len(s.Axes[last.Axis].Cells))
			}
			for cell := range last.Cells.Cells() {
				byCell[last.Axis][cell] += gain
			}
		}
		if passes {
			gain = -gain
		}
		for i := 0; gain > 0 && i < len(item.Literals); i++ {
			l := &item.Literals[i]
			if !r.LeavesOpen(l) || l.Cells.Has(c.Offers[l.Axis].Cell) != passes {
				continue
			}
			if gain > largest {
				best, largest = l, gain
			}
			if open > 1 {
				gains[l.Axis] += gain
			}
			if !passes {
				break // each test that fails must change, so one can stand for all
			}
		}
	}
	for axis, points := range byCell {
		most := 0
		for cell := range s.Axes[axis].Of(r).Cells() {
			most = max(most, points[cell]-points[c.Offers[axis].Cell])
		}
		gains[axis] += most
	}
	s.Spend(30 * len(u.items))
	return gains, best, largest
}

// mostGain bounds the gain from changing no more than so many columns in all.
func (s *Solver) mostGain(m *Menu, r Region, c *Choice, gains []int, columns int) int {
	byInput := make([]int, len(s.Axes))
	for axis, gain := range gains {
		for _, input := range s.Axes[axis].Inputs {
			byInput[input] += gain
		}
	}
	total := 0
	for input, gain := range byInput {
		if c.Offers[input].Cost.Columns == 0 {
			continue
		}
		total, byInput[input] = total+gain, 0
		if !s.Axes[input].Of(r).Has(m.Offers[input][0].Cell) {
			columns-- // a column that only a formula moved may yet go back
		}
	}
	slices.Sort(byInput)
	for _, gain := range byInput[max(0, len(byInput)-columns):] {
		total += gain
	}
	return total
}
