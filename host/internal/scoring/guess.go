package scoring

import (
	"cmp"
	"math"
	"slices"
)

// A Sample is labelled rows on which to try how well one column tells the class.
type Sample struct {
	Labels  []int32
	Weights []float64 // by class, what a row counts for
}

// GuessErrors returns the shares of the rows that are guessed wrongly from the
// given values alone, and from nothing. A row is guessed from the others with
// its value or, for a rare value of an ordered column, from its neighbours.
// NaN is a value like any other.
func (s Sample) GuessErrors(values []float64, ordered bool) (alone, constant float64) {
	const neighbours = 2 // on each side
	rows, byClass := make([]int, len(values)), make([]float64, len(s.Weights))
	var total float64
	for row, label := range s.Labels {
		rows[row] = row
		byClass[label] += s.Weights[label]
		total += s.Weights[label]
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	votes := make([]float64, len(s.Weights))
	for start, end := 0, 0; start < len(rows); start = end {
		for end < len(rows) && cmp.Compare(values[rows[start]], values[rows[end]]) == 0 {
			end++
		}
		voters := rows[start:end]
		if ordered && len(voters) <= neighbours {
			voters = rows[max(0, start-neighbours):min(len(rows), end+neighbours)]
		}
		alone += s.outvoted(rows[start:end], voters, votes)
	}
	return alone / total, 1 - slices.Max(byClass)/total
}

// Certain returns the share of the rows whose value is common, and all but settles their class.
func (s Sample) Certain(values []float64) float64 {
	const purity = 0.98
	type cell struct {
		value float64
		label int32
	}
	withValue, inCell := map[float64]float64{}, map[cell]float64{}
	for _, value := range values {
		if !math.IsNaN(value) {
			withValue[value]++
		}
	}
	for row, value := range values {
		if withValue[value] >= FewestInGroup {
			inCell[cell{value, s.Labels[row]}]++
		}
	}
	var certain float64
	for c, rows := range inCell {
		if rows >= max(FewestInGroup, purity*withValue[c.value]) {
			certain += rows
		}
	}
	return certain / float64(len(values))
}

// outvoted returns the weight of the rows whose class does not lead among the
// other voters. The rows are voters too. It leaves votes as zeros.
func (s Sample) outvoted(rows, voters []int, votes []float64) (weight float64) {
	var leader int32
	for _, row := range voters {
		label := s.Labels[row]
		votes[label] += s.Weights[label]
		if votes[label] > votes[leader] {
			leader = label
		}
	}
	var runnerUp float64
	for _, row := range voters {
		if label := s.Labels[row]; label != leader {
			runnerUp = max(runnerUp, votes[label])
		}
	}
	for _, row := range rows {
		if label := s.Labels[row]; label != leader || votes[label]-s.Weights[label] <= runnerUp {
			weight += s.Weights[label]
		}
	}
	for _, row := range voters {
		votes[s.Labels[row]] = 0
	}
	return weight
}
