package formulas

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// A Direction says how a feature moves when one input rises within its range.
type Direction uint8

// The directions. Either also covers turning missing on the way.
const (
	Still  Direction = 0
	Up     Direction = 1
	Down   Direction = 2
	Either           = Up | Down
)

// Reversed is the direction of the feature's negative.
func (d Direction) Reversed() Direction { return d&Up<<1 | d&Down>>1 }

// A motion is a value's bounds and direction.
type motion struct {
	low, high float64
	direction Direction
}

// times is the direction of a product with a factor within m's bounds.
func (m motion) times(d Direction) (product Direction) {
	if m.high > 0 {
		product = d
	}
	if m.low < 0 {
		product |= d.Reversed()
	}
	return product
}

// DirectionOf works out, by interval arithmetic, how a feature moves with an input.
func DirectionOf(features []ruleset.Feature, feature, input int) Direction {
	return move(features, ruleset.Ref(feature), input).direction
}

func move(features []ruleset.Feature, f *ruleset.Formula, input int) motion {
	unbounded := motion{low: math.Inf(-1), high: math.Inf(1)}
	switch {
	case f.Op == ruleset.OpNumber:
		return motion{low: f.Number, high: f.Number}
	case f.Op.OnDates():
		return unbounded
	case f.Op == ruleset.OpFeature:
		return moveFeature(features, f.Feature, input)
	}
	a := move(features, f.Args[0], input)
	switch f.Op {
	case ruleset.OpNegate:
		return motion{-a.high, -a.low, a.direction.Reversed()}
	case ruleset.OpAbs:
		return motion{0, math.Inf(1), a.times(a.direction)}
	}
	b := move(features, f.Args[1], input)
	switch f.Op {
	case ruleset.OpAdd:
		return motion{a.low + b.low, a.high + b.high, a.direction | b.direction}
	case ruleset.OpSubtract:
		return motion{a.low - b.high, a.high - b.low, a.direction | b.direction.Reversed()}
	case ruleset.OpMultiply, ruleset.OpDivide:
		if f.Op == ruleset.OpDivide {
			if b.low <= 0 && 0 <= b.high && b.direction != Still {
				return motion{unbounded.low, unbounded.high, Either}
			}
			b.direction = b.direction.Reversed() // the reciprocal has the same sign
		}
		product := motion{direction: a.times(b.direction) | b.times(a.direction)}
		// Only the bounds' signs matter to a later product.
		signs := a.times(b.times(Up))
		if signs&Up != 0 {
			product.high = unbounded.high
		}
		if signs&Down != 0 {
			product.low = unbounded.low
		}
		return product
	}
	return motion{min(a.low, b.low), max(a.high, b.high), a.direction | b.direction}
}

func moveFeature(features []ruleset.Feature, feature, input int) motion {
	f := &features[feature]
	m := motion{low: math.Inf(-1), high: math.Inf(1)}
	switch {
	case f.Formula != nil:
		m = move(features, f.Formula, input)
		return motion{min(m.low, ruleset.Round(max(m.low, -1), f.Decimals)), max(m.high, ruleset.Round(min(m.high, 1), f.Decimals)), m.direction}
	case f.Derived() && slices.Contains((&ruleset.RuleSet{Features: features}).Inputs(feature), input):
		m.direction = Either
	case feature == input:
		m.direction = Up
	}
	if f.Range != nil {
		m.low, m.high = f.Range.Min, f.Range.Max
	}
	return m
}
