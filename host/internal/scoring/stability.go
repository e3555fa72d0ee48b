package scoring

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The usual bounds for reading a population stability index.
const (
	ModeratePSI = 0.1
	LargePSI    = 0.25
)

// ComputePSI returns the population stability index, Σ (c - r) ln(c / r) over
// the bins' fractions of the reference and the current rows. Both counts need a positive sum.
func ComputePSI(referenceCounts, currentCounts []float64) (psi float64) {
	referenceTotal, currentTotal := floats.Sum(referenceCounts), floats.Sum(currentCounts)
	minFraction := 0.5 / max(referenceTotal, currentTotal) // in place of 0, which has no logarithm
	for bin := range currentCounts {
		current, reference := max(currentCounts[bin]/currentTotal, minFraction), max(referenceCounts[bin]/referenceTotal, minFraction)
		psi += (current - reference) * math.Log(current/reference)
	}
	return psi
}

// stability is the PSI of the rules' rows against their own counts. It is nil unless every rule has counts.
func (t *Tally) stability() *float64 {
	recorded, current := make([]float64, len(t.cells)), make([]float64, len(t.cells))
	for position, cells := range t.cells {
		counts := t.rules.Rule(position).Counts
		if counts == nil {
			return nil
		}
		for _, count := range counts {
			recorded[position] += float64(count)
		}
		current[position] = float64(sum(cells).rows)
	}
	if floats.Sum(recorded) == 0 || floats.Sum(current) == 0 {
		return nil
	}
	return new(ComputePSI(recorded, current))
}
