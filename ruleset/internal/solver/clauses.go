package solver

import "slices"

// clauses holds the boxes of one search, listed by axis, so that narrowing an
// axis costs a look at its own open literals only. Its memory is reused.
type clauses struct {
	boxes       []*Box
	occurrences [][]occurrence // by axis
	axes        []int          // those that have any
	branches    []*branch      // by depth
	changed     []int          // axes that have narrowed since their literals were looked at
	spare       Set
}

// An occurrence is an open literal of a clause.
type occurrence struct {
	cells  Set
	clause int32
}

// A branch is a region, with what is left of the clauses in it.
type branch struct {
	region Region
	open   []int32 // by clause, its open literals; 0 once the region is outside it
	live   int     // the clauses with some

	// active says, by axis, how many of its first occurrences may still be open.
	// A deeper branch reorders only those, so backing up restores nothing.
	active []int32
}

func (b *branch) close(clause int32) {
	b.open[clause] = 0
	b.live--
}

func (c *clauses) branch(depth int) *branch {
	if depth == len(c.branches) {
		c.branches = append(c.branches, &branch{})
	}
	return c.branches[depth]
}

// load sets up the first branch, and reports whether no box plainly covers it.
func (s *Solver) load(r Region, avoid []*Box) bool {
	c := &s.clauses
	if c.occurrences == nil {
		c.occurrences = make([][]occurrence, len(s.Axes))
	}
	for _, axis := range c.axes {
		c.occurrences[axis] = c.occurrences[axis][:0]
	}
	b := c.branch(0)
	c.boxes, c.axes, c.changed = c.boxes[:0], c.axes[:0], c.changed[:0]
	b.region, b.open = r, b.open[:0]
	s.Spend(stepsPerBox * len(avoid))
	for _, box := range avoid {
		meets, open, last := r.Against(box)
		switch {
		case !meets:
			continue
		case open == 0:
			return false
		case open == 1:
			r.under(last).Subtract(last.Cells)
			c.changed = append(c.changed, last.Axis)
			continue
		}
		for i := range box.Literals {
			l := &box.Literals[i]
			if open < len(box.Literals) && !r.LeavesOpen(l) {
				continue
			}
			if len(c.occurrences[l.Axis]) == 0 {
				c.axes = append(c.axes, l.Axis)
			}
			c.occurrences[l.Axis] = append(c.occurrences[l.Axis], occurrence{l.Cells, int32(len(c.boxes))})
		}
		c.boxes, b.open = append(c.boxes, box), append(b.open, int32(open))
	}
	s.Spend(4 * stepsPerBox * len(c.boxes))
	b.live, b.active = len(c.boxes), b.active[:0]
	for _, list := range c.occurrences {
		b.active = append(b.active, int32(len(list)))
	}
	slices.Sort(c.changed)
	c.changed = slices.Compact(c.changed)
	return true
}

// fork moves one side of an open literal out of a branch, into the next deeper one.
func (s *Solver) fork(depth int, l *Literal, inside bool) {
	from, to := s.clauses.branches[depth], s.copyBranch(depth)
	in, out := from, to
	if inside {
		in, out = to, from
	}
	in.region.under(l).Intersect(l.Cells)
	out.region.under(l).Subtract(l.Cells)
	s.clauses.changed = append(s.clauses.changed[:0], l.Axis)
}

// copyBranch makes the next deeper branch a copy of one.
func (s *Solver) copyBranch(depth int) *branch {
	from, to := s.clauses.branches[depth], s.clauses.branch(depth+1)
	*to = branch{append(to.region[:0], from.region...), append(to.open[:0], from.open...), from.live, append(to.active[:0], from.active...)}
	s.Spend(40 + len(from.open)/16)
	return to
}

// propagateUnits looks at the literals of each changed axis. A clause with one
// open literal left must fail it, which changes another axis. It reports false
// if a clause has none left, and so covers the branch.
func (s *Solver) propagateUnits(b *branch) bool {
	c := &s.clauses
	for next := 0; next < len(c.changed); next++ {
		axis := c.changed[next]
		list, cells, kept := c.occurrences[axis][:b.active[axis]], s.Axes[axis].Of(b.region), 0
		s.Spend(10 + stepsPerLiteral*len(list))
		for i := range list {
			clause := list[i].clause
			if b.open[clause] == 0 {
				continue
			}
			switch inside, outside := cells.Split(list[i].cells); {
			case !inside:
				b.close(clause)
			case outside:
				list[i], list[kept] = list[kept], list[i]
				kept++
			case b.open[clause] > 2:
				b.open[clause]--
			default:
				b.close(clause)
				meets, _, last := b.region.Against(c.boxes[clause])
				if meets && last == nil {
					return false
				}
				if meets {
					b.region.under(last).Subtract(last.Cells)
					if !slices.Contains(c.changed[next+1:], last.Axis) {
						c.changed = append(c.changed, last.Axis)
					}
				}
			}
		}
		b.active[axis] = int32(kept)
	}
	c.changed = c.changed[:0]
	return true
}
