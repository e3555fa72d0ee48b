package points

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// nobody is the cut-off that no score reaches.
const nobody = math.MaxInt

// cutoff returns the lowest score that should decide the positive class.
func (s *search) cutoff(levels []stretch) int {
	if s.Goal.MaxRate > 0 {
		return s.cutoffAtRate(levels)
	}
	// Half the labels, for where the model is wrong, and half the model, for where they are few.
	believed := func(st stretch) tally {
		return tally{st.observed.rows, (st.observed.positives + st.expected.positives) / 2}
	}
	var all, above tally
	for _, level := range levels {
		all = all.plus(believed(level))
	}
	cutoff, best, others := nobody, 0.0, 0.0
	for i, level := range slices.Backward(levels) {
		above, others = above.plus(believed(level)), others+s.otherWorth(level)*(1-believed(level).rate())*level.observed.rows
		worth := s.cost(s.Positive)*above.positives - others
		if s.Goal.MaximizeF1 {
			worth = above.positives / (all.positives + above.rows)
		}
		onGrid := i > 0 && s.gridCell(levels[i-1].low) != s.gridCell(level.low)
		if worth > best && onGrid && min(above.rows, all.rows-above.rows) >= min(s.leastBand(), all.positives/4, (all.rows-all.positives)/4) {
			cutoff, best = level.low, worth
		}
	}
	return cutoff
}

// cutoffAtRate flags as many rows as the rate allows, or as catch anything.
func (s *search) cutoffAtRate(levels []stretch) int {
	cutoff, left := nobody, s.Goal.MaxRate*s.total
	for _, level := range slices.Backward(levels) {
		left -= level.observed.rows
		if left < 0 {
			break
		}
		if level.observed.positives > 0 {
			cutoff = level.low
		}
	}
	return cutoff
}

// flagged returns how many of the highest bands decide the positive class.
// Under accuracy or costs, that agrees with the counts that the bands will show.
func (s *search) flagged(bands []stretch, cutoff int) (count int) {
	var gain, best float64
	for i, band := range slices.Backward(bands) {
		gain += s.cost(s.Positive)*band.observed.positives - s.otherWorth(band)*(band.observed.rows-band.observed.positives)
		switch {
		case s.Goal.MaxRate > 0 || s.Goal.MaximizeF1:
			if band.low >= cutoff {
				count++
			}
		case gain > best:
			count, best = len(bands)-i, gain
		}
	}
	return count
}

// cost is that of missing a class.
func (s *search) cost(class int) float64 {
	if s.Goal.ClassWeights == nil {
		return 1
	}
	return s.Goal.ClassWeights[class]
}

// otherWorths returns what deciding each class is worth on rows with the given
// weights by class, and -1 for the positive class.
func (s *search) otherWorths(classes []float64) []float64 {
	worths := make([]float64, len(classes))
	for class, weight := range classes {
		worths[class] = s.cost(class) * weight
	}
	worths[s.Positive] = -1
	return worths
}

// otherWorth is what the best other class is worth, for each row of a stretch that is not positive.
func (s *search) otherWorth(st stretch) float64 {
	worths := s.otherWorths(st.classes)
	if others := st.observed.rows - st.observed.positives; others > 1e-9 {
		return floats.Max(worths) / others
	}
	return s.cost(floats.MaxIdx(worths))
}

// otherClass is the class of a band that is not flagged. Under a trend all such
// bands share one, or a falling score could move a record out of its class.
func (s *search) otherClass(band stretch, unflagged []stretch) int {
	if slices.ContainsFunc(s.Trends, func(t Trend) bool { return t != Free }) {
		band = unflagged[0]
		for _, other := range unflagged[1:] {
			band = band.plus(other)
		}
	}
	return floats.MaxIdx(s.otherWorths(band.classes))
}
