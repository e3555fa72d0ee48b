package validation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/internal/setting"
)

// findNominalCodes lists the integer features, such as a store number, whose
// value predicts the class although its neighbouring values do not. If they do,
// the numbers may still have been assigned by class, and the name breaks the tie.
func (a *analyzer) findNominalCodes(s *sample) {
	const (
		minRowsPerValue, maxValueFraction = 4, 0.2
		maxKappaRatio                     = 0.4
		minZScore                         = 4
	)
	for _, c := range subsampleEvenly(a.listInferredNumbers(), maxKeyCandidates) {
		k := newKeyCandidate(s, c)
		if k == nil || k.valueCount < ManyValues || k.rowsPerValue < minRowsPerValue || float64(slices.Max(k.getSets().sizes)) > maxValueFraction*float64(len(s.rows)) {
			continue
		}
		same, adjacent := s.measureValueEffects(k.sampledColumn, a.Groups)
		if cell.NamesIdentifier(c.name) {
			adjacent = pairMean{pairCount: math.Inf(1)}
		}
		zScore := (same.kappa - adjacent.kappa) / math.Sqrt(1/same.pairCount+1/adjacent.pairCount)
		if adjacent.kappa < maxKappaRatio*same.kappa && zScore >= minZScore && a.isCodeList(c, same.kappa) {
			a.NominalCodes = append(a.NominalCodes, c.name)
			a.addNotice("the numbers in %s are taken as codes, so rules list them; %s tests them by thresholds", cell.Quote(c.name), infer.FormatSetting(setting.Numeric, c.name))
		}
	}
}

// isCodeList reports whether c's values form a closed list, given the strength of their effect on the class. A
// quantity such as a plot's area may have popular values with weak effects, but has many values that occur once.
func (a *analyzer) isCodeList(c *column, kappa float64) bool {
	const minKappa, minUnassignedKappa, maxUnseenFraction = 0.02, 0.2, 0.05
	rowCount := a.data.Table.Rows
	values := newPartition(rowCount, func(row int) (uint64, bool) { return c.getBits(row), true })
	isAssigned := c.isConsecutive(len(values.sizes)) || c.minimum > 0 && countDigits(c.minimum) == countDigits(c.maximum) || cell.NamesIdentifier(c.name)
	return float64(rowCount-values.countRepeatedRows()) <= maxUnseenFraction*float64(rowCount) && (kappa >= minUnassignedKappa || kappa >= minKappa && isAssigned)
}

// A pairMean is the mean correlation of the classes over some pairs of rows. By chance, its variance is at most 1/pairCount.
type pairMean struct{ kappa, pairCount float64 }

// measureValueEffects averages over all pairs of rows with the same value, and
// all with adjacent values. It takes one row of each group for each value.
func (s *sample) measureValueEffects(c *sampledColumn, groups []int32) (same, adjacent pairMean) {
	const maxRelativeSize = 5 // a commoner value, such as 0 in a column of amounts, is special and is skipped
	sets, classCount := c.getSets(), len(s.classRates)
	residuals, sizes := make([]float64, len(sets.sizes)*classCount), make([]float64, len(sets.sizes))
	getResiduals := func(row int) []float64 { return residuals[int(sets.setOf[row])*classCount:][:classCount] }
	seen := newKeyIndex(len(s.rows))
	for row, set := range sets.setOf {
		if sets.sizes[set]*len(sets.sizes) > maxRelativeSize*len(s.rows) {
			continue
		}
		if groups != nil {
			if keyCount := len(seen.keys); int(seen.addKey(uint64(set)<<32|uint64(groups[s.rows[row]]))) < keyCount {
				continue
			}
		}
		// The row's residual is its class indicator less the class rates. It pairs with each earlier row of its value.
		sums := getResiduals(row)
		same.kappa += sums[s.labels[row]] - floats.Dot(sums, s.classRates)
		same.pairCount += sizes[set]
		floats.Sub(sums, s.classRates)
		sums[s.labels[row]]++
		sizes[set]++
	}
	for _, p := range c.listAdjacentPairs() {
		adjacent.kappa += floats.Dot(getResiduals(p[0]), getResiduals(p[1]))
		adjacent.pairCount += sizes[sets.setOf[p[0]]] * sizes[sets.setOf[p[1]]]
	}
	for _, mean := range []*pairMean{&same, &adjacent} {
		mean.kappa /= mean.pairCount * (1 - s.chanceAgreement)
	}
	return same, adjacent
}
