package validation

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/ruleset/table"
)

// GetDesignEffects returns, for each row, the factor by which its part in the
// variance of a weighted mean exceeds that of an independent row. Nil means 1.
func (s *Structure) GetDesignEffects(subset Subset) []float64 {
	if s.Groups == nil {
		return s.GetCountEffects(subset.Weights)
	}
	effects := s.getClusterEffects(subset)
	for i, row := range subset.Rows {
		effects[i] *= s.countDuplicates(row)
	}
	return effects
}

// getClusterEffects counts a set of duplicates as one row of its group.
func (s *Structure) getClusterEffects(subset Subset) []float64 {
	if s.labelCorrelation == 0 {
		return slices.Repeat([]float64{1}, len(subset.Rows))
	}
	return computeClusterEffects(table.Pick(s.Groups, subset.Rows), s.labelCorrelation, func(i int) float64 { return 1 / s.countDuplicates(subset.Rows[i]) })
}

// EstimateDesignEffects returns each row's design effect when outcomes are correlated within clusters. Both are numbered from 0.
func EstimateDesignEffects(clusters, outcomes []int32) []float64 {
	getSize := func(int) float64 { return 1 }
	return computeClusterEffects(clusters, estimateCorrelation(clusters, outcomes, getSize), getSize)
}

// computeClusterEffects returns 1 + (n-1)ρ for each row, where n is the size of its cluster and ρ is correlation.
func computeClusterEffects(clusters []int32, correlation float64, getSize func(row int) float64) []float64 {
	sizes, effects := sumByKey(clusters, getSize), make([]float64, len(clusters))
	for row, cluster := range clusters {
		effects[row] = 1 + max(0, sizes[cluster]-1)*correlation
	}
	return effects
}

func sumByKey(keys []int32, getSize func(row int) float64) (sums []float64) {
	for row, key := range keys {
		sums = append(sums, make([]float64, max(0, int(key)+1-len(sums)))...)
		sums[key] += getSize(row)
	}
	return sums
}

// estimateCorrelation returns the one-way ANOVA estimate of the intraclass correlation, summed
// over the outcomes' indicators and clamped to [0, 1]. A row counts as getSize(row) rows.
func estimateCorrelation(clusters, outcomes []int32, getSize func(row int) float64) float64 {
	sizes, outcomeSizes := sumByKey(clusters, getSize), sumByKey(outcomes, getSize)
	n, clusterCount := floats.Sum(sizes), float64(floats.Count(func(size float64) bool { return size > 0 }, sizes))
	if n < clusterCount+0.5 {
		return 0 // every cluster is one row
	}
	cellSizes := map[[2]int32]float64{}
	for row, outcome := range outcomes {
		cellSizes[[2]int32{clusters[row], outcome}] += getSize(row)
	}
	var within, total, meanSize float64 // the first two are sums of squares
	for row, outcome := range outcomes {
		w, size := getSize(row), sizes[clusters[row]]
		within += w * (1 - cellSizes[[2]int32{clusters[row], outcome}]/size)
		total += w * (1 - outcomeSizes[outcome]/n)
		meanSize += w * size / n
	}
	switch {
	case total <= 0:
		return 0
	case within <= 0 || clusterCount < 2:
		return 1
	}
	between := (total - within) / (clusterCount - 1)
	within /= n - clusterCount
	typicalSize := (n - meanSize) / (clusterCount - 1)
	return max(0, min(1, (between-within)/(between+(typicalSize-1)*within)))
}
