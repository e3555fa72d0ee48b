package learn

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/ruleset"
)

// A direction is the way in which a class's rate moves with one number, taken alone.
type direction struct {
	feature  int
	sign     int
	deviance float64 // that the trend explains
}

// listDirections returns the numbers' clear trends, but not one that the other numbers reverse.
// Richer people may borrow more and default less, though at any income a larger loan is riskier.
func (l *learner) listDirections(class int32, subset validation.Subset) (directions []direction, reversed []int) {
	const maxRegressorCount = 50
	for feature := range l.Data.Features {
		if l.offered[feature].Type != ruleset.Number {
			continue
		}
		if t := l.measureTrend(feature, class, subset); t.getDirection() != 0 {
			directions = append(directions, direction{feature, t.getDirection(), max(t.rising, t.falling)})
		}
	}
	slices.SortStableFunc(directions, func(a, b direction) int { return cmp.Compare(b.deviance, a.deviance) })
	reversed = l.findReversed(directions[:min(len(directions), maxRegressorCount)], class, subset)
	return slices.DeleteFunc(directions, func(d direction) bool { return slices.Contains(reversed, d.feature) }), reversed
}

// findReversed regresses the class on the numbers' ranks. It returns the features whose coefficient
// is against their direction, significantly and for a material part of what the regression explains.
func (l *learner) findReversed(directions []direction, class int32, subset validation.Subset) (features []int) {
	const minSquaredT, minExplainedFraction, ridge = 16, 0.03, 1e-6
	count := len(directions)
	if count < 2 {
		return nil
	}
	rows, weights := l.sampleTrendRows(subset)
	data := mat.NewDense(len(rows), count+1, nil)
	for i, d := range directions {
		data.SetCol(i, l.rankValues(d.feature, rows))
	}
	var totalWeight float64
	for i, row := range rows {
		if totalWeight += weights[i]; l.Data.Labels[row] == class {
			data.Set(i, count, 1)
		}
	}
	var correlations mat.SymDense
	stat.CorrelationMatrix(&correlations, data, weights)
	for i := range count {
		correlations.SetSym(i, i, 1+ridge)
	}
	var inverse mat.Dense
	if inverse.Inverse(correlations.SliceSym(0, count)) != nil {
		return nil
	}
	var coefficients mat.VecDense
	withClass := mat.NewVecDense(count, mat.Col(nil, count, &correlations)[:count])
	coefficients.MulVec(&inverse, withClass)
	explained := mat.Dot(&coefficients, withClass)
	for i, d := range directions {
		coefficient := coefficients.AtVec(i)
		partial := coefficient * coefficient / inverse.At(i, i) // the fall in R² without the feature
		if coefficient*float64(d.sign) < 0 && partial > minExplainedFraction*explained && partial*totalWeight > minSquaredT*(1-explained) {
			features = append(features, d.feature)
		}
	}
	return features
}

// rankValues returns each row's mid-rank among the ordinary values, and the middle rank for a missing or special one.
func (l *learner) rankValues(feature int, rows []int) []float64 {
	numbers := l.table.Columns[feature].Numbers
	var sorted []float64
	for _, row := range rows {
		if l.isOrdinary(feature, numbers[row]) {
			sorted = append(sorted, numbers[row])
		}
	}
	slices.Sort(sorted)
	ranks := make([]float64, len(rows))
	for i, row := range rows {
		first, end := 0, len(sorted)
		if x := numbers[row]; l.isOrdinary(feature, x) {
			first, _ = slices.BinarySearch(sorted, x)
			end, _ = slices.BinarySearch(sorted, math.Nextafter(x, math.Inf(1)))
		}
		ranks[i] = float64(first+end) / 2
	}
	return ranks
}
