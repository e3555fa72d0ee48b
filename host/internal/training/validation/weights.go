package validation

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A WeightType says what a row's weight stands for.
type WeightType string

// The weight types. The zero value is WeightAuto.
const (
	WeightAuto     WeightType = ""
	WeightCounts   WeightType = "counts"   // a row of weight n is n independent observations
	WeightRelative WeightType = "relative" // a row is one observation, and its weight is its importance
)

// ParseWeightType reads auto, counts or relative.
func ParseWeightType(text string) (WeightType, error) {
	switch weightType := WeightType(text); weightType {
	case "auto":
		return WeightAuto, nil
	case WeightCounts, WeightRelative:
		return weightType, nil
	}
	return WeightAuto, errors.New("write auto, counts or relative")
}

// chooseWeightType reads integer weights as counts in a frequency table, and also where they are small.
func (a *analyzer) chooseWeightType() {
	const maxMeanRepeats = 10
	weights, isSampled := a.data.Weights, a.data.RowNumbers != nil
	if weights == nil {
		return
	}
	isInteger := !slices.ContainsFunc(weights, func(w float64) bool { return w != math.Trunc(w) })
	if a.WeightType = a.options.WeightType; a.WeightType != WeightAuto {
		a.splitsCounts = a.WeightType == WeightCounts && isInteger && !isSampled
		return
	}
	var reason string
	switch {
	case !isInteger:
		a.WeightType, reason = WeightRelative, "they are not all integers"
	case a.isFrequencyTable():
		a.WeightType, reason = WeightCounts, "each row is a distinct combination of few values"
		a.IsFrequencyTable = a.hasMixedCombinations()
		a.splitsCounts = a.IsFrequencyTable && !isSampled
		if !a.IsFrequencyTable {
			a.addNotice("read the weights as counts of rows, but validation holds out whole rows, since few combinations occur with two classes; %s divides each count among the folds, and %s is for amounts",
				setting.With(setting.WeightType, WeightCounts), setting.With(setting.WeightType, WeightRelative))
			return
		}
	case stat.Mean(weights, nil) <= maxMeanRepeats && !isSampled:
		a.WeightType, reason = WeightCounts, "they are small integers"
	default:
		a.WeightType, reason = WeightRelative, "the rows are not a frequency table"
	}
	if a.WeightType == WeightCounts {
		a.addNotice("read the weights as counts of rows, since %s; %s counts each row once", reason, setting.With(setting.WeightType, WeightRelative))
	} else {
		a.addNotice("read the weights as relative importance, since %s; %s reads them as counts of rows", reason, setting.With(setting.WeightType, WeightCounts))
	}
}

// hasMixedCombinations reports whether enough combinations of values occur with two classes, as many counts would
// cause. If not, the weights may be amounts, and dividing them would test each row by rules that have seen it.
func (a *analyzer) hasMixedCombinations() bool {
	const minHeldOutRows, minMixedFraction = 10, 0.1
	rowCount := a.data.Table.Rows
	return rowCount < minHeldOutRows || float64(newEqualRows(a.listFeatures(), rowCount).countRepeatedRows()) >= minMixedFraction*float64(rowCount)
}

// isFrequencyTable reports whether the rows are all distinct, although
// unaggregated rows with so few values would often be equal.
func (a *analyzer) isFrequencyTable() bool {
	const minMeanMatches, minTotalMatches = 0.25, 20
	rowCount := a.data.Table.Rows
	columns := slices.DeleteFunc(slices.Clone(a.columns), func(c *column) bool { // an ignored column may be one of the combination
		return !c.isFeature && 2*len(partitionByValue(c, rowCount).sizes) > rowCount
	})
	rows := newEqualRows(append(columns, newLabelColumn(a.data.Labels)), rowCount)
	if len(rows.sizes) < rowCount {
		return false
	}
	meanMatches := stat.Mean(rows.estimateChanceMatches(subsampleEvenly(listRows(rowCount), maxControlSets)), nil)
	return (meanMatches >= minMeanMatches || meanMatches*float64(rowCount) >= minTotalMatches) && !hasUniqueColumn(rows.columns, rowCount)
}

