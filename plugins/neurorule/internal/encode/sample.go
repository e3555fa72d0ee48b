package encode

import (
	"math"
	"math/bits"
	"slices"
)

type weighted struct {
	row    int
	weight float64
}

// quantileSample picks the rows whose quantiles give the cuts. Half the weight
// is shared equally by the classes, so that a rare class that lives in a
// column's tail gets cuts there.
func quantileSample(e *Examples, size int) []weighted {
	var sample []weighted
	rowsOf, sampled := e.classRows(), make([]float64, e.Classes)
	for _, row := range e.Stratified(size) {
		sample = append(sample, weighted{row, e.Weights[row]})
		sampled[e.Labels[row]] += e.Weights[row]
	}
	classWeights, total := e.ClassWeights(), 0.0
	for _, w := range classWeights {
		total += w
	}
	for i := range sample {
		label := e.Labels[sample[i].row]
		trust := min(1, float64(rowsOf[label])/20) // a handful of rows has no quantiles
		sample[i].weight *= (classWeights[label]/total + trust/float64(e.Classes)) / sampled[label]
	}
	return sample
}

// An atom is a distinct value and its weight.
type atom struct{ value, weight float64 }

// compareAtoms is cmp.Compare without its cost for NaN.
func compareAtoms(a, b atom) int {
	if a.value < b.value {
		return -1
	}
	if a.value > b.value {
		return 1
	}
	return 0
}

// An observation is a row's value in one column.
type observation struct {
	atom
	label int32
}

// observe returns the sample's values that are not missing, in order.
func observe(e *Examples, feature int, sample []weighted) []observation {
	// Sorting integers is several times faster. Each holds a value's leading
	// bits and its place in the sample, so only very close values need more.
	const placeBits = 20
	numbers, keys := e.Table.Columns[feature].Numbers, make([]uint64, 0, len(sample))
	for place, s := range sample {
		if x := numbers[s.row]; !math.IsNaN(x) {
			keys = append(keys, orderKey(x)>>placeBits<<placeBits|uint64(place))
		}
	}
	keys = sortAbove(keys, placeBits)
	sorted := make([]observation, len(keys))
	for i, key := range keys {
		s := sample[key%(1<<placeBits)]
		sorted[i] = observation{atom{max(-math.MaxFloat64, min(numbers[s.row], math.MaxFloat64)), s.weight}, e.Labels[s.row]}
	}
	byValue := func(a, b observation) int { return compareAtoms(a.atom, b.atom) }
	if !slices.IsSortedFunc(sorted, byValue) {
		slices.SortFunc(sorted, byValue)
	}
	return sorted
}

func distinctValues(sorted []observation) []atom {
	atoms := make([]atom, 0, len(sorted))
	for _, o := range sorted {
		if last := len(atoms) - 1; last >= 0 && atoms[last].value == o.value {
			atoms[last].weight += o.weight
		} else {
			atoms = append(atoms, o.atom)
		}
	}
	return atoms
}

// sortAbove sorts keys by all but their low bits, and leaves equal ones in their
// order. It is a radix sort, which passes over the high bits that all keys share.
func sortAbove(keys []uint64, lowBits int) []uint64 {
	const digitBits = 9
	var varying uint64
	for _, key := range keys {
		varying |= key ^ keys[0]
	}
	spare := make([]uint64, len(keys))
	for shift := max(lowBits, bits.TrailingZeros64(varying>>lowBits<<lowBits)); varying>>shift != 0; shift += digitBits {
		var starts [1<<digitBits + 1]int32
		for _, key := range keys {
			starts[key>>shift%(1<<digitBits)+1]++
		}
		for digit := range 1 << digitBits {
			starts[digit+1] += starts[digit]
		}
		for _, key := range keys {
			at := &starts[key>>shift%(1<<digitBits)]
			spare[*at] = key
			*at++
		}
		keys, spare = spare, keys
	}
	return keys
}
