package solver

import "context"

// What a look at a box, and at one literal, costs. A step is a few nanoseconds.
const stepsPerBox, stepsPerLiteral = 8, 6

// Work is what is left of a limit. A cancelled context uses it up.
type Work struct {
	ctx  context.Context
	Left int64
}

// NewWork returns a limit of so many steps.
func NewWork(ctx context.Context, limit int64) Work { return Work{ctx, limit} }

// Spend takes steps from the limit, and reports whether it had them.
func (w *Work) Spend(steps int) bool {
	const pollEvery = 1 << 20
	before := w.Left
	w.Left -= int64(steps)
	if before/pollEvery != w.Left/pollEvery && w.ctx.Err() != nil {
		w.Left = -1
	}
	return w.Left >= 0
}

// Spent reports whether the limit is used up.
func (w *Work) Spent() bool { return w.Left < 0 }

// An Answer says whether a search found a record.
type Answer uint8

// The answers.
const (
	Undecided Answer = iota // the work limit came first
	None                    // proved: there is no such record
	Found
)
