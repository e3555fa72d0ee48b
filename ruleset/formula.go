package ruleset

import (
	"math"
	"slices"
)

// A Formula is a tree of arithmetic on features. It must not be changed once
// made, since copies of a rule set share it.
type Formula struct {
	Op      Op
	Args    []*Formula
	Feature int     // for OpFeature, an index into RuleSet.Features
	Number  float64 // for OpNumber
}

// An Op is the operation at one node of a [Formula].
type Op uint8

// The operations. Those from OpYear on take only OpFeature nodes of dates.
const (
	OpNumber Op = iota
	OpFeature
	OpAdd
	OpSubtract
	OpMultiply
	OpDivide
	OpMin
	OpMax
	OpNegate
	OpAbs
	OpYear
	OpMonth
	OpDay
	OpWeekday // Monday is 1
	OpHour
	OpDays // calendar days from the first date to the second
)

// An operation says how an Op is written.
type operation struct {
	name       string
	args       int
	precedence int    // of an operator; 0 for a function
	words      string // with a %s for each argument
}

var operations = [...]operation{
	OpNumber:   {name: "number"},
	OpFeature:  {name: "feature"},
	OpAdd:      {"+", 2, 1, "%s plus %s"},
	OpSubtract: {"-", 2, 1, "%s minus %s"},
	OpMultiply: {"*", 2, 2, "%s times %s"},
	OpDivide:   {"/", 2, 2, "%s divided by %s"},
	OpMin:      {"min", 2, 0, "the lesser of %s and %s"},
	OpMax:      {"max", 2, 0, "the greater of %s and %s"},
	OpNegate:   {"-", 1, 3, "minus %s"},
	OpAbs:      {"abs", 1, 0, "the absolute value of %s"},
	OpYear:     {"year", 1, 0, "the year of %s"},
	OpMonth:    {"month", 1, 0, "the month of %s"},
	OpDay:      {"day", 1, 0, "the day of the month of %s"},
	OpWeekday:  {"weekday", 1, 0, "the weekday of %s (Monday is 1)"},
	OpHour:     {"hour", 1, 0, "the hour of %s"},
	OpDays:     {"days", 2, 0, "the number of days from %s to %s"},
}

// String returns the operator or the function's name, as a formula has it.
func (op Op) String() string { return operations[op].name }

// OnDates reports whether the operation's arguments are dates.
func (op Op) OnDates() bool { return op >= OpYear }

// Constant returns the formula for a fixed number.
func Constant(x float64) *Formula { return &Formula{Op: OpNumber, Number: x} }

// Ref returns the formula for a feature's value.
func Ref(feature int) *Formula { return &Formula{Op: OpFeature, Feature: feature} }

// Call returns the formula that applies an operation to others.
func Call(op Op, args ...*Formula) *Formula { return &Formula{Op: op, Args: args} }

// Features returns the features that the formula names, in ascending order.
func (f *Formula) Features() []int {
	var features []int
	f.walk(func(node *Formula) {
		if node.Op == OpFeature {
			features = append(features, node.Feature)
		}
	})
	return sortedSet(features)
}

func (f *Formula) walk(visit func(*Formula)) {
	visit(f)
	for _, arg := range f.Args {
		arg.walk(visit)
	}
}

func (f *Formula) renumbered(to func(int) int) *Formula {
	if f.Op == OpFeature {
		return Ref(to(f.Feature))
	}
	copied := &Formula{Op: f.Op, Number: f.Number}
	for _, arg := range f.Args {
		copied.Args = append(copied.Args, arg.renumbered(to))
	}
	return copied
}

func sortedSet(indexes []int) []int {
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// Value returns the formula's value before rounding, or NaN if it is missing.
func (f *Formula) Value(record Record) float64 {
	switch {
	case f.Op == OpNumber:
		return f.Number
	case f.Op == OpFeature && record[f.Feature].Present:
		return record[f.Feature].Number
	case f.Op == OpFeature:
		return math.NaN()
	case len(f.Args) == 1:
		return f.Op.Apply(f.Args[0].Value(record), 0)
	}
	return f.Op.Apply(f.Args[0].Value(record), f.Args[1].Value(record))
}

// Apply works one step of a formula; b is 0 for an operation on one value. NaN
// stands for missing, and is the answer unless both operands and the result
// are finite.
func (op Op) Apply(a, b float64) float64 {
	var x float64
	switch op {
	case OpAdd:
		x = a + b
	case OpSubtract:
		x = a - b
	case OpMultiply:
		x = float64(a * b) // the conversion forbids a fused multiply and add
	case OpDivide:
		x = a / b
	case OpMin:
		x = min(a, b)
	case OpMax:
		x = max(a, b)
	case OpNegate:
		x = -a
	case OpAbs:
		x = math.Abs(a)
	default:
		x = op.applyToDates(a, b)
	}
	if a*0+b*0+x*0 != 0 { // only a finite number times 0 is 0
		return math.NaN()
	}
	return x
}

// The places to which a formula's value is rounded.
const (
	DefaultDecimals = 6
	MaxDecimals     = 15
)

var powersOfTen = [MaxDecimals + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Round returns floor(x·10^decimals + 0.5) / 10^decimals. It returns x where
// that is too large to have such places, and NaN where x is not finite.
func Round(x float64, decimals int) float64 {
	scale := powersOfTen[decimals]
	scaled := float64(x * scale)
	if math.Abs(scaled) < 1<<52 {
		return math.Floor(scaled+0.5) / scale
	}
	return x + x*0
}
