package analysis

import (
	"slices"

	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// mostFailureWords bounds the memory of a failures.
const mostFailureWords = 1 << 19

// A failures says which rules of a list each cell fails. Its sets hold places in
// the list, and are worked out as they are asked for. It serves one goroutine.
type failures struct {
	boxes  []*solver.Box
	byCell [][]solver.Set // by axis and cell; an unknown value comes first, and fails nothing
	words  int            // held in those

	others []solver.Set // by place: the rules for another class than that one's
}

func newFailures(sp *solver.Space, rules []*solver.Box) *failures {
	f := &failures{boxes: rules}
	otherThan := map[string]solver.Set{}
	for _, a := range sp.Axes {
		f.byCell = append(f.byCell, make([]solver.Set, 1+len(a.Cells)))
	}
	for _, b := range rules {
		if otherThan[b.Class] == nil {
			otherThan[b.Class] = f.where(solver.OtherThan(b.Class))
		}
		f.others = append(f.others, otherThan[b.Class])
	}
	return f
}

func (f *failures) where(holds func(*solver.Box) bool) solver.Set {
	set := solver.NewSet(len(f.boxes))
	for place, b := range f.boxes {
		if holds(b) {
			set.Add(place)
		}
	}
	return set
}

// of returns the rules that a cell fails, which the caller must not change.
func (f *failures) of(axis, cell int) solver.Set {
	if set := f.byCell[axis][cell-unknownCell]; set != nil {
		return set
	}
	return f.workOut(axis, cell)
}

func (f *failures) workOut(axis, cell int) solver.Set {
	if f.words > mostFailureWords {
		for _, sets := range f.byCell {
			clear(sets)
		}
		f.words = 0
	}
	set := f.where(func(b *solver.Box) bool {
		l := b.On(axis)
		return l != nil && cell != unknownCell && !l.Cells.Has(cell)
	})
	f.byCell[axis][cell-unknownCell], f.words = set, f.words+len(set)
	return set
}

// passes reports whether the known cells pass all of a box's tests.
func passes(b *solver.Box, cells []int) bool {
	for i := range b.Literals {
		l := &b.Literals[i]
		if cells[l.Axis] == unknownCell || !l.Cells.Has(cells[l.Axis]) {
			return false
		}
	}
	return true
}

// firstMatch returns the first rule that the known cells pass. The last is the default.
func firstMatch(rules []*solver.Box, cells []int) *solver.Box {
	return rules[slices.IndexFunc(rules, func(b *solver.Box) bool { return passes(b, cells) })]
}
