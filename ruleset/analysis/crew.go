package analysis

import (
	"context"
	"sync"

	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// A crew is solvers that share out a work limit, and take questions in turn.
// Their number goes by the rules and not by the machine, and so do the answers.
type crew []*solver.Solver

func newCrew(ctx context.Context, sp *solver.Space, limit int64) crew {
	const rulesEach, most = 250, 8
	c := make(crew, min(1+len(sp.Lists[0].Boxes)/rulesEach, most))
	for i := range c {
		c[i] = sp.Solver(ctx, limit/int64(len(c)))
	}
	return c
}

// each asks the questions from first up to end, side by side.
func (c crew) each(first, end int, ask func(s *solver.Solver, question int)) {
	var all sync.WaitGroup
	for i, s := range c {
		all.Go(func() {
			for question := first + i; question < end; question += len(c) {
				ask(s, question)
			}
		})
	}
	all.Wait()
}

// left returns the work that the crew has not used.
func (c crew) left() int64 {
	var left int64
	for _, s := range c {
		left += max(s.Left, 0)
	}
	return left
}
