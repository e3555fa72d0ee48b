package solver

import (
	"context"
	"slices"

	"github.com/neurorule/nrhost/ruleset/internal/arith"
)

// A Solver searches a space. It serves one goroutine.
type Solver struct {
	*Space
	Work
	stack []*Box // the boxes still in play, at each level of the search

	// Independent takes each derived feature for an input. That is quick, and
	// what it proves still holds, but a region that it finds may have no record.
	Independent bool

	domains [][]arith.Interval // by axis; see Limit
	solved  map[string]solution
	latest  []float64 // by node, the last solution of each variable
	gains   [2][]int  // scratch for sums

	clauses clauses // scratch for Escape
}

// Solver returns a solver for the space, with a work limit.
func (sp *Space) Solver(ctx context.Context, limit int64) *Solver {
	return &Solver{Space: sp, Work: Work{ctx, limit}, solved: map[string]solution{}}
}

// Aside runs a search on an allowance of its own, and returns what it spent.
func (s *Solver) Aside(steps int64, search func()) int64 {
	left := s.Left
	s.Left = steps
	search()
	steps, s.Left = steps-s.Left, left
	return steps
}

// narrow takes from r, in place, the cells that no record outside the boxes
// can have (unit propagation). It pushes the boxes that r still meets on the
// stack and returns them, or reports that one of them covers r.
func (s *Solver) narrow(r Region, avoid []*Box) (live []*Box, covered bool) {
	start := len(s.stack)
	for again := true; again; avoid = s.stack[start:] {
		again, s.stack = false, s.stack[:start]
		for i, b := range avoid {
			switch meets, open, last := r.Against(b); {
			case !meets:
			case open == 0:
				s.Spend(stepsPerBox * i)
				return nil, true
			case open == 1:
				r.under(last).Subtract(last.Cells)
				again = true
			default:
				s.stack = append(s.stack, b)
			}
		}
		s.Spend(stepsPerBox * len(avoid))
	}
	return slices.Clip(avoid), false
}

// Simplify narrows r in place by the boxes, and returns those that still cut into it.
func (s *Solver) Simplify(r Region, avoid []*Box) []*Box {
	defer s.popTo(len(s.stack))
	live, _ := s.narrow(r, avoid)
	return slices.Clone(live)
}

func (s *Solver) popTo(height int) { s.stack = s.stack[:height] }

// propagate is narrow, with the bounds of the sums of points too.
func (s *Solver) propagate(r Region, avoid []*Box) (live []*Box, covered bool) {
	height := len(s.stack)
	for narrowed := true; narrowed; {
		s.popTo(height) // after the first round, narrow sifts the boxes where they lie
		if avoid, covered = s.narrow(r, avoid); covered {
			return nil, true
		}
		if narrowed, covered = s.boundSums(r); covered {
			return nil, true
		}
	}
	return avoid, false
}
