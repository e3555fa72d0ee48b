package report

import (
	"math"
	"slices"
	"sort"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
)

// The plotting area of the "histogram" template, and the room that a letter of its labels needs.
const (
	histogramLeft, histogramRight, histogramTop, histogramBottom = 16, 284, 20, 116

	letterWidth = 7.4
)

type histogram struct {
	Bars    []bar
	Ticks   []tick
	Cuts    []cutMark
	Folded  bool    // the end bars hold values beyond the axis
	Clipped float64 // the share of the rows in the tallest bar, if it is drawn too short
}

type bar struct {
	X, Width float64
	Tip      string
	Parts    []part
}

// A cutMark draws a cut. Its label is left out where another is in the way.
type cutMark struct {
	X, LabelX float64
	Label     string
}

// newHistogram draws sorted observations, of which there must be some.
func newHistogram(known []observation, b *bins, classes []string) *histogram {
	h := &histogram{
		Ticks: b.ticks(), Cuts: b.marks(),
		Folded: known[0].Number < b.edges[0] || known[len(known)-1].Number > b.edges[len(b.edges)-1],
	}
	var densities, totals []float64
	var weights []byClass
	for i := range len(b.edges) - 1 {
		end := len(known)
		if i < len(b.edges)-2 {
			end = sort.Search(end, func(row int) bool { return known[row].Number >= b.edges[i+1] })
		}
		if end == 0 {
			continue
		}
		held := byClass{}
		for _, o := range known[:end] {
			held[o.class] += o.weight
		}
		drawn := bar{X: b.places[i], Width: b.places[i+1] - b.places[i], Tip: span(known[0].Number, known[end-1].Number)}
		h.Bars, weights, known = append(h.Bars, drawn), append(weights, held), known[end:]
		totals, densities = append(totals, held.total()), append(densities, held.total()/drawn.Width)
	}
	total, top := sum(totals), slices.Max(densities)
	// One value, often zero, can hold so many rows that the rest would vanish.
	next := slices.Sorted(slices.Values(densities))[max(0, len(densities)-2)]
	if next > 0 && top > 5*next {
		h.Clipped, top = totals[slices.Index(densities, top)]/total, 1.5*next
	}
	for i := range h.Bars {
		height := max(1, min(1, ratio(densities[i], top))*(histogramBottom-histogramTop))
		h.Bars[i].Tip += ": " + figure.Percent(ratio(totals[i], total))
		h.Bars[i].Parts = weights[i].stack(classes, histogramBottom-height, height)
	}
	return h
}

func span(least, greatest float64) string {
	if least == greatest {
		return phrase.Number(least)
	}
	return phrase.Number(least) + " to " + phrase.Number(greatest)
}

// ticks returns as many round values as have room for their labels.
func (b *bins) ticks() []tick {
	for n := 6; ; n-- {
		var ticks []tick
		var row labelRow
		values := b.span.roundValues(n, b.finest)
		for _, x := range values {
			at, label := b.at(x+b.finest/2), axisNumber(x) // a whole number is in the middle of its bar
			if labelX, fits := row.place(at, label); fits {
				ticks = append(ticks, tick{At: at, LabelX: labelX, Label: label})
			}
		}
		if len(ticks) == len(values) || n == 1 {
			return ticks
		}
	}
}

func (b *bins) marks() (marks []cutMark) {
	var row labelRow
	for _, c := range b.cuts {
		mark := cutMark{X: b.at(b.edgeOf(c))}
		if labelX, fits := row.place(mark.X, cutLabel(c)); fits {
			mark.Label, mark.LabelX = cutLabel(c), labelX
		} else if mark.X-marks[len(marks)-1].X < 1 {
			continue
		}
		marks = append(marks, mark)
	}
	return marks
}

// A labelRow hands out room for labels, from left to right.
type labelRow struct{ taken float64 }

// place returns the middle of a label that is as near to x as the drawing allows.
func (r *labelRow) place(x float64, label string) (middle float64, fits bool) {
	half := float64(len([]rune(label))) * letterWidth / 2
	middle = math.Max(half, math.Min(x, histogramLeft+histogramRight-half))
	if middle-half < r.taken {
		return 0, false
	}
	r.taken = middle + half + letterWidth
	return middle, true
}
