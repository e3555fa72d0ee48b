package eval

import (
	"math/bits"

	"github.com/neurorule/nrhost/internal/cells"
)

// stageRules is the number of rules in a stage. A long list is cut into
// stages so that the index grows with the file, not with rules times cells.
const stageRules = 256

// A mask has a bit for each rule of a stage. It is a struct because the
// compiler keeps those in registers, and arrays in memory.
type mask struct{ w0, w1, w2, w3 uint64 }

var everyRule = mask{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

func (m mask) and(o mask) mask { return mask{m.w0 & o.w0, m.w1 & o.w1, m.w2 & o.w2, m.w3 & o.w3} }

func (m *mask) flip(rule int) {
	*[...]*uint64{&m.w0, &m.w1, &m.w2, &m.w3}[rule/64] ^= 1 << (rule % 64)
}

// first returns the lowest rule in the mask, or stageRules for none.
func (m mask) first() int {
	switch {
	case m.w0 != 0:
		return bits.TrailingZeros64(m.w0)
	case m.w1 != 0:
		return 64 + bits.TrailingZeros64(m.w1)
	case m.w2 != 0:
		return 128 + bits.TrailingZeros64(m.w2)
	}
	return 192 + bits.TrailingZeros64(m.w3)
}

// A stage has a sieve for each feature that its rules test. The default is
// the last stage's last rule, and passes every sieve.
type stage []sieve

// A sieve says which of a stage's rules each cell of one axis passes.
type sieve struct {
	axis  int
	masks []mask

	// With starts nil there is a mask for each cell. Otherwise there is one
	// for each run of cells, and starts[i] begins the run of masks[i+1].
	starts []cell
}

// passing returns the rules that a record's cells pass, one cell for each axis.
func (s stage) passing(record []cell) mask {
	passing := everyRule
	for i := range s {
		sieve := &s[i]
		at := int(record[sieve.axis])
		if sieve.starts != nil {
			at = cells.CountUpTo(sieve.starts, cell(at))
		}
		passing = passing.and(sieve.masks[at])
	}
	return passing
}

// match returns the position of the first rule that a record's cells pass.
func (e *Engine) match(record []cell) int {
	for s := 0; ; s++ {
		if rule := e.stages[s].passing(record).first(); rule < stageRules {
			return s*stageRules + rule
		}
	}
}
