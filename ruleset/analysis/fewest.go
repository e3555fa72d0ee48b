package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// The search for fewer conditions than the rules' own tests give.
const (
	reasonsLimit  = 100_000 // steps for one record
	searchedRules = 40      // under a longer list few records share a search, and it gains little
)

// A causeSearch looks for the fewest conditions that are true of a record and
// force its class: a minimum sufficient reason, or abductive explanation.
type causeSearch struct {
	*causeFinder
	solver *solver.Solver
	class  string

	// Each conflict is the axes on which some record of another class differs
	// from this one, so any sufficient reason names one of them.
	conflicts []solver.Set

	chosen, room solver.Set // axes, and memory for the conflicts
	fewer        []int      // the chosen axes
	other        []int      // a record's cells
	excluded     solver.Set // rules
}

func newCauseSearch(p *prepared, cells []int) causeSearch {
	c := causeSearch{
		causeFinder: newCauseFinder(p, cells), solver: p.space.Solver(context.Background(), 0),
		chosen: solver.NewSet(len(cells)), other: make([]int, len(cells)), excluded: solver.NewSet(len(p.live)),
	}
	c.solver.Independent = true
	return c
}

// find sets the axes and the region. It starts from the rules' own tests. Then
// it tries smaller sets of axes that meet every conflict so far, each of which
// is enough or yields a new conflict (implicit hitting sets). Within the work
// limit, no fewer axes would do.
func (c *causeSearch) find(partial bool) {
	c.solver.Left, c.conflicts, c.room = reasonsLimit, c.conflicts[:0], c.room[:0]
	fromTests := c.decider.Class == c.class && c.chooseAxes()
	if !fromTests {
		c.axes = slices.DeleteFunc(append(c.axes[:0], c.testedAxes...), func(axis int) bool { return c.cells[axis] == unknownCell })
	}
	if len(c.live) <= searchedRules || !fromTests {
		for _, axis := range c.axes {
			if !partial && c.decisive(axis) {
				c.newConflict().Add(axis)
			}
		}
		if c.shorten(partial) {
			fromTests = !partial && c.settles(c.axes)
		}
	}
	c.sortAxes()
	if fromTests {
		c.widen()
	} else {
		c.region = c.widened(c.axes)
	}
}

// shorten reports whether it found fewer axes.
func (c *causeSearch) shorten(partial bool) (shortened bool) {
	for least := len(c.conflicts); len(c.axes) > least && !c.solver.Spent(); {
		clear(c.chosen)
		if !c.hit(len(c.axes) - 1) {
			break
		}
		for _, axis := range c.axes {
			if c.chosen.Shared(c.chosen) < len(c.axes)-1 {
				c.chosen.Add(axis)
			}
		}
		fewer := slices.AppendSeq(c.fewer[:0], c.chosen.Cells())
		c.fewer = fewer
		if !partial && c.guessOther() {
			c.addConflict()
			continue
		}
		if !partial && c.settles(fewer) {
			c.axes, shortened = append(c.axes[:0], fewer...), true
			continue
		}
		switch _, others, result := c.solver.Reach(c.pinned(fewer), nil, c.live, solver.OtherThan(c.class)); result {
		case solver.None:
			c.axes, shortened = append(c.axes[:0], fewer...), true
		case solver.Found:
			for axis, a := range c.space.Axes {
				if c.other[axis] = c.cells[axis]; c.other[axis] == unknownCell || !a.Of(others).Has(c.other[axis]) {
					c.other[axis] = a.Of(others).First()
				}
			}
			c.addConflict()
		case solver.Undecided:
		}
	}
	return shortened
}

// hit adds at most so many axes to the chosen ones, so that they meet every conflict.
func (c *causeSearch) hit(most int) bool {
	var smallest solver.Set
	least := math.MaxInt
	for _, conflict := range c.conflicts {
		if met, _ := conflict.Split(c.chosen); met {
			continue
		}
		if size := conflict.Shared(conflict); size < least {
			smallest, least = conflict, size
		}
	}
	if smallest == nil {
		return true
	}
	if most == 0 || !c.solver.Spend(4*len(c.conflicts)) {
		return false
	}
	for axis := range smallest.Cells() {
		c.chosen.Add(axis)
		if c.hit(most - 1) {
			return true
		}
		c.chosen.Drop(axis)
	}
	return false
}

// guessOther looks for a record of another class that shares the chosen axes'
// cells, by moving this one into such a rule. That mostly spares the solver.
func (c *causeSearch) guessOther() bool {
	const tries = 3
	open := c.needs
	copy(open, c.others[c.place])
	for axis := range c.chosen.Cells() {
		open.Subtract(c.failed[axis])
	}
	tried := 0
	for place := range open.Cells() {
		if tried++; tried > tries {
			break
		}
		copy(c.other, c.cells)
		for _, l := range c.live[place].Literals {
			if a := c.space.Axes[l.Axis]; !l.Cells.Has(c.other[l.Axis]) {
				allowed := a.Of(c.left)
				copy(allowed, a.All)
				if allowed.Intersect(l.Cells); !allowed.Empty() {
					c.other[l.Axis] = allowed.First()
				}
			}
		}
		if c.otherDiffers() {
			return true
		}
	}
	return false
}

// otherDiffers reports whether the other record gets another class.
func (c *causeSearch) otherDiffers() bool {
	c.solver.Spend(len(c.testedAxes) * len(c.excluded))
	clear(c.excluded)
	for _, axis := range c.testedAxes {
		c.excluded.Unite(c.of(axis, c.other[axis]))
	}
	return c.live[c.excluded.FirstAbsent()].Class != c.class
}

// addConflict moves the other record towards this one while its class allows,
// and notes the axes that still differ.
func (c *causeSearch) addConflict() {
	differing := c.newConflict()
	for _, axis := range c.testedAxes {
		own, theirs := c.cells[axis], c.other[axis]
		if own == theirs || own == unknownCell {
			continue
		}
		if c.other[axis] = own; !c.otherDiffers() {
			c.other[axis] = theirs
			differing.Add(axis)
		}
	}
}

func (c *causeSearch) newConflict() solver.Set {
	c.room = append(c.room, make(solver.Set, len(c.chosen))...)
	c.conflicts = append(c.conflicts, c.room[len(c.room)-len(c.chosen):])
	return c.conflicts[len(c.conflicts)-1]
}

// pinned returns the records that share this one's cells on the axes.
func (c *causeSearch) pinned(axes []int) solver.Region {
	r := c.space.All.Clone()
	for _, axis := range axes {
		c.space.Axes[axis].Pin(r, c.cells[axis])
	}
	return r
}

// widened returns the record's cells on the axes, with each run of numbers
// grown as far as still forces the class and passes the deciding rule.
func (c *causeSearch) widened(axes []int) solver.Region {
	r := c.pinned(axes)
	for _, axis := range axes {
		a := c.space.Axes[axis]
		allowed := a.All
		if c.decider.On(axis) != nil {
			allowed = c.decider.On(axis).Cells
		}
		for _, step := range []int{-1, 1} {
			for cell := c.cells[axis] + step; a.HoldsNumbers(cell-step) && a.HoldsNumbers(cell); cell += step {
				if !a.All.Has(cell) {
					continue
				}
				trial := r.Clone()
				a.Pin(trial, cell)
				if _, _, result := c.solver.Reach(trial, nil, c.live, solver.OtherThan(c.class)); result != solver.None || !allowed.Has(cell) {
					break
				}
				a.Of(r).Add(cell)
			}
		}
	}
	return r
}
