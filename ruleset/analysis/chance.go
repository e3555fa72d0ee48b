package analysis

import "github.com/neurorule/nrhost/ruleset/internal/solver"

// chances holds, by axis and cell, how likely a value is to lie in the cell,
// going by the rule file alone: spread evenly over the range or the categories,
// and seldom anything else. It ranks regions and questions, and proves nothing.
type chances [][]float64

const (
	chanceOfMissing = 0.01
	chanceOfOdd     = 0.001 // for each cell out of range, between steps or undeclared
)

func newChances(sp *solver.Space) chances {
	c := make(chances, len(sp.Axes))
	for i, a := range sp.Axes {
		sizes, total := make([]float64, len(a.Cells)), 0.0
		for cell := range a.All.Cells() {
			sizes[cell] = size(a, cell)
			total += sizes[cell]
		}
		sum := 0.0
		for cell := range a.All.Cells() {
			switch {
			case cell == solver.MissingCell:
				sizes[cell] = chanceOfMissing
			case sizes[cell] == 0:
				sizes[cell] = chanceOfOdd
			default:
				sizes[cell] /= total
			}
			sum += sizes[cell]
		}
		for cell := range sizes {
			sizes[cell] /= sum
		}
		c[i] = sizes
	}
	return c
}

// size measures the ordinary values in a cell against those in the others.
func size(a *solver.Axis, cell int) float64 {
	switch _, ordinary := a.Offer(cell, a.Scale, a.Scale.Middle); {
	case !ordinary:
		return 0
	case !a.HoldsNumbers(cell) || a.Range == nil:
		return 1
	}
	low, _ := a.Scale.Pick(a.Cells[cell].Run, a.Range.Min)
	high, _ := a.Scale.Pick(a.Cells[cell].Run, a.Range.Max)
	return a.Scale.Distance(low, high) + max(a.Scale.Distance(a.Step, 0), chanceOfOdd)
}

func (c chances) of(axis int, cells solver.Set) float64 {
	sum := 0.0
	for cell := range cells.Cells() {
		sum += c[axis][cell]
	}
	return sum
}
