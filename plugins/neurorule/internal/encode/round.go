package encode

import (
	"math"
	"strconv"
	"strings"
)

// MaxFine is the grade of a cut that is no rounder than its neighbours.
const MaxFine = 4

// A Ruler is the power of ten of the last digit in a column's values: 0 for
// whole numbers, 3 for whole thousands. What is round depends on it alone, so a
// change of unit by a power of ten only moves the cuts' decimal point.
type Ruler int

func newRuler(atoms []atom) Ruler {
	const probes = 24
	finest, found := 0, false
	for i := 0; i < len(atoms); i += 1 + len(atoms)/probes {
		// Neighbours show a fine digit that evenly spaced values could all lack.
		for _, a := range atoms[i:min(i+2, len(atoms))] {
			if _, power := decimal(a.value); a.value != 0 && (!found || power < finest) {
				finest, found = power, true
			}
		}
	}
	return Ruler(finest)
}

// decimal returns the significant digits of x, and the power of ten of the last.
func decimal(x float64) (digits string, power int) {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
	digits = strings.Replace(mantissa, ".", "", 1)
	power, _ = strconv.Atoi(exponent)
	return digits, power - len(digits) + 1
}

// Roundest returns the roundest number above low and not above high: zero, or
// a multiple of the coarsest grid of 1, 2, 2.5 or 5 times a power of ten.
func (r Ruler) Roundest(low, high float64) float64 {
	if low < 0 && 0 <= high {
		return 0
	}
	middle := low/2 + high/2
	top := int(math.Floor(math.Log10(max(math.Abs(low), math.Abs(high)))))
	for exponent := top; exponent > top-15; exponent-- {
		for _, tenths := range [...]float64{50, 25, 20, 10} {
			multiple := math.Round(middle / math.Pow10(exponent) * 10 / tenths)
			if tenths == 25 && exponent <= int(r) {
				continue // among whole numbers 2.5 is less round than 2 or 3, while 25 beats 20
			}
			for _, m := range [...]float64{multiple, multiple + 1} {
				if x := scaled(m*tenths, exponent-1); low < x && x <= high {
					return x
				}
			}
		}
	}
	return high
}

// scaled returns the float nearest to digits times ten to the exponent.
func scaled(digits float64, exponent int) float64 {
	const exactPowers = 22
	switch {
	case exponent < -exactPowers || exponent > exactPowers:
		x, _ := strconv.ParseFloat(strconv.FormatFloat(digits, 'f', 0, 64)+"e"+strconv.Itoa(exponent), 64)
		return x
	case exponent < 0:
		return digits / math.Pow10(-exponent)
	}
	return digits * math.Pow10(exponent)
}

// Between returns a round cut for the empty gap between two values of a column
// whose values are at least step apart. It keeps to the middle of the gap,
// which is the safest place for values not yet seen.
func (r Ruler) Between(below, above, step float64) float64 {
	margin := (above/2 - below/2 - step/2) / 2
	if low, high := below+step/2+margin, above-margin; margin > step/8 && low < high {
		return r.Roundest(low, high)
	}
	if x := r.Roundest(below, above); r.grid(x) >= r.grid(above) {
		return x
	}
	return above
}

// grid returns the coarsest of the grids of [Ruler.Roundest] that x lies on.
func (r Ruler) grid(x float64) float64 {
	if x == 0 {
		return math.Inf(1)
	}
	digits, power := decimal(x)
	unit := math.Pow10(power)
	switch last := digits[len(digits)-1] - '0'; {
	case power >= int(r) && (strings.HasSuffix(digits, "25") || strings.HasSuffix(digits, "75")):
		return 25 * unit
	case last == 5:
		return 5 * unit
	case last%2 == 0:
		return 2 * unit
	}
	return unit
}

// A Grader judges thresholds against one column's cuts.
type Grader struct {
	Ruler
	grids  []float64
	spread float64
}

// NewGrader returns a Grader for one or more cuts.
func (r Ruler) NewGrader(cuts []Cut) Grader {
	g := Grader{Ruler: r, grids: make([]float64, len(cuts)), spread: cuts[len(cuts)-1].Value - cuts[0].Value}
	for i, cut := range cuts {
		g.grids[i] = g.grid(cut.Value)
	}
	return g
}

// fineness gives one grade for each doubling, past the first few, of the cuts
// that are at least as round as x.
func (g Grader) fineness(x float64) float64 {
	const free = 4
	grid, asRound := g.grid(x), 0.0
	for _, other := range g.grids {
		if other >= grid {
			asRound++
		}
	}
	return min(MaxFine, math.Log2(max(free, asRound)/free))
}

// CutIn returns a round cut that parts two values. It may lie just above the
// lower one, if that is much rounder and is a value in the table.
func (g Grader) CutIn(below, above float64, belowOccurs bool) Cut {
	const wide = 0.05 // of the column, from which a gap has a safer middle
	cut := Cut{Value: g.Roundest(below, above)}
	if above-below > wide*g.spread {
		cut.Value = g.Between(below, above, 0)
	} else if belowOccurs && g.grid(below) >= 10*g.grid(cut.Value) {
		// Of `> 40` and `>= 40`, the second is the usual form.
		cut = Cut{Value: below, Strict: true, Fine: 0.5}
	}
	cut.Fine += g.fineness(cut.Value)
	return cut
}
