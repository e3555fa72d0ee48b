package analysis

import (
	"math/bits"
	"slices"

	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// A causeFinder finds conditions that are true of a record and force its class: the
// deciding rule's tests, and a failed test of each earlier rule for another
// class. It works on sets of rules, and allocates nothing.
type causeFinder struct {
	*prepared
	*failures
	cells []int // the record's, by axis; may hold unknownCell

	place   int // of the decider, in the list
	decider *solver.Box
	sure    int           // the place of the rule that the conditions pass whole
	axes    []int         // those that the conditions are on
	region  solver.Region // the conditions; it says nothing of other axes

	failed                     []solver.Set // by axis, the rules that the record fails there
	ruledOut                   []solver.Set // by axis, those that its whole condition fails
	once, twice, rivals, needs solver.Set
	left                       solver.Region
}

func newCauseFinder(p *prepared, cells []int) *causeFinder {
	newSet := func() solver.Set { return solver.NewSet(len(p.live)) }
	c := &causeFinder{
		prepared: p, failures: newFailures(p.space, p.live), cells: cells, region: p.space.All.Clone(), left: p.space.All.Clone(),
		failed: make([]solver.Set, len(cells)), once: newSet(), twice: newSet(), rivals: newSet(), needs: newSet(),
	}
	for range cells {
		c.ruledOut = append(c.ruledOut, newSet())
	}
	return c
}

// decide finds the first rule that the cells are known to pass.
func (c *causeFinder) decide() {
	once, twice := c.once, c.twice[:len(c.once)]
	clear(once)
	clear(twice)
	for _, axis := range c.testedAxes {
		c.failed[axis] = c.of(axis, c.cells[axis])
		for w, word := range c.failed[axis][:len(once)] {
			twice[w], once[w] = twice[w]|once[w]&word, once[w]|word
		}
	}
	for w, word := range once {
		for open := ^word; open != 0; open &= open - 1 {
			c.place = 64*w + bits.TrailingZeros64(open)
			if c.decider = c.live[c.place]; passes(c.decider, c.cells) {
				return
			}
		}
	}
}

// chooseAxes takes the decider's axes, and then whichever rules out most of
// the rivals left. It returns false if the known cells leave one standing.
func (c *causeFinder) chooseAxes() bool {
	c.restOn(c.place)
	standing := c.needs
	copy(standing, c.rivals)
	c.axes = c.axes[:0]
	take := func(axis int) {
		c.axes = append(c.axes, axis)
		copy(c.ruledOut[axis], c.failed[axis])
		standing.Subtract(c.failed[axis])
	}
	for i := range c.decider.Literals {
		take(c.decider.Literals[i].Axis)
	}
	for !standing.Empty() {
		best, most := 0, 0
		for _, axis := range c.testedAxes {
			if count := standing.Shared(c.failed[axis]); count > most {
				best, most = axis, count
			}
		}
		if most == 0 {
			return false
		}
		take(best)
	}
	// Later axes may have made an earlier one needless.
	for i := len(c.axes) - 2; i >= len(c.decider.Literals); i-- {
		if c.leftTo(c.axes[i]).Empty() {
			c.axes = slices.Delete(c.axes, i, i+1)
		}
	}
	return true
}

// restOn makes the conditions pass a rule, and fail its rivals: the earlier rules for another class.
func (c *causeFinder) restOn(place int) {
	c.sure = place
	clear(c.rivals)
	copy(c.rivals, c.others[place][:place/64+1])
	c.rivals[place/64] &= 1<<(place%64) - 1
}

// settles reports whether the cells of some axes pass the whole of a rule for
// the record's class, and fail its rivals. If so, the conditions rest on that rule.
func (c *causeFinder) settles(axes []int) bool {
	closed := c.needs
	clear(closed)
	for _, axis := range axes {
		closed.Unite(c.failed[axis])
	}
	elsewhere := func(l solver.Literal) bool { return !slices.Contains(axes, l.Axis) }
	for place := closed.FirstAbsent(); !c.others[c.place].Has(place); place = closed.FirstAbsent() {
		if !slices.ContainsFunc(c.live[place].Literals, elsewhere) {
			c.restOn(place)
			for _, axis := range axes {
				copy(c.ruledOut[axis], c.failed[axis])
			}
			return true
		}
		closed.Add(place)
	}
	return false
}

// leftTo returns the rivals that no other axis's condition rules out.
func (c *causeFinder) leftTo(axis int) solver.Set {
	copy(c.needs, c.rivals)
	for _, other := range c.axes {
		if other != axis {
			c.needs.Subtract(c.ruledOut[other])
		}
	}
	return c.needs
}

// widen gives each axis in turn all the cells that do what its own must. Of
// cells that are alike, it gives the first.
func (c *causeFinder) widen() {
	for _, axis := range c.axes {
		a, own, needs := c.space.Axes[axis], c.cells[axis], c.leftTo(axis)[:c.sure/64+1]
		set, ruledOut := a.Of(c.region), c.ruledOut[axis][:len(needs)]
		clear(set)
		set.Add(c.alike[axis][own])
		admit := func(cell int) bool {
			fails := c.of(axis, cell)
			var spared uint64
			for w, word := range fails[:len(needs)] {
				spared |= needs[w] &^ word
			}
			if spared != 0 || fails.Has(c.place) || fails.Has(c.sure) {
				return false
			}
			set.Add(cell)
			ruledOut.Intersect(fails[:len(ruledOut)])
			return true
		}
		switch {
		case own == solver.MissingCell:
		case a.HoldsNumbers(own):
			for _, step := range [...]int{-1, 1} {
				for cell := own + step; a.HoldsNumbers(cell) && (!a.All.Has(cell) || admit(cell)); {
					cell += step
				}
			}
		default:
			for _, cell := range c.unlike[axis] {
				admit(cell)
			}
		}
	}
}

// decisive reports whether another cell of the axis is enough to alter the
// class. Every sufficient reason names such an axis. No cell may be unknown.
func (c *causeFinder) decisive(axis int) bool {
	a := c.space.Axes[axis]
	left, others := a.Of(c.left), c.others[c.place]
	copy(left, a.All)
	for w, word := range c.failed[axis] {
		for open := ^c.once[w] | word&^c.twice[w]; open != 0; open &= open - 1 {
			place := 64*w + bits.TrailingZeros64(open)
			l := c.live[place].On(axis)
			if l == nil {
				return others.Has(place)
			}
			inside, outside := left.Split(l.Cells)
			if inside && others.Has(place) || !outside {
				return others.Has(place)
			}
			left.Subtract(l.Cells)
		}
	}
	return false
}

// sortAxes puts the axes of the deciding rule first, as it has them.
func (c *causeFinder) sortAxes() {
	rank := func(axis int) int {
		if at := slices.IndexFunc(c.decider.Literals, func(l solver.Literal) bool { return l.Axis == axis }); at >= 0 {
			return at
		}
		return len(c.cells) + axis
	}
	slices.SortFunc(c.axes, func(p, q int) int { return rank(p) - rank(q) })
}
