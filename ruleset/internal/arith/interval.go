package arith

import (
	"math"

	"github.com/neurorule/nrhost/ruleset"
)

// An Interval is the floats from Low to High, both included. It is empty if Low > High.
type Interval struct{ Low, High float64 }

var (
	infinity = math.Inf(1)
	nothing  = Interval{infinity, -infinity}
	anything = Interval{-infinity, infinity}
	finite   = Interval{-math.MaxFloat64, math.MaxFloat64}
	negative = Interval{-infinity, -math.SmallestNonzeroFloat64}
	positive = Interval{math.SmallestNonzeroFloat64, infinity}
)

// Point returns the interval that holds just x.
func Point(x float64) Interval { return Interval{x, x} }

// Empty reports whether the interval holds no number.
func (v Interval) Empty() bool { return v.Low > v.High }

// Has reports whether the interval holds x.
func (v Interval) Has(x float64) bool { return v.Low <= x && x <= v.High }

// Intersect returns the numbers that are in both intervals.
func (v Interval) Intersect(w Interval) Interval {
	return Interval{max(v.Low, w.Low), min(v.High, w.High)}
}

// Nearest returns the number of the interval that is nearest to x.
func (v Interval) Nearest(x float64) float64 { return max(v.Low, min(x, v.High)) }

func (v Interval) hull(w Interval) Interval {
	switch {
	case w.Empty():
		return v
	case v.Empty():
		return w
	}
	return Interval{min(v.Low, w.Low), max(v.High, w.High)}
}

func (v Interval) isPoint() bool   { return v.Low == v.High }
func (v Interval) straddles() bool { return v.Low < 0 && 0 < v.High }

func above(x float64) float64 { return math.Nextafter(x, infinity) }
func below(x float64) float64 { return math.Nextafter(x, -infinity) }

// image bounds the results within v that a step has for finite operands in x
// and y. A float operation never reverses the order of its exact results, so
// the corners need no margin. Overflow counts as an infinite result.
func (t step) image(x, y, v Interval) Interval {
	switch t.op {
	case ruleset.OpAdd:
		return v.Intersect(Interval{x.Low + y.Low, x.High + y.High})
	case ruleset.OpMultiply:
		return v.Intersect(span(x.Low*y.Low, x.Low*y.High, x.High*y.Low, x.High*y.High))
	case ruleset.OpDivide:
		results := nothing
		for _, y := range [...]Interval{y.Intersect(negative), y.Intersect(positive)} {
			if !y.Empty() {
				results = results.hull(v.Intersect(span(x.Low/y.Low, x.Low/y.High, x.High/y.Low, x.High/y.High)))
			}
		}
		return results
	case ruleset.OpNegate:
		return v.Intersect(Interval{-x.High, -x.Low})
	case ruleset.OpAbs:
		return v.Intersect(Interval{max(0, x.Low, -x.High), max(-x.Low, x.High)})
	case ruleset.OpMax:
		return v.Intersect(Interval{max(x.Low, y.Low), max(x.High, y.High)})
	}
	if t.cyclic() && !x.isPoint() {
		return v.Intersect(cycles[t.op])
	}
	return v.Intersect(Interval{t.apply(x.Low, 0), t.apply(x.High, 0)})
}

func span(a, b, c, d float64) Interval { return Interval{min(a, b, c, d), max(a, b, c, d)} }

// shave drops from each end of x the floats for which fits is false. What fits
// an interval must fit any that holds it. It also returns how many calls it made.
func shave(x Interval, fits func(Interval) bool) (Interval, int) {
	calls := 2
	if !fits(Point(x.Low)) {
		out, in := rank(x.Low), rank(x.High)
		for mid := between(out, in); mid != out; mid = between(out, in) {
			calls++
			if fits(Interval{x.Low, unrank(mid)}) {
				in = mid
			} else {
				out = mid
			}
		}
		x.Low = unrank(in)
	}
	if !fits(Point(x.High)) {
		in, out := rank(x.Low), rank(x.High)
		for mid := between(in, out); mid != in; mid = between(in, out) {
			calls++
			if fits(Interval{unrank(mid), x.High}) {
				in = mid
			} else {
				out = mid
			}
		}
		x.High = unrank(in)
	}
	return x, calls
}

// rank numbers the floats in order, with 0 for both zeros.
func rank(x float64) int64 {
	bits := int64(math.Float64bits(x))
	if bits < 0 {
		return math.MinInt64 - bits
	}
	return bits
}

func unrank(r int64) float64 {
	if r < 0 {
		r = math.MinInt64 - r
	}
	return math.Float64frombits(uint64(r))
}

// between returns the mean, rounded down, without overflow.
func between(a, b int64) int64 { return a&b + (a^b)>>1 }
