package solver

import (
	"math"
	"slices"
)

// Escape finds a part of r that is wholly outside the boxes, and has a record.
// It is the search of Davis, Putnam, Logemann and Loveland, with each box a
// clause over cells, and with formulas and points checked on the way. It uses r
// up; a nil r is empty.
func (s *Solver) Escape(r Region, avoid []*Box) (Region, Answer) {
	if r == nil {
		return nil, None
	}
	if !s.Spend(len(r) + len(s.Axes)) {
		return nil, Undecided
	}
	if !s.load(r, avoid) || !s.settle(s.clauses.branches[0]) {
		return nil, None
	}
	if part := s.guess(); part != nil {
		return part.Clone(), Found
	}
	part, result := s.search(0)
	return part.Clone(), result
}

// longList is the number of boxes from which guessing pays.
const longList = 64

// guess fixes one axis after another, to whichever of its first and last cells
// lie in the fewest clauses, and never backs up. In a long list that finds most
// regions at a small part of the cost of choosing splits.
func (s *Solver) guess() Region {
	c := &s.clauses
	if c.branches[0].live < longList || len(s.links)+len(s.sums) > 0 {
		return nil
	}
	b := s.copyBranch(0)
	for _, axis := range c.axes {
		a, list := s.Axes[axis], c.occurrences[axis][:b.active[axis]]
		cells := a.Of(b.region)
		candidates := [3]int{cells.First(), cells.First(), cells.last()}
		if cells.Has(FirstNumber) {
			candidates[1] = FirstNumber
		}
		var loads [3]int
		for i := range list {
			weight := b.weight(&list[i])
			for k, cell := range candidates {
				loads[k] += weight * int(list[i].cells[cell/64]>>(cell%64)&1)
			}
		}
		s.Spend(2 * stepsPerLiteral * len(list))
		a.Pin(b.region, candidates[slices.Index(loads[:], slices.Min(loads[:]))])
		c.changed = append(c.changed[:0], axis)
		if !s.propagateUnits(b) {
			c.changed = c.changed[:0]
			return nil
		}
		if b.live == 0 {
			break
		}
	}
	return b.region
}

// search answers for the branch at a depth, which it uses up.
func (s *Solver) search(depth int) (Region, Answer) {
	b := s.clauses.branches[depth]
	failure := None // until some part is left undecided
	for s.Spend(len(b.region) + len(s.Axes)) {
		if !s.settle(b) || s.realise(b.region, false) == None {
			return nil, failure
		}
		l, inside := s.choose(b)
		if l == nil && b.live > 0 {
			continue
		}
		if l == nil {
			l, inside = s.chooseItem(b.region)
		}
		var part Region
		var result Answer
		if l == nil {
			part, result = b.region, s.realise(b.region, true)
		} else {
			s.fork(depth, l, inside)
			part, result = s.search(depth + 1)
		}
		switch result {
		case Found:
			return part, Found
		case Undecided:
			failure = Undecided
		case None:
		}
		if l == nil {
			return nil, failure
		}
		s.clauses.changed = append(s.clauses.changed[:0], l.Axis)
	}
	return nil, Undecided
}

// settle propagates the clauses and the sums until neither narrows the branch,
// and reports whether any of it is left.
func (s *Solver) settle(b *branch) bool {
	for s.propagateUnits(b) {
		narrowed, empty := s.boundSums(b.region)
		if empty || !narrowed {
			return !empty
		}
		s.clauses.changed = append(s.clauses.changed, s.clauses.axes...)
	}
	return false
}

// weights says how much a clause with so many open literals bears on a choice.
var weights = [...]int{0, 0, 1 << 15, 1 << 12, 1 << 9, 1 << 6, 1 << 4, 1 << 2, 1}

func (b *branch) weight(o *occurrence) int {
	return weights[min(int(b.open[o.clause]), len(weights)-1)]
}

// choose returns the literal to split on, and whether to try its inside first:
// one on the axis that weighs most in short clauses. But where an axis that no
// feature is derived from has cells that escape all of its clauses, as a missing
// value often does, no split is needed: choose narrows to them and returns nil.
func (s *Solver) choose(b *branch) (*Literal, bool) {
	c := &s.clauses
	best, most := -1, 0
	for _, axis := range c.axes {
		if b.live == 0 {
			return nil, false
		}
		a, list := s.Axes[axis], c.occurrences[axis][:b.active[axis]]
		weight := 0
		for i := range list {
			weight += b.weight(&list[i])
		}
		s.Spend(10 + 2*len(list))
		if weight > 0 && (!a.coupled || s.Independent) && s.dodge(b, a.Of(b.region), list) {
			best, most = -1, math.MaxInt
		} else if weight > most {
			best, most = axis, weight
		}
	}
	if best < 0 {
		return nil, false
	}
	return s.cut(b, best)
}

// dodge narrows an axis to the cells that are in none of its open literals, if there are any.
func (s *Solver) dodge(b *branch, cells Set, list []occurrence) bool {
	s.clauses.spare = append(s.clauses.spare[:0], cells...)
	spare := s.clauses.spare
	for _, o := range list {
		if b.open[o.clause] > 0 {
			spare.Subtract(o.cells)
			if spare.Empty() {
				return false
			}
		}
	}
	copy(cells, spare)
	for _, o := range list {
		if b.open[o.clause] > 0 {
			b.close(o.clause)
		}
	}
	return true
}

// maxCandidates is how many of an axis's literals are weighed against each other.
const maxCandidates = 16

// cut returns, among an axis's literals in the shortest clauses, the one that
// shortens most on both of its sides, and whether its inside shortens less.
func (s *Solver) cut(b *branch, axis int) (best *Literal, inside bool) {
	list, cells := s.clauses.occurrences[axis][:b.active[axis]], s.Axes[axis].Of(b.region)
	heaviest, kept := 0, 0
	for i := range list {
		heaviest = max(heaviest, b.weight(&list[i]))
	}
	for i := range list {
		if b.weight(&list[i]) >= heaviest {
			list[i], list[kept] = list[kept], list[i]
			kept++
		}
	}
	list = list[:kept]
	most := -1
	for i := range min(len(list), maxCandidates) {
		in, out := 1, 1 // by the literals that become true on each side
		for k := range list {
			var leftIn, leftOut uint64
			for w, word := range list[k].cells {
				left := cells[w] &^ word
				leftIn |= left & list[i].cells[w]
				leftOut |= left &^ list[i].cells[w]
			}
			if leftIn == 0 {
				in += 2
			}
			if leftOut == 0 {
				out += 2
			}
		}
		s.Spend(stepsPerLiteral * len(list))
		if score := in * out; score > most {
			best, inside, most = s.clauses.boxes[list[i].clause].On(axis), in < out, score
		}
	}
	return best, inside
}
