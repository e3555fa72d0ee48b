package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/neurorule/nrhost/host/internal/training/validation"
)

const (
	trendBinCount    = 20
	maxTrendRowCount = 20_000

	// minTrendDeviance is about the 1% point of the isotonic likelihood-ratio test on trendBinCount bins.
	minTrendDeviance = 11.0
)

// A trend holds how much deviance of a class a number explains when the class's rate may
// only rise with it, may only fall, or is free in each bin.
type trend struct {
	rising, falling, free float64
	binCount              int
}

// A rateBin holds the weight of some rows, and of those among them that have the class.
type rateBin struct{ weight, classWeight float64 }

func (b rateBin) add(other rateBin) rateBin {
	return rateBin{b.weight + other.weight, b.classWeight + other.classWeight}
}

func (b rateBin) getRate() float64 { return b.classWeight / b.weight }

// sampleTrendRows returns at most maxTrendRowCount evenly spaced rows, with their training weights.
func (l *learner) sampleTrendRows(subset validation.Subset) (rows []int, weights []float64) {
	all := l.structure.GetTrainingWeights(subset)
	for i := 0; i < len(subset.Rows); i += 1 + len(subset.Rows)/maxTrendRowCount {
		weight := 1.0
		if all != nil {
			weight = all[i]
		}
		rows, weights = append(rows, subset.Rows[i]), append(weights, weight)
	}
	return rows, weights
}

func (l *learner) isOrdinary(feature int, x float64) bool {
	return !math.IsNaN(x) && !l.features[feature].IsSpecial(x)
}

// measureTrend omits the rows in which the feature is missing or special.
func (l *learner) measureTrend(feature int, class int32, subset validation.Subset) trend {
	type observation struct {
		value float64
		rateBin
	}
	var observations []observation
	var total rateBin
	rows, weights := l.sampleTrendRows(subset)
	for i, row := range rows {
		o := observation{l.table.Columns[feature].Numbers[row], rateBin{weight: weights[i]}}
		if l.Data.Labels[row] == class {
			o.classWeight = o.weight
		}
		if l.isOrdinary(feature, o.value) && o.weight > 0 {
			observations, total = append(observations, o), total.add(o.rateBin)
		}
	}
	slices.SortFunc(observations, func(a, b observation) int { return cmp.Compare(a.value, b.value) })
	var byValue []rateBin
	var modeWeight float64
	for i, o := range observations {
		if i == 0 || o.value != observations[i-1].value {
			byValue = append(byValue, rateBin{})
		}
		last := &byValue[len(byValue)-1]
		*last = last.add(o.rateBin)
		modeWeight = max(modeWeight, last.weight)
	}
	// A column that is mostly 0 still gets bins for its other values.
	minWeight := (total.weight - modeWeight) / trendBinCount
	var bins []rateBin
	for _, b := range byValue {
		if len(bins) == 0 || bins[len(bins)-1].weight >= minWeight {
			bins = append(bins, rateBin{})
		}
		bins[len(bins)-1] = bins[len(bins)-1].add(b)
	}
	null := sumDeviance(total)
	return trend{null - sumDeviance(poolViolators(bins, 1)...), null - sumDeviance(poolViolators(bins, -1)...), null - sumDeviance(bins...), len(bins)}
}

// poolViolators is isotonic regression: it merges neighbours until their rates times sign rise.
func poolViolators(bins []rateBin, sign float64) (pooled []rateBin) {
	for _, b := range bins {
		for len(pooled) > 0 && sign*pooled[len(pooled)-1].getRate() >= sign*b.getRate() {
			b, pooled = b.add(pooled[len(pooled)-1]), pooled[:len(pooled)-1]
		}
		pooled = append(pooled, b)
	}
	return pooled
}

func sumDeviance(bins ...rateBin) (deviance float64) {
	for _, b := range bins {
		for _, part := range [...]float64{b.classWeight, b.weight - b.classWeight} {
			if part > 0 {
				deviance -= 2 * part * math.Log(part/b.weight)
			}
		}
	}
	return deviance
}

// getDirection returns 1 or -1 for a significant trend that leaves little unexplained, and otherwise 0.
func (t trend) getDirection() int {
	const maxUnexplainedFraction = 0.1
	explained, freedom := max(t.rising, t.falling), float64(t.binCount-1)
	if explained < minTrendDeviance || t.free-explained > freedom+2*math.Sqrt(2*freedom)+maxUnexplainedFraction*explained {
		return 0
	}
	return cmp.Compare(t.rising, t.falling)
}

// isMostlyFalling reports whether a fall is significant, and explains at least twice what a rise does.
func (t trend) isMostlyFalling() bool { return t.falling >= max(minTrendDeviance, 2*t.rising) }
