package special

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	minRowCount        = 5  // with a code
	maxNegativeCount   = 5  // of distinct negative codes
	minSpikeValueCount = 20 // of distinct other values, below which a common value is no spike
	neighbourCount     = 5  // of the lowest ordinary values, which give the usual spacing and frequency

	minGapRatio   = 2.5 // of the gap below the ordinary values to their spacing
	minSpikeRatio = 3   // of a code's rows to those of any neighbour
	minCodeRatio  = 1.2 // of a code such as 99 to the largest ordinary magnitude
	minCodeGap    = 10  // between those two, in mean spacings of the ordinary values
)

// A valueCount is a distinct value and its number of rows.
type valueCount struct {
	value float64
	count int
}

// Detect returns, in ascending order, the values of a column that are codes and no measurements:
//   - one such as 98, 999 or -8888 that lies well beyond all ordinary values;
//   - the column's few negative values, if they are such codes or -1 to -9, and a gap or a spike sets them apart from the rest.
func Detect(numbers []float64) (codes []float64) {
	values := countValues(numbers)
	var maxMagnitude, plainCount float64
	for _, v := range values {
		if !hasCodeDigits(v.value) {
			maxMagnitude = max(maxMagnitude, math.Abs(v.value))
			plainCount++
		}
	}
	if plainCount < 2 {
		return nil
	}
	maxOrdinary := maxMagnitude * max(minCodeRatio, 1+minCodeGap/plainCount)
	var ordinary []valueCount
	for _, v := range values {
		switch {
		case math.Abs(v.value) <= maxOrdinary:
			ordinary = append(ordinary, v)
		case v.count >= minRowCount:
			codes = append(codes, v.value)
		}
	}
	negativeCount := slices.IndexFunc(ordinary, func(v valueCount) bool { return v.value >= 0 })
	if negativeCount > 0 && areCodes(ordinary[:negativeCount], ordinary[negativeCount:]) {
		for _, v := range ordinary[:negativeCount] {
			codes = append(codes, v.value)
		}
	}
	slices.Sort(codes)
	return codes
}

func countValues(numbers []float64) (values []valueCount) {
	sorted := slices.DeleteFunc(slices.Clone(numbers), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	slices.Sort(sorted)
	for _, x := range sorted {
		if len(values) == 0 || values[len(values)-1].value != x {
			values = append(values, valueCount{value: x})
		}
		values[len(values)-1].count++
	}
	return values
}

// hasCodeDigits reports whether |x| is one of 95 to 99, 995 to 999 and so on, or one digit three or more times.
func hasCodeDigits(x float64) bool {
	if x = math.Abs(x); x < 95 || x >= 1e15 || x != math.Trunc(x) {
		return false
	}
	digits := strconv.FormatInt(int64(x), 10)
	return math.Pow10(len(digits))-x <= 5 || strings.Trim(digits, digits[:1]) == ""
}

// areCodes reports whether a column's negative values do not continue its others.
func areCodes(negatives, others []valueCount) bool {
	if len(negatives) > maxNegativeCount || len(others) < 2 {
		return false
	}
	maxRowCount := 0
	for _, v := range negatives {
		if isDigit := v.value >= -9 && v.value == math.Trunc(v.value); !isDigit && !hasCodeDigits(v.value) {
			return false
		}
		maxRowCount = max(maxRowCount, v.count)
	}
	nearest, maxSpacing, maxNeighbourRowCount := negatives[len(negatives)-1], 0.0, others[0].count
	for i, v := range others[1:min(len(others), neighbourCount)] {
		maxSpacing, maxNeighbourRowCount = max(maxSpacing, v.value-others[i].value), max(maxNeighbourRowCount, v.count)
	}
	hasGap := others[0].value-nearest.value >= minGapRatio*maxSpacing
	hasSpike := len(others) >= minSpikeValueCount && nearest.count >= minSpikeRatio*maxNeighbourRowCount
	return maxRowCount >= minRowCount && (hasGap || hasSpike)
}
