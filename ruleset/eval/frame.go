package eval

import (
	"math"
	"sync"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/ruleset"
)

// A frame is one record as the engine works on it.
type frame struct {
	cells   []cell    // by axis
	numbers []float64 // by register; NaN is missing
}

// setNumber sets a Number or a Date.
func (f *frame) setNumber(a *axis, x float64) {
	c := cells.CountUpTo(a.edges, x)
	if c < len(a.coded) && a.coded[c] {
		c, x = int(missingCell), math.NaN()
	}
	f.cells[a.position], f.numbers[a.register] = cell(c), x
}

func (f *frame) set(a *axis, v ruleset.Value) {
	switch {
	case !v.Present:
		f.cells[a.position], f.numbers[a.register] = missingCell, math.NaN()
	case a.edges != nil:
		f.setNumber(a, v.Number)
	default:
		f.cells[a.position] = a.textCell(v.Text)
	}
}

// A stackFrame is room for a frame on the stack. Rules that need more borrow a
// frame from a pool.
type stackFrame struct {
	cells   [32]cell
	numbers [12]float64
}

func (s *stackFrame) frame() *frame { return &frame{s.cells[:], s.numbers[:]} }

// newFramePool returns nil if a stackFrame is enough.
func newFramePool(axes, registers int) *sync.Pool {
	if axes <= len(stackFrame{}.cells) && registers <= len(stackFrame{}.numbers) {
		return nil
	}
	return &sync.Pool{New: func() any { return &frame{make([]cell, axes), make([]float64, registers)} }}
}

// borrow returns a frame to work in, and what to give back.
func (e *Engine) borrow(local *frame) (f, loan *frame) {
	if e.wideFrames == nil {
		return local, nil
	}
	loan = e.wideFrames.Get().(*frame)
	return loan, loan
}

func (e *Engine) giveBack(loan *frame) {
	if loan != nil {
		e.wideFrames.Put(loan)
	}
}

// decide sets d to the answer for a frame that has its inputs. Returning a
// struct of that size through each caller would cost as much as finding it.
func (e *Engine) decide(f *frame, d *Decision) {
	if e.derivations != nil {
		e.derive(f)
	}
	*d = e.decisions[e.match(f.cells)]
	if e.scoreRegister > 0 && !math.IsNaN(e.score(f)) {
		d.score, d.scored = e.score(f), true
	}
	for _, i := range e.listed {
		if f.cells[i] == otherCell {
			d.Unseen = e.axes[i].column
			break
		}
	}
}
