package encode

import (
	"math"
	"slices"
)

// typicalValues returns asinh((mean - median) / scale) for each bin, which
// is nearly straight over the bulk of a column and a logarithm in its tails.
func typicalValues(atoms []atom, cuts []Cut) []float64 {
	centre := median(atoms)
	scale := max(medianDistance(atoms, centre), math.SmallestNonzeroFloat64)
	const stretch = 3 // the bulk, in median distances from the median

	values, weights := make([]float64, len(cuts)+1), make([]float64, len(cuts)+1)
	for bin := range values {
		end := len(atoms)
		if bin < len(cuts) {
			end, _ = slices.BinarySearchFunc(atoms, atom{value: cuts[bin].Least()}, compareAtoms)
		}
		for _, a := range atoms[:end] {
			x := (a.value/2 - centre/2) / scale / stretch
			values[bin] += a.weight * max(-1e3, min(x, 1e3))
			weights[bin] += a.weight
		}
		atoms = atoms[end:]
	}
	first := slices.IndexFunc(weights, func(w float64) bool { return w > 0 })
	last := math.Asinh(values[first] / weights[first])
	for bin, w := range weights {
		if w > 0 {
			last = math.Asinh(values[bin] / w)
		}
		values[bin] = last
	}
	return values
}

func median(sorted []atom) float64 {
	rest := 0.0
	for _, a := range sorted {
		rest += a.weight / 2
	}
	for _, a := range sorted {
		rest -= a.weight
		if rest <= 0 {
			return a.value
		}
	}
	return sorted[len(sorted)-1].value
}

// medianDistance is half the median distance from the centre of the other values.
func medianDistance(sorted []atom, centre float64) (distance float64) {
	above, _ := slices.BinarySearchFunc(sorted, atom{value: centre}, compareAtoms)
	rest := -sorted[above].weight / 2
	for _, a := range sorted {
		rest += a.weight / 2
	}
	for below, above := above-1, above+1; rest > 0 && (below >= 0 || above < len(sorted)); {
		next := below
		if below < 0 || above < len(sorted) && sorted[above].value/2-centre/2 < centre/2-sorted[below].value/2 {
			next, above = above, above+1
		} else {
			below--
		}
		distance, rest = math.Abs(sorted[next].value/2-centre/2), rest-sorted[next].weight
	}
	return distance
}
