package solver

import (
	"math/bits"
	"slices"
)

// A visit is told of a rule that decides some records, and given a region of
// them. It returns whether the walk should go on.
type visit func(decider *Box, records Region) bool

// walk takes the records of r that are outside avoid down a list of rules, and
// visits each wanted rule that is the first to match one of them. It returns
// how many rules it took to decide them all, and false if the limit came first.
// With anyOne, the first that it visits need not be the earliest.
// It uses r up; a nil r is empty.
func (s *Solver) walk(r Region, avoid, rules []*Box, wanted func(*Box) bool, each visit, anyOne bool) (taken int, decided bool) {
	if r == nil {
		return 0, true
	}
	if !s.Spend(len(r)) {
		return 0, false
	}
	height := len(s.stack)
	defer s.popTo(height)
	avoid, covered := s.narrow(r, avoid)
	misses := uint(0)
	decided = true
	for ; !covered && taken < len(rules); taken++ {
		if !s.Spend(stepsPerBox) {
			return taken, false
		}
		b := rules[taken]
		meets, open, _ := r.Against(b)
		if !meets {
			continue
		}
		if wanted(b) {
			switch records, result := s.Escape(r.Within(b), avoid); {
			case result == Undecided:
				decided = false
			case result == Found && !each(b, records):
				return taken + 1, true
			case result == None:
				// Perhaps nothing is left at all, which is better proved once than for each rule.
				misses++
				if bits.OnesCount(misses) == 1 {
					some, rest := s.Escape(r.Clone(), avoid)
					covered = rest == None
					if rest == Found && anyOne {
						if decider, records, _ := s.Reach(some, nil, rules[taken+1:], wanted); decider != nil && !each(decider, records) {
							return taken + 1, true
						}
					}
				}
			}
		}
		avoid = append(avoid, b)
		if open <= 1 && !covered {
			s.popTo(height)
			avoid, covered = s.narrow(r, avoid)
		}
	}
	return taken, decided
}

// Reach finds records of r outside avoid that a wanted rule of the list decides.
func (s *Solver) Reach(r Region, avoid, rules []*Box, wanted func(*Box) bool) (decider *Box, records Region, result Answer) {
	_, decided := s.walk(r, avoid, rules, wanted, func(b *Box, part Region) bool {
		decider, records = b, part
		return false
	}, len(avoid) >= longList)
	switch {
	case decider != nil:
		return decider, records, Found
	case decided:
		return nil, nil, None
	}
	return nil, nil, Undecided
}

// OtherThan returns a test for a rule of any other class.
func OtherThan(class string) func(*Box) bool {
	return func(b *Box) bool { return b.Class != class }
}

// Disagree reports whether two rules decide different classes.
func Disagree(left, right *Box) bool { return left.Class != right.Class }

// Cross visits each pair of rules, one from each list, that is wanted and that
// decides some record of r. No pair of one class may be wanted.
// It returns false if the limit came first.
func (s *Solver) Cross(r Region, left, right []*Box, wanted func(left, right *Box) bool, each func(left, right *Box, records Region) bool) bool {
	// Most pairs are ruled out without a search: the left list has plainly
	// used up the right rule's records before it gets to the left rule.
	usedUpBy := slices.Repeat([]int{-1}, right[len(right)-1].Position+1)
	lasts := func(b *Box, until int) bool {
		if usedUpBy[b.Position] < 0 {
			earlier := right[:slices.Index(right, b)]
			taken, decided := s.walk(r.Within(b), earlier, left, func(*Box) bool { return false }, nil, false)
			usedUpBy[b.Position] = taken
			if !decided {
				usedUpBy[b.Position] = len(left)
			}
		}
		return until < usedUpBy[b.Position]
	}
	shared := 0 // rules that both lists start with cannot tell them apart
	for shared < min(len(left), len(right)) && left[shared].Key() == right[shared].Key() {
		shared++
	}
	more, complete := true, true
	for i := shared; more && i < len(left); i++ {
		partner := func(b *Box) bool { return wanted(left[i], b) && lasts(b, i) }
		_, decided := s.walk(r.Within(left[i]), left[:i], right[shared:], partner, func(b *Box, records Region) bool {
			more = each(left[i], b, records)
			return more
		}, false)
		complete = complete && decided
		more = more && !s.Spent()
	}
	return complete && !s.Spent()
}
