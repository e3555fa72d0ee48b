package encode

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

const labelCutRows = 30_000 // the most rows that label cuts are found from

// needsLabelCuts reports whether the class changes within bins, as it does when
// a column holds more bands than it has cuts. It is a runs test: in each bin,
// neighbouring values share a class far more often than the bin's mix explains.
func needsLabelCuts(sorted []observation, cuts []Cut, classes int) bool {
	const fewestPairs, deviations = 100, 6
	var excess, variance float64
	counts := make([]float64, classes)
	for _, bin := range splitAtCuts(sorted, cuts) {
		clear(counts)
		var alike, pairs, agreeing float64
		for i, o := range bin {
			alike += 2 * counts[o.label]
			counts[o.label]++
			if i > 0 && o.value != bin[i-1].value {
				pairs++
				if o.label == bin[i-1].label {
					agreeing++
				}
			}
		}
		if pairs > 0 {
			// Each pair stands for the rows that share its values.
			rows := float64(len(bin))
			chance, stands := alike/(rows*(rows-1)), (rows-1)/pairs
			excess += stands * (agreeing - pairs*chance)
			variance += stands * stands * pairs * chance * (1 - chance)
		}
	}
	return excess > fewestPairs+deviations*math.Sqrt(variance)
}

// splitAtCuts returns the observations of each bin that has any.
func splitAtCuts(sorted []observation, cuts []Cut) (bins [][]observation) {
	for _, cut := range cuts {
		end, _ := slices.BinarySearchFunc(sorted, cut.Least(), func(o observation, x float64) int { return cmp.Compare(o.value, x) })
		if end > 0 {
			bins, sorted = append(bins, sorted[:end]), sorted[end:]
		}
	}
	if len(sorted) > 0 {
		bins = append(bins, sorted)
	}
	return bins
}

// addLabelCuts adds the cuts at which the class clearly changes. Where there is
// no room for all, quantile cuts that part no classes make way first.
func (c *Column) addLabelCuts(e *Examples) {
	var sample []weighted
	for row := 0; row < len(e.Labels); row += 1 + len(e.Labels)/labelCutRows {
		sample = append(sample, weighted{row, e.Weights[row]})
	}
	sorted := observe(e, c.Feature, sample)
	penalty := math.Log(float64(len(sorted)))/2 + math.Log(float64(e.Classes)) + 2
	var found []Cut
	for _, bin := range splitAtCuts(sorted, c.Cuts) {
		for _, at := range changePoints(bin, e.Classes, penalty) {
			found = append(found, Cut{Value: c.Ruler.Between(bin[at-1].value, bin[at].value, 0)})
		}
	}
	cuts := tidyCuts(slices.Concat(c.Cuts, found))
	const room = MaxBins - 2
	if len(cuts) > room {
		cuts = dropIdleCuts(cuts, sorted, e.Classes)
	}
	if len(cuts) > room {
		for i := range room {
			cuts[i] = cuts[i*len(cuts)/room]
		}
		cuts, c.Capped = cuts[:room], true
	}
	c.Cuts, c.Striped = c.Ruler.graded(cuts), true
}

// changePoints cuts sorted observations into the stretches of least summed
// entropy plus a penalty for each, by dynamic programming, and returns where
// each stretch but the first starts.
func changePoints(sorted []observation, classes int, penalty float64) (points []int) {
	xLogX := func(x float64) float64 { return x * math.Log(max(x, 1e-300)) }
	cost, start := make([]float64, len(sorted)+1), make([]int, len(sorted)+1)
	counts := make([]float64, classes)
	between := func(at int) bool { return at == 0 || at == len(sorted) || sorted[at-1].value != sorted[at].value }
	for end := 1; end <= len(sorted); end++ {
		cost[end] = math.Inf(1)
		if !between(end) {
			continue
		}
		clear(counts)
		var weight, purity float64
		for from := end - 1; from >= 0; from-- {
			o := sorted[from]
			purity += xLogX(counts[o.label]+o.weight) - xLogX(counts[o.label])
			counts[o.label] += o.weight
			weight += o.weight
			if total := cost[from] + xLogX(weight) - purity + penalty; total < cost[end] {
				cost[end], start[end] = total, from
			}
		}
	}
	for at := start[len(sorted)]; at > 0; at = start[at] {
		points = append(points, at)
	}
	return points
}

// dropIdleCuts removes the cuts that have the same commonest class on both sides.
func dropIdleCuts(cuts []Cut, sorted []observation, classes int) (kept []Cut) {
	last := int32(-1)
	counts := make([]float64, classes)
	for _, bin := range splitAtCuts(sorted, cuts) {
		clear(counts)
		commonest := bin[0].label
		for _, o := range bin {
			counts[o.label] += o.weight
			if counts[o.label] > counts[commonest] {
				commonest = o.label
			}
		}
		if last >= 0 && commonest != last {
			above := sort.Search(len(cuts), func(i int) bool { return cuts[i].Least() > bin[0].value })
			kept = append(kept, cuts[above-1])
		}
		last = commonest
	}
	return kept
}
