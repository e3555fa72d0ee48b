package validation

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// maxRankDistance is the difference in rank up to which two values of a column are near. It exceeds the step of a rounded number.
const maxRankDistance = 1.0 / 24

// findApproximateKey returns numeric columns in which the rows of an entity are near each other without being equal,
// and those entities, or nil. If hasExactKey, entities are known to exist, and only their near duplicates are sought.
func (a *analyzer) findApproximateKey(s *sample, hasExactKey bool) ([]*column, *partition) {
	const maxSubspaces, minInexactRatio = 2, 1.1
	subspaces := listSubspaces(a.listDimensions(s))
	for _, numbers := range subspaces[:min(len(subspaces), maxSubspaces)] {
		lastBin, isolated := s.findIsolatedClusters(numbers, getBin(maxRankDistance))
		if isolated == nil || !hasExactKey && !hasClusterEffect(isolated, lastBin) {
			continue
		}
		var columns []*column
		for _, c := range numbers {
			columns = append(columns, c.column)
		}
		clusters := a.clusterRows(numbers, getBinLimit(lastBin+gapBins)) // an entity that is split would leak
		if clusters == nil || float64(len(newEqualRows(columns, a.data.Table.Rows).sizes)) < minInexactRatio*float64(len(clusters.sizes)) {
			continue
		}
		if sampled := clusters.selectRows(s.rows); hasExactKey || s.areEntities(sampled) || s.estimateSetSize(sampled) >= maxEntityRows && a.resolveAmbiguousClusters() {
			return columns, clusters
		}
	}
	return nil, nil
}

// listSubspaces returns the maximal proper subsets of numbers in which rows that are near in
// all columns but one are often near in that one too. Those with the most near pairs come first.
func listSubspaces(numbers []*sampledColumn) (subspaces [][]*sampledColumn) {
	const minPairs, minConditionalRate = 16, 0.3 // the rate is 0.08 for an independent column
	if len(numbers) <= minKeyColumns {
		return nil
	}
	pairCounts := countNearPairs(numbers)
	isCohesive := func(mask int) bool {
		for i := range numbers {
			if pairCounts[mask] < minPairs || float64(pairCounts[mask]) < minConditionalRate*float64(pairCounts[mask&^(1<<i)]) {
				return false
			}
		}
		return true
	}
	var masks []int
	for mask := range len(pairCounts) - 1 {
		isMaximal := bits.OnesCount(uint(mask)) >= minKeyColumns && isCohesive(mask)
		for i := 0; i < len(numbers) && isMaximal; i++ {
			isMaximal = mask&(1<<i) != 0 || !isCohesive(mask|1<<i)
		}
		if isMaximal {
			masks = append(masks, mask)
		}
	}
	slices.SortStableFunc(masks, func(a, b int) int { return cmp.Compare(pairCounts[b], pairCounts[a]) })
	for _, mask := range masks {
		var subspace []*sampledColumn
		for i, c := range numbers {
			if mask&(1<<i) != 0 {
				subspace = append(subspace, c)
			}
		}
		subspaces = append(subspaces, subspace)
	}
	return subspaces
}

// countNearPairs returns, for each bit mask of numbers, how many sampled pairs of rows are near in all of those columns.
func countNearPairs(numbers []*sampledColumn) []int {
	const maxRows = 256
	rowCount := min(len(numbers[0].ranks), maxRows)
	pairCounts, masks := make([]int, 1<<len(numbers)), make([]uint32, rowCount)
	for probe := range rowCount {
		clear(masks)
		for i, c := range numbers {
			origin := c.ranks[probe]
			for row, rank := range c.ranks[:probe] {
				difference := rank - origin
				masks[row] |= math.Float32bits(difference*difference-maxRankDistance*maxRankDistance) >> 31 << i // the sign bit
			}
		}
		for _, mask := range masks[:probe] {
			pairCounts[mask]++
		}
	}
	for i := range numbers { // sum over supersets
		for mask := range pairCounts {
			if mask&(1<<i) == 0 {
				pairCounts[mask] += pairCounts[mask|1<<i]
			}
		}
	}
	return pairCounts
}
