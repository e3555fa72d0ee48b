package learn

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// sumWeightsByRule returns, by rule position with the default last, the weight of the
// training rows that a fit's rule decides, and of those in class 1. They sum to 1 over all rows.
func (l *learner) sumWeightsByRule(f *fit) (weights, classWeights []float64) {
	weights, classWeights = make([]float64, len(f.Rules.Rules)+1), make([]float64, len(f.Rules.Rules)+1)
	for i, row := range f.Train.Rows {
		weights[f.decided.Positions[row]] += f.Train.GetWeight(i)
		classWeights[f.decided.Positions[row]] += f.Train.GetWeight(i) * float64(l.Data.Labels[row])
	}
	scale := 1 / floats.Sum(weights)
	floats.Scale(scale, weights)
	floats.Scale(scale, classWeights)
	return weights, classWeights
}

// measureOperatingPoint returns the fraction of its training rows for which a fit decides class 1 of two.
func (l *learner) measureOperatingPoint(f *fit) (fraction float64) {
	weights, _ := l.sumWeightsByRule(f)
	for position, class := range getRuleClasses(f.Rules) {
		fraction += weights[position] * float64(class)
	}
	return fraction
}

// moveOperatingPoint changes the decisions of a fit's unlocked rules, in order of their training
// rates of class 1, so that it decides that class for as nearly the given fraction of its training rows as it can.
func (l *learner) moveOperatingPoint(f *fit, fraction float64) {
	weights, classWeights := l.sumWeightsByRule(f)
	var positions []int
	for position, class := range getRuleClasses(f.Rules) {
		if position < len(f.Rules.Rules) && f.Rules.Rules[position].Locked {
			fraction -= weights[position] * float64(class)
		} else if weights[position] > 0 {
			positions = append(positions, position)
		}
	}
	slices.SortStableFunc(positions, func(p, q int) int { return cmp.Compare(classWeights[q]/weights[q], classWeights[p]/weights[p]) })
	f.Rules = f.Rules.Clone()
	for _, position := range positions {
		class := 0
		if fraction > weights[position]/2 {
			class = 1
		}
		f.Rules.Rule(position).Then, fraction = l.target.Classes[class], fraction-weights[position]
	}
}
