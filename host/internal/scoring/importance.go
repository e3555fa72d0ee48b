package scoring

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
)

// MeasureImportances returns, by feature, each input's fraction of the rules' work, from the file alone.
// A rule's work is the Gini impurity that it removes from the counts that reach it, or 1 if any rule lacks
// counts. The features that it tests share that equally, as do the operands of a formula. A score
// of points passes its share on in proportion to each column's span of points.
func MeasureImportances(rules *ruleset.RuleSet) []float64 {
	importances := make([]float64, len(rules.Features))
	for position, gain := range listImpurityGains(rules) {
		tests := rules.Rules[position].When
		for _, t := range tests {
			importances[t.Feature] += gain / float64(len(tests))
		}
	}
	for feature := len(importances) - 1; feature >= 0; feature-- {
		if !rules.Features[feature].Derived() || importances[feature] == 0 {
			continue
		}
		weights := weighOperands(rules, feature)
		if total := floats.Sum(weights); total > 0 {
			floats.AddScaled(importances, importances[feature]/total, weights)
		}
		importances[feature] = 0
	}
	if total := floats.Sum(importances); total > 0 {
		floats.Scale(1/total, importances)
	}
	return importances
}

func listImpurityGains(rules *ruleset.RuleSet) []float64 {
	// measurePurity is the weight of some rows times one less their Gini impurity.
	measurePurity := func(weights []float64) float64 {
		return floats.Dot(weights, weights) / max(floats.Sum(weights), math.SmallestNonzeroFloat64)
	}
	gains, below, cells := make([]float64, len(rules.Rules)+1), make([]float64, len(rules.Target.Classes)), Recorded(rules).cells
	hasCounts := true
	for position := len(rules.Rules); position >= 0; position-- {
		decided := make([]float64, len(below))
		for class, cell := range cells[position] {
			decided[class] = cell.weight
		}
		separate := measurePurity(decided) + measurePurity(below)
		floats.Add(below, decided)
		gains[position], hasCounts = max(0, separate-measurePurity(below)), hasCounts && rules.Rule(position).Counts != nil
	}
	for position := range gains {
		if !hasCounts {
			gains[position] = 1
		}
	}
	return gains[:len(rules.Rules)]
}

// weighOperands returns a weight for each feature, which is 0 unless a derived feature names it.
func weighOperands(rules *ruleset.RuleSet, feature int) []float64 {
	weights := make([]float64, len(rules.Features))
	if feature != rules.ScoreFeature() || rules.Features[feature].Points == nil {
		for _, operand := range rules.Features[feature].Operands() {
			weights[operand] = 1
		}
		return weights
	}
	attribution := scorecard.NewAttribution(rules)
	for _, column := range attribution.Columns {
		lowest, highest := math.MaxInt, math.MinInt
		for _, r := range column.Ranges {
			lowest, highest = min(lowest, r.Points), max(highest, r.Points)
		}
		weights[column.Feature] = float64(highest - lowest)
		for _, link := range column.Links {
			combination := &attribution.Combinations[link.Combination]
			weights[column.Feature] += math.Abs(float64(combination.Points)) / float64(len(combination.Parts))
		}
	}
	return weights
}
