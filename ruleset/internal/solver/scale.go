package solver

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/arith"
)

// A Scale says which of a column's numbers a person would type, and how far
// apart two of them are.
type Scale struct {
	usual    ruleset.Range // the declared range, or all finite numbers
	Middle   float64
	width    float64 // a distance of 1
	step     float64 // 0 if none is declared
	decimals int     // how many to use, unless a cell holds no such number
	dates    bool
}

// People type few decimals, however finely a column was measured. They follow
// a threshold further.
const fewDecimals, thresholdDecimals = 3, 6

const (
	hour = 3600
	day  = 24 * hour
)

// A year is a distance of 1 between dates.
var dateScale = Scale{usual: ruleset.Range{Min: arith.Dates.Low, Max: arith.Dates.High}, Middle: arith.RecentDate, width: 365 * day, dates: true}

var finite = ruleset.Range{Min: -math.MaxFloat64, Max: math.MaxFloat64}

// newScale returns the scale of a feature, going by its range, step and tests.
func newScale(f *ruleset.Feature, tests []ruleset.Test) Scale {
	if f.Type == ruleset.Date {
		return dateScale
	}
	s := Scale{usual: finite, step: f.Step}
	seen := ruleset.Range{Min: math.Inf(1), Max: math.Inf(-1)}
	see := func(numbers ...float64) {
		for _, x := range numbers {
			if !math.IsInf(x, 0) {
				seen = ruleset.Range{Min: min(seen.Min, x), Max: max(seen.Max, x)}
				s.decimals = max(s.decimals, min(decimalsOf(x), thresholdDecimals))
			}
		}
	}
	for _, t := range tests {
		see(slices.DeleteFunc(slices.Clone(t.Numbers), f.IsSpecial)...)
		if t.Kind == ruleset.Within {
			see(t.Low.Value, t.High.Value)
		}
	}
	switch {
	case f.Range != nil:
		s = s.AsFineAs(f.Range.Min).AsFineAs(f.Range.Max)
		s.usual, s.Middle, s.width = *f.Range, f.Range.Min/2+f.Range.Max/2, f.Range.Max-f.Range.Min
	case seen.Min > seen.Max: // only a formula uses it, to which 0 is a poor example
		s.Middle, s.width = 100, 100
	default:
		s.Middle, s.width = seen.Min/2+seen.Max/2, max(seen.Max, 0)-min(seen.Min, 0)
	}
	s.width = min(s.width, math.MaxFloat64)
	if s.width == 0 {
		s.width = 1
	}
	return s
}

// Usual returns the declared range, or all finite numbers.
func (s Scale) Usual() arith.Interval { return arith.Interval{Low: s.usual.Min, High: s.usual.Max} }

// unit is the least that a usual value moves by.
func (s Scale) unit() float64 {
	if s.dates {
		return day
	}
	return max(s.step, math.Pow10(-max(s.decimals, min(decimalsOf(s.step), fewDecimals))))
}

// AsFineAs returns the scale with as many decimals as x has, if those are few.
func (s Scale) AsFineAs(x float64) Scale {
	s.decimals = max(s.decimals, min(decimalsOf(x), fewDecimals))
	return s
}

func decimalsOf(x float64) int {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
	return len(fraction)
}

// Distance returns how far apart two numbers are, in widths.
func (s Scale) Distance(x, y float64) float64 {
	const farthest = 1e100 // keeps sums finite
	return min(math.Abs(x/2-y/2)/s.width*2, farthest)
}

// Pick returns the number of a cell that is nearest to from, among the most
// natural that the cell has. It is ordinary if it is in range and on a step.
func (s Scale) Pick(c cells.Run, from float64) (x float64, ordinary bool) {
	low, high := max(c.Least(), s.usual.Min), min(c.Greatest(), s.usual.Max)
	ordinary = low <= high
	if !ordinary {
		low, high = c.Least(), c.Greatest()
	}
	if s.dates {
		return nearestDate(from, low, high), true
	}
	from = max(low, min(from, high))
	if s.step > 0 {
		finest := decimalsOf(s.step)
		for decimals := min(finest, max(s.decimals, fewDecimals)); decimals <= finest; decimals++ {
			if x, ok := nearestMultiple(s.step*math.Pow10(finest-decimals), decimals, from, low, high); ok {
				return x, ordinary
			}
		}
		ordinary = false
	}
	for decimals := s.decimals; decimals <= 22; decimals++ { // 1e22 is the last exact power of ten
		if x, ok := nearestMultiple(math.Pow10(-decimals), decimals, from, low, high); ok {
			return x, ordinary
		}
	}
	return from, ordinary
}

// nearestDate moves a date into [low, high] by whole days, or else whole hours.
func nearestDate(from, low, high float64) float64 {
	end := max(low, min(from, high))
	for _, unit := range []float64{day, hour} {
		if x := from + math.Copysign(math.Ceil(math.Abs(end-from)/unit)*unit, end-from); low <= x && x <= high {
			return x
		}
	}
	return end
}

// nearestMultiple returns the multiple of step in [low, high] that is nearest
// to from, as the float that its decimal form reads as: 0.3, not 3 × 0.1.
func nearestMultiple(step float64, decimals int, from, low, high float64) (best float64, ok bool) {
	power := math.Pow10(decimals)
	units, nearest := math.Round(step*power), math.Round(from/step)
	for _, k := range []float64{nearest, nearest - 1, nearest + 1} {
		x := k*units/power + 0 // adding 0 turns -0 into 0
		if low <= x && x <= high && !math.IsInf(x, 0) && (!ok || math.Abs(x-from) < math.Abs(best-from)) {
			best, ok = x, true
		}
	}
	return best, ok
}
