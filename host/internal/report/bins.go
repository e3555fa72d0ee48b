package report

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

const maxBins = 48

// cutsOf returns the runs of numbers that one feature's tests tell apart, less
// the lowest, so that each starts at a cut.
func cutsOf(tests []ruleset.Test) []cells.Run { return cells.Numbers(tests)[1:] }

// cutLabel describes the upper side of a cut.
func cutLabel(c cells.Run) string {
	if c.Low.Open {
		return ">" + phrase.Number(c.Low.Value)
	}
	return "≥" + phrase.Number(c.Low.Value)
}

// bins divide a histogram's axis. A bin holds its lower edge, and every cut
// among the values is an edge, so no bar has rows from both sides of a cut.
type bins struct {
	cuts          []cells.Run
	edges, places []float64 // as values, and in the drawing
	span          axis      // of the values between the first round edge and the last
	finest        float64   // 1 for whole numbers, which no narrower bin would suit; else 0
}

// newBins takes sorted observations, of which there must be some.
func newBins(known []observation, cuts []cells.Run) *bins {
	b := &bins{cuts: cuts}
	if !slices.ContainsFunc(known, func(o observation) bool { return o.Number != math.Trunc(o.Number) }) {
		b.finest = 1
	}
	least, greatest := known[0].Number, known[len(known)-1].Number
	for _, c := range cuts {
		if edge := b.edgeOf(c); least < edge && edge <= greatest {
			b.edges = append(b.edges, edge)
		}
	}
	inner := slices.Clone(b.edges)
	round, step := b.roundEdges(known, inner)
	b.span = axis{low: round[0], high: round[len(round)-1] - b.finest}
	for _, edge := range round {
		if !slices.ContainsFunc(inner, func(x float64) bool { return math.Abs(x-edge) < step/2 }) {
			b.edges = append(b.edges, edge)
		}
	}
	slices.Sort(b.edges)
	b.edges = slices.Compact(b.edges)
	// A cut at either end needs a bin beyond it.
	if slices.Contains(inner, b.edges[0]) {
		b.edges = slices.Insert(b.edges, 0, max(least, b.edges[0]-step))
	}
	if last := b.edges[len(b.edges)-1]; slices.Contains(inner, last) {
		b.edges = append(b.edges, last+step)
	}
	// A bin of a single value is widened until it can be seen.
	b.places = []float64{0}
	for i, edge := range b.edges[1:] {
		width := min(edge, math.MaxFloat64) - b.edges[i] // two infinities have no difference
		b.places = append(b.places, b.places[i]+max(0.5, min(width/step, 1.5)))
	}
	across := axis{0, b.places[len(b.places)-1], histogramLeft, histogramRight}
	for i, place := range b.places {
		b.places[i] = across.at(place)
	}
	return b
}

func (b *bins) edgeOf(c cells.Run) float64 {
	if b.finest == 1 {
		return math.Ceil(c.Least())
	}
	return c.Least()
}

// roundEdges returns even edges that span the cuts and all but the rarest values.
func (b *bins) roundEdges(known []observation, cuts []float64) (edges []float64, step float64) {
	const largest = 1e300 // leaves room to round outwards
	least, greatest := known[0].Number, known[len(known)-1].Number
	tail := len(known) / 200
	low, high := known[tail].Number, known[len(known)-1-tail].Number
	if spread := high - low; low-least < spread/4 && greatest-high < spread/4 || spread == 0 {
		low, high = least, greatest
	}
	for _, x := range cuts {
		low, high = min(low, x), max(high, x)
	}
	low, high = max(-largest, min(low, largest)), max(-largest, min(high, largest))
	step = max(b.finest, roundStep(max((high-low)/maxBins, math.Abs(high)*1e-12)))
	for n := math.Floor(low/step + 1e-9); len(edges) < 2 || edges[len(edges)-1] <= high; n++ {
		edges = append(edges, multiple(n, step))
	}
	return edges, step
}

// at returns a value's place in the drawing, or the nearer end for one outside.
func (b *bins) at(x float64) float64 {
	i, onEdge := slices.BinarySearch(b.edges, x)
	if onEdge || i == 0 || i == len(b.edges) {
		return b.places[min(i, len(b.edges)-1)]
	}
	return axis{b.edges[i-1], b.edges[i], b.places[i-1], b.places[i]}.at(x)
}
