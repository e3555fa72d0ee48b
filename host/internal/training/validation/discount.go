package validation

import "math"

// GetTrainingWeights returns weights whose sum is the number of independent
// observations in the subset, or nil if each is 1.
func (s *Structure) GetTrainingWeights(subset Subset) []float64 {
	if subset.Weights == nil && s.Groups == nil {
		return nil
	}
	scale, weights := s.getWeightScale(subset), s.getClusterEffects(subset)
	for i, effect := range weights {
		weights[i] = scale * subset.GetWeight(i) / math.Pow(effect, 1-s.discountRelaxation)
	}
	return weights
}

// GetMatchedWeights is GetTrainingWeights, except that rows of one group that differ in class are matched,
// and are not discounted: their contrast is free of the group's effect. A group's two largest classes regain
// equal weights, so a rule that decides the group as a whole gains nothing. That holds only for unweighted
// accuracy, since the classes' rates change.
func (s *Structure) GetMatchedWeights(subset Subset) []float64 {
	weights := s.GetTrainingWeights(subset)
	if !s.HasDiscount() {
		return weights
	}
	scale := s.getWeightScale(subset)
	getDiscount := func(i int) float64 { return scale*subset.GetWeight(i) - weights[i] }
	cells := newPartition(len(weights), func(i int) (uint64, bool) { // by group and class
		return uint64(s.Groups[subset.Rows[i]])<<32 | uint64(s.data.Labels[subset.Rows[i]]), true
	})
	cellDiscounts := sumByKey(cells.setOf, getDiscount)
	largest, secondLargest := make([]float64, len(s.Groups)), make([]float64, len(s.Groups)) // by group
	for cell, discount := range cellDiscounts {
		group := s.Groups[subset.Rows[cells.firstRows[cell]]]
		largest[group], secondLargest[group] = max(largest[group], discount), max(secondLargest[group], min(largest[group], discount))
	}
	for i, row := range subset.Rows {
		if discount := cellDiscounts[cells.setOf[i]]; discount > 0 {
			weights[i] += getDiscount(i) * min(1, secondLargest[s.Groups[row]]/discount)
		}
	}
	return weights
}

// HasDiscount reports whether the rows of a group count for less than independent rows in training.
func (s *Structure) HasDiscount() bool { return s.labelCorrelation > 0 }

// RelaxDiscount returns a structure whose training weights are divided by the design effect
// to the power 1 - relaxation. The design effect holds for a mean, and understates what a
// group says about columns that vary within it. The splits and the intervals do not change.
func (s *Structure) RelaxDiscount(relaxation float64) *Structure {
	relaxed := *s
	relaxed.discountRelaxation = relaxation
	return &relaxed
}
