package eval

import (
	"math"
	"math/bits"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// A derivation works out one derived feature, by steps or by tallies.
type derivation struct {
	axis *axis

	steps    []step
	result   int32 // the register that holds a formula's value before rounding
	decimals int

	tallies []tally // nil for a formula
	base    int
}

// A step is one operation of a formula, from registers to a register.
type step struct {
	op       ruleset.Op
	a, b, to int32 // a or b is noRegister for the constant
	constant float64
}

const noRegister = -1

// A tally sums the points of one stage of items. Their points are split into
// binary digits, so a sum is a few counts of bits, and needs no branch.
type tally struct {
	stage stage
	terms []term
}

// A term adds its points once for each of its items that passes.
type term struct {
	word   int // of the mask
	items  uint64
	points int
}

// compileDerived gives a register to each number that a formula or the score
// reads, and compiles the derived features in order.
func (e *Engine) compileDerived(prober *prober) error {
	e.registers = 1 // the first takes the numbers that nothing reads
	if score := e.rules.ScoreFeature(); score >= 0 {
		e.scoreRegister = e.registerOf(score)
	}
	for i := len(e.inputs); i < len(e.axes); i++ {
		if f := &e.rules.Features[e.axes[i].feature]; f.Formula != nil {
			for _, operand := range f.Operands() {
				e.registerOf(operand)
			}
		}
	}
	spare := e.registers
	for i := len(e.inputs); i < len(e.axes); i++ {
		f := &e.rules.Features[e.axes[i].feature]
		d := derivation{axis: &e.axes[i], decimals: f.Decimals, base: f.Base}
		if f.Formula != nil {
			d.result, _ = e.compileFormula(&d, f.Formula, spare)
		} else if err := e.compilePoints(&d, f.Points, prober); err != nil {
			return err
		}
		e.derivations = append(e.derivations, d)
	}
	return nil
}

func (e *Engine) registerOf(feature int) int32 {
	a := e.axisOf[feature]
	if a.register == 0 {
		a.register = e.registers
		e.registers++
	}
	return a.register
}

// compileFormula appends the steps of a formula, which may overwrite the
// registers from spare on. It returns the register of the value, or
// noRegister and the value itself.
func (e *Engine) compileFormula(d *derivation, f *ruleset.Formula, spare int32) (int32, float64) {
	switch f.Op {
	case ruleset.OpNumber:
		return noRegister, f.Number
	case ruleset.OpFeature:
		return e.axisOf[f.Feature].register, 0
	}
	s := step{op: f.Op, b: noRegister, to: spare}
	var first, second float64
	s.a, first = e.compileFormula(d, f.Args[0], spare)
	if len(f.Args) == 2 {
		s.b, second = e.compileFormula(d, f.Args[1], spare+1)
	}
	switch {
	case s.a == noRegister && s.b == noRegister:
		return noRegister, f.Op.Apply(first, second)
	case s.a == noRegister:
		s.constant = first
	default:
		s.constant = second
	}
	d.steps = append(d.steps, s)
	e.registers = max(e.registers, spare+1)
	return spare, 0
}

func (e *Engine) compilePoints(d *derivation, items []ruleset.Item, prober *prober) error {
	whens := make([][]ruleset.Test, len(items))
	for i := range items {
		whens[i] = items[i].When
	}
	stages, err := e.fillStages(whens, prober)
	for _, stage := range stages {
		d.tallies = append(d.tallies, tally{stage: stage})
	}
	for from := 0; from < len(items) && err == nil; from += 64 {
		t := &d.tallies[from/stageRules]
		t.terms = append(t.terms, binaryTerms(from%stageRules/64, items[from:min(from+64, len(items))])...)
	}
	return err
}

// binaryTerms gives each item the least points among them, and the rest of its
// own by binary digits.
func binaryTerms(word int, items []ruleset.Item) []term {
	least := slices.MinFunc(items, func(a, b ruleset.Item) int { return a.Add - b.Add }).Add
	terms := []term{{word, 1<<len(items) - 1, least}}
	for digit := range 31 {
		t := term{word: word, points: 1 << digit}
		for i, item := range items {
			t.items |= uint64((item.Add-least)>>digit&1) << i
		}
		if t.items != 0 {
			terms = append(terms, t)
		}
	}
	return terms
}

// derive fills in the derived features of a frame that has its inputs.
func (e *Engine) derive(f *frame) {
	for i := range e.derivations {
		d := &e.derivations[i]
		if d.tallies != nil {
			f.setNumber(d.axis, float64(d.points(f.cells)))
			continue
		}
		for j := range d.steps {
			s := &d.steps[j]
			a, b := s.constant, s.constant
			if s.a != noRegister {
				a = f.numbers[s.a]
			}
			if s.b != noRegister {
				b = f.numbers[s.b]
			}
			f.numbers[s.to] = s.op.Apply(a, b)
		}
		f.setNumber(d.axis, ruleset.Round(f.numbers[d.result], d.decimals))
	}
}

func (d *derivation) points(cells []cell) int {
	sum := d.base
	for i := range d.tallies {
		passing := d.tallies[i].stage.passing(cells)
		words := [...]uint64{passing.w0, passing.w1, passing.w2, passing.w3}
		for _, t := range d.tallies[i].terms {
			sum += t.points * bits.OnesCount64(words[t.word&3]&t.items)
		}
	}
	return sum
}

// score returns the target's score in a derived frame, or NaN.
func (e *Engine) score(f *frame) float64 {
	if e.scoreRegister == 0 {
		return math.NaN()
	}
	return f.numbers[e.scoreRegister]
}
