package refine

import (
	"math"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

const (
	minusInfinity = math.MinInt / 4
	noAnchor      = -1
)

// A scan finds the best test on one column, given the gain in each bin.
type scan struct {
	column *column
	gains  []int32
	class  int // of the rule
	price  int
	room   int // the most conditions that the test may have
	anchor int // a bin that must pass, or noAnchor

	value int // of the best test so far: its gain less its price
	bins  encode.BinSet
}

// run looks for a test whose value is over floor, and reports whether it found one.
func (s *scan) run(floor int) bool {
	s.value = floor
	if s.room < 1 {
		return false
	}
	missing := s.column.Missing()
	if s.anchor == noAnchor || s.anchor == missing {
		if value := costUnit * (int(s.gains[missing]) - s.price); value > s.value {
			s.value, s.bins = value, encode.Span(missing, missing+1)
		}
	}
	var present int
	if s.column.Ordered {
		present = s.intervals()
	} else {
		present = s.sets()
	}
	if value := present - costUnit*s.price; value > s.value && s.anchor != missing {
		s.value, s.bins = value, encode.Span(0, missing)
	}
	return s.value > floor
}

// offer considers a test of present values, alone and with missing let through.
func (s *scan) offer(value, size int, bins func() encode.BinSet) {
	missing := s.column.Missing()
	extra := costUnit * (int(s.gains[missing]) - s.price)
	orMissing := s.anchor == missing || extra > 0 && size < s.room
	if orMissing {
		value, size = value+extra, size+1
	}
	if value > s.value && size <= s.room {
		s.value, s.bins = value, bins()
		if orMissing {
			s.bins.Add(missing)
		}
	}
}

// intervals offers the best test of each shape, by one pass over prefix sums,
// and returns the gain of all present values.
func (s *scan) intervals() (present int) {
	bins := s.column.Missing()
	lastLow, firstHigh := bins, 0
	if s.anchor != noAnchor && s.anchor != bins {
		lastLow, firstHigh = s.anchor, s.anchor+1
	}
	low, high, both := minusInfinity, minusInfinity, minusInfinity
	var lowAt, highAt, bothLow, bothHigh int
	gains, costs := s.gains[:bins], s.column.cut[:bins]
	present = costUnit * int(gains[0])
	for bin := 1; bin < bins; bin++ {
		cost := s.price * costs[bin]
		if value := present - cost; bin >= firstHigh {
			if value > high {
				high, highAt = value, bin
			}
			if value+low > both {
				both, bothLow, bothHigh = value+low, lowAt, bin
			}
		}
		if value := -present - cost; value > low && bin <= lastLow {
			low, lowAt = value, bin
		}
		present += costUnit * int(gains[bin])
	}
	lowEnd, highEnd := s.column.Monotone.Ends(s.class)
	if highEnd {
		s.offer(high, 1, func() encode.BinSet { return encode.Span(0, highAt) })
	}
	if lowEnd {
		s.offer(present+low, 1, func() encode.BinSet { return encode.Span(lowAt, bins) })
	}
	if lowEnd && highEnd {
		s.offer(both, 2, func() encode.BinSet { return encode.Span(bothLow, bothHigh) })
	}
	return present
}

// sets offers the best `in` and the best `not in`, and returns the gain of
// all present values.
func (s *scan) sets() (present int) {
	other := s.column.Other()
	for _, gain := range s.gains[:other+1] {
		present += costUnit * int(gain)
	}
	if s.anchor != other {
		value, listed := s.list(costUnit, s.anchor, noAnchor)
		s.offer(value, 1, func() encode.BinSet { return listed })
	}
	value, listed := s.list(-costUnit, noAnchor, s.anchor)
	s.offer(present+value-negationCost*s.price, 1, func() encode.BinSet { return encode.Span(0, other+1).Without(listed) })
	return present
}

// list chooses one or more categories whose gain, times sign, pays for naming them.
func (s *scan) list(sign, required, barred int) (value int, listed encode.BinSet) {
	best, bestAt := minusInfinity, 0
	for bin, gain := range s.gains[:s.column.Other()] {
		switch net := sign*int(gain) - s.price*s.column.named[bin]; {
		case bin == barred:
		case net > 0 || bin == required:
			value += net
			listed.Add(bin)
		case net > best:
			best, bestAt = net, bin
		}
	}
	if listed == (encode.BinSet{}) {
		value = best
		listed.Add(bestAt)
	}
	return value + s.price*(s.column.value-costUnit), listed
}