// hasUniqueColumn reports whether a continuous column alone makes the rows distinct.
func hasUniqueColumn(columns []*column, rowCount int) bool {
	return slices.ContainsFunc(columns, func(c *column) bool {
		if len(c.cells.Codes) > 0 {
			return false
		}
		valueCount := len(partitionByValue(c, rowCount).sizes)
		return 10*valueCount >= 9*rowCount && !c.isConsecutive(valueCount)
	})
}

// A Subset is some rows of the dataset's table, in ascending order.
type Subset struct {
	Rows []int

	// Weights is the part of the population that each row represents: its own
	// weight, times its inverse sampling rate, over its number of duplicates. Nil means 1.
	Weights []float64
}

// GetWeight returns the weight of Rows[i].
func (s Subset) GetWeight(i int) float64 {
	if s.Weights == nil {
		return 1
	}
	return s.Weights[i]
}

// FilterRows returns the rows for whose index in Rows keep returns true.
func (s Subset) FilterRows(keep func(i int) bool) Subset {
	var kept []int
	for i := range s.Rows {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	return Subset{table.Pick(s.Rows, kept), table.Pick(s.Weights, kept)}
}

// SliceRows returns Rows[from:to] with their weights.
func (s Subset) SliceRows(from, to int) Subset {
	if s.Weights == nil {
		return Subset{Rows: s.Rows[from:to]}
	}
	return Subset{s.Rows[from:to], s.Weights[from:to]}
}

// SubsampleRows returns at most limit evenly spaced rows.
func (s Subset) SubsampleRows(limit int) Subset {
	return Subset{subsampleEvenly(s.Rows, limit), subsampleEvenly(s.Weights, limit)}
}

// NewSubset returns the rows for which contains returns true.
func (s *Structure) NewSubset(contains func(row int) bool) Subset {
	data := s.data
	rows := slices.DeleteFunc(listRows(data.Table.Rows), func(row int) bool { return !contains(row) })
	subset := Subset{rows, table.Pick(data.Weights, rows)}
	if data.Represents == nil && s.duplicateCounts == nil {
		return subset
	}
	weights := make([]float64, len(rows))
	for i, row := range rows {
		weights[i] = subset.GetWeight(i) / s.countDuplicates(row)
		if data.Represents != nil {
			weights[i] *= data.Represents[data.Labels[row]]
		}
	}
	return Subset{rows, weights}
}

func (s *Structure) countDuplicates(row int) float64 {
	if s.duplicateCounts == nil {
		return 1
	}
	return s.duplicateCounts[row]
}

// getWeightScale returns 1 for counts. It scales other weights to Kish's effective sample size.
func (s *Structure) getWeightScale(subset Subset) float64 {
	samplingWeights := s.data.Represents
	if samplingWeights == nil && s.WeightType != WeightRelative {
		return 1
	}
	largest := slices.Max(subset.Weights)
	if largest == 0 {
		return 1
	}
	var sum, squares float64 // relative to the largest weight, so that they cannot overflow
	for i, row := range subset.Rows {
		w := subset.Weights[i] / largest
		sum, squares = sum+w, squares+w*w*s.countDuplicates(row)
	}
	scale := sum / squares / largest
	if samplingWeights != nil {
		// A sample that keeps more of a rare class holds more evidence on it. The
		// scale is the geometric mean of that class's and the others'.
		scale *= math.Sqrt(slices.Max(samplingWeights) / max(1, slices.Min(samplingWeights)))
	}
	return scale
}

// GetCountEffects is [ComputeCountEffects] for a frequency table, and nil for any other.
func (s *Structure) GetCountEffects(counts []float64) []float64 {
	if !s.splitsCounts {
		return nil
	}
	return ComputeCountEffects(counts)
}

// ComputeCountEffects returns the design effects that make each row as precise as its count of observations.
func ComputeCountEffects(counts []float64) (effects []float64) {
	for _, count := range counts {
		effects = append(effects, 1/max(1, count))
	}
	return effects
}
