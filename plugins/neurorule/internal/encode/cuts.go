package encode

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// A Cut parts the numbers below Value from the rest.
type Cut struct {
	Value  float64
	Strict bool    // Value itself falls below the cut
	Fine   float64 // from 0 for the column's roundest cuts up to MaxFine
}

// Least is the least number above the cut.
func (c Cut) Least() float64 {
	if c.Strict {
		return math.Nextafter(c.Value, math.Inf(1))
	}
	return c.Value
}

func compareCuts(a, b Cut) int { return cmp.Compare(a.Least(), b.Least()) }

func tidyCuts(cuts []Cut) []Cut {
	slices.SortStableFunc(cuts, compareCuts)
	return slices.CompactFunc(cuts, func(a, b Cut) bool { return compareCuts(a, b) == 0 })
}

func givenCuts(values []float64) []Cut {
	cuts := make([]Cut, len(values))
	for i, value := range values {
		cuts[i].Value = value
	}
	return tidyCuts(cuts)
}

// favour adds a cut, and makes it the one that costs least. In a full
// column it takes the place of the last.
func (c *Column) favour(value float64) {
	for i := range c.Cuts {
		c.Cuts[i].Fine = 1 + c.Cuts[i].Fine/MaxFine
	}
	c.Cuts = tidyCuts(append([]Cut{{Value: value}}, c.Cuts[:min(len(c.Cuts), MaxBins-3)]...))
}

// addPriorCuts adds the thresholds of an expert's tests, while there is room.
func (c *Column) addPriorCuts(tests []ruleset.Test) {
	var cuts []Cut
	for _, t := range tests {
		if t.Kind == ruleset.Within && t.Low.Limits() {
			cuts = append(cuts, Cut{Value: t.Low.Value, Strict: t.Low.Open})
		}
		if t.Kind == ruleset.Within && t.High.Limits() {
			cuts = append(cuts, Cut{Value: t.High.Value, Strict: !t.High.Open})
		}
		for _, x := range t.Numbers {
			cuts = append(cuts, Cut{Value: x}, Cut{Value: x, Strict: true})
		}
	}
	cuts = tidyCuts(cuts)
	c.Cuts = tidyCuts(append(cuts[:min(len(cuts), MaxBins-c.Bins())], c.Cuts...))
}

// findCuts tiles the column with windows of equal weight, and cuts each at its
// roundest number. A value that fills a window gets a bin to itself.
func (r Ruler) findCuts(atoms []atom, most int) []Cut {
	step := math.Inf(1)
	for i := 1; i < len(atoms); i++ {
		step = min(step, atoms[i].value-atoms[i-1].value)
	}
	var cuts []Cut
	for window := range windows(atoms, most) {
		cuts = append(cuts, r.cutAmong(window, step))
	}
	return r.graded(tidyCuts(cuts))
}

func roughCuts(atoms []atom, most int) (cuts []Cut) {
	for window := range windows(atoms, most) {
		cuts = append(cuts, Cut{Value: window[len(window)-1].value})
	}
	return cuts
}

// windows yields about so many runs of atoms, of equal weight, that share their ends.
func windows(atoms []atom, most int) iter.Seq[[]atom] {
	return func(yield func([]atom) bool) {
		window := windowWeight(atoms, most)
		first, filled := 0, 0.0
		for i := 1; i < len(atoms); i++ {
			filled += min(atoms[i-1].weight, window)
			if filled < window && atoms[i].weight < window && i < len(atoms)-1 {
				continue
			}
			if atoms[i].weight >= window {
				first = i - 1
			}
			if !yield(atoms[first : i+1]) {
				return
			}
			first, filled = i, max(0, filled-window)
		}
	}
}

// graded sets each cut's Fine.
func (r Ruler) graded(cuts []Cut) []Cut {
	if len(cuts) > 0 {
		grader := r.NewGrader(cuts)
		for i := range cuts {
			cuts[i].Fine = grader.fineness(cuts[i].Value)
		}
	}
	return cuts
}

// windowWeight is the weight w at which the atoms, none counting for more
// than w, fill the given number of windows.
func windowWeight(atoms []atom, windows int) float64 {
	if len(atoms) <= windows+1 {
		return 0
	}
	window := math.Inf(1)
	for range 8 {
		light, heavy := 0.0, 0
		for _, a := range atoms {
			if a.weight >= window {
				heavy++
			} else {
				light += a.weight
			}
		}
		if heavy >= windows {
			break
		}
		window = light / float64(windows-heavy)
	}
	return window
}

// cutAmong returns a cut above the first of the atoms and not above the last.
func (r Ruler) cutAmong(atoms []atom, step float64) Cut {
	below, above := atoms[0].value, atoms[len(atoms)-1].value
	if len(atoms) > 2 {
		return Cut{Value: r.Roundest(below, above)}
	}
	if below == 0 && above != math.Pow10(int(r)) {
		return Cut{Strict: true}
	}
	return Cut{Value: r.Between(below, above, step)}
}
