// Package arith finds values of variables that put formulas in given ranges,
// or proves that there are none. It reasons about the float64 steps that the
// engines take, so a proof covers rounding, zero divisors and overflow too.
//
// The method is branch and prune: intervals are narrowed through each step, a
// linear relaxation catches what they miss, and what is left is split.
package arith

import (
	"math"

	"github.com/neurorule/nrhost/ruleset"
)

// A Node is a variable, or one step of a formula. Its operands come before it.
type Node int32

const noNode Node = -1

// The steps that a formula has no operator for. Subtraction, min and days are
// written in terms of others, with the same result in floats.
const (
	opRound     = ruleset.OpDays + 1 + iota // to step.number places
	opDayNumber                             // the days since 1970
)

type step struct {
	op     ruleset.Op // OpFeature for a variable
	a, b   Node
	number float64
}

// A System holds formulas, in which equal steps are one node. Once it is built
// it is safe to share.
type System struct {
	steps  []step
	whole  []bool // by node: it takes only whole numbers, small enough to add exactly
	byStep map[step]Node

	gaps  map[Node]Node // for each max(a, b), the node a - b
	twins []twin        // see Order
}

// NewSystem returns a system with no nodes.
func NewSystem() *System { return &System{byStep: map[step]Node{}, gaps: map[Node]Node{}} }

// Len returns the number of nodes.
func (s *System) Len() int { return len(s.steps) }

// Variable adds a variable. A date is a whole one, in seconds.
func (s *System) Variable(whole bool) Node {
	n := s.add(step{ruleset.OpFeature, noNode, noNode, float64(s.Len())})
	s.whole[n] = whole
	return n
}

// Except returns a node that equals x, but is missing where x is the code.
func (s *System) Except(x Node, code float64) Node {
	return s.binary(ruleset.OpAdd, x, s.binary(ruleset.OpDivide, s.constant(0), s.binary(ruleset.OpAdd, x, s.constant(-code))))
}

// Formula adds a formula feature, given the node of each feature that it names.
func (s *System) Formula(f *ruleset.Feature, operand func(feature int) Node) Node {
	n := s.lower(f.Formula, operand)
	if s.whole[n] {
		return n
	}
	return s.add(step{opRound, n, noNode, float64(f.Decimals)})
}

func (s *System) lower(f *ruleset.Formula, operand func(int) Node) Node {
	switch f.Op {
	case ruleset.OpNumber:
		return s.constant(f.Number)
	case ruleset.OpFeature:
		return operand(f.Feature)
	}
	a := s.lower(f.Args[0], operand)
	if len(f.Args) == 1 {
		return s.unary(f.Op, a)
	}
	b := s.lower(f.Args[1], operand)
	switch { // intervals would take the two for independent
	case a == b && (f.Op == ruleset.OpSubtract || f.Op == ruleset.OpDays):
		return s.binary(ruleset.OpMultiply, a, s.constant(0))
	case a == b && f.Op == ruleset.OpDivide:
		return s.binary(ruleset.OpAdd, s.constant(1), s.binary(ruleset.OpDivide, s.constant(0), a))
	}
	switch f.Op {
	case ruleset.OpSubtract:
		return s.binary(ruleset.OpAdd, a, s.negated(b))
	case ruleset.OpMin:
		return s.negated(s.binary(ruleset.OpMax, s.negated(a), s.negated(b)))
	case ruleset.OpDays:
		return s.binary(ruleset.OpAdd, s.unary(opDayNumber, b), s.negated(s.unary(opDayNumber, a)))
	}
	return s.binary(f.Op, a, b)
}

func (s *System) constant(x float64) Node { return s.add(step{ruleset.OpNumber, noNode, noNode, x}) }
func (s *System) negated(a Node) Node     { return s.unary(ruleset.OpNegate, a) }

func (s *System) unary(op ruleset.Op, a Node) Node {
	n := s.add(step{op, a, noNode, 0})
	s.whole[n] = s.whole[a]
	return n
}

func (s *System) binary(op ruleset.Op, a, b Node) Node {
	gap := noNode
	t := step{op, a, b, 0}.ordered()
	if op == ruleset.OpMax {
		gap = s.binary(ruleset.OpAdd, t.a, s.negated(t.b))
	}
	n := s.add(t)
	s.whole[n] = s.whole[a] && s.whole[b] && (op == ruleset.OpAdd || op == ruleset.OpMax)
	if gap != noNode {
		s.gaps[n] = gap
	}
	return n
}

// ordered makes a + b and b + a the same step.
func (t step) ordered() step {
	if t.op != ruleset.OpDivide && t.b != noNode && t.a > t.b {
		t.a, t.b = t.b, t.a
	}
	return t
}

func (s *System) add(t step) Node {
	n, ok := s.byStep[t]
	if !ok {
		n = Node(len(s.steps))
		s.steps, s.whole, s.byStep[t] = append(s.steps, t), append(s.whole, false), n
	}
	return n
}

func (t step) operands() []Node {
	switch {
	case t.a == noNode:
		return nil
	case t.b == noNode:
		return []Node{t.a}
	}
	return []Node{t.a, t.b}
}

// apply works the step. NaN is missing.
func (t step) apply(a, b float64) float64 {
	switch t.op {
	case ruleset.OpNumber:
		return t.number
	case opRound:
		return ruleset.Round(a, int(t.number))
	case opDayNumber:
		return math.Floor(a / secondsPerDay)
	}
	return t.op.Apply(a, b)
}

// Evaluate fills in the value of each step, by node, from those of the variables.
func (s *System) Evaluate(values []float64) {
	for n, t := range s.steps {
		var a, b float64
		if t.a != noNode {
			a = values[t.a]
		}
		if t.b != noNode {
			b = values[t.b]
		}
		if t.op != ruleset.OpFeature {
			values[n] = t.apply(a, b)
		}
	}
}
