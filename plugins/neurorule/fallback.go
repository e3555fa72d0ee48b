package neurorule

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/refine"
	"github.com/neurorule/nrhost/ruleset"
)

// withoutNetwork searches on the labels alone, for a table in which the network
// found nothing: from few rows it can miss even a sharp pattern. The rules stand
// only if that search also beats a constant decision on rows that it has not seen.
func (j *job) withoutNetwork(ctx context.Context) {
	found := j.refine(ctx, nil)
	problem := j.problem(nil)
	if len(found.Rules) == 0 {
		return
	}
	utilities := floats.MulTo(j.examples.ClassWeights(), j.examples.ClassWeights(), found.ClassWeights)
	if j.unseenUtility(ctx, problem, found.ClassWeights) > floats.Max(utilities) {
		j.result.Notices = append(j.result.Notices, "the network found no pattern; these rules come from the labels alone, and held on rows that they were not learned from")
		return
	}
	j.result.Rules.Rules, j.result.Rules.Default.Then = nil, j.Target.Classes[problem.BestDefault(utilities)]
}

// challenge lets a search on the labels alone replace the rules of a small
// table, where pruning can lose a column that matters only beside another. That
// search must make fewer errors on rows that it has not seen than the rules make
// on their own. The job must be as it was before any column was dropped.
func (j *job) challenge(ctx context.Context, rules *ruleset.RuleSet, classWeights []float64) (better refine.Result, wins bool) {
	const fewRows, leastErrors, clearly = 500, 0.1, 0.75
	if j.rows.Len() > fewRows || j.Goal.Prior != nil || j.Goal.MaxRate > 0 || j.Goal.TimeLimit > 0 {
		return better, false
	}
	total := floats.Dot(j.examples.ClassWeights(), classWeights)
	errors := total - j.utility(rules, j.examples.Weights, classWeights)
	if errors < leastErrors*total {
		return better, false
	}
	problem := j.problem(nil)
	better = refine.Refine(ctx, problem, j.random)
	if total-j.utility(j.rulesOf(better), j.examples.Weights, classWeights) >= errors/3 {
		return better, false
	}
	return better, total-j.unseenUtility(ctx, problem, classWeights) < clearly*errors
}

func (j *job) rulesOf(found refine.Result) *ruleset.RuleSet {
	return &ruleset.RuleSet{Features: j.Features, Rules: found.Rules, Default: ruleset.Rule{Then: j.Target.Classes[found.Default]}}
}

// utility is the summed weight, times their class's, of the examples that the rules decide rightly.
func (j *job) utility(rules *ruleset.RuleSet, weights, classWeights []float64) (sum float64) {
	for row, weight := range weights {
		label := j.examples.Labels[row]
		if weight > 0 && rules.Rule(rules.Match(j.examples.Table.Record(row))).Then == j.Target.Classes[label] {
			sum += weight * classWeights[label]
		}
	}
	return sum
}

// unseenUtility cross-validates the search, and returns the summed class weight
// of the rows that it decides rightly.
func (j *job) unseenUtility(ctx context.Context, whole *refine.Problem, classWeights []float64) (utility float64) {
	ctx, cancel := j.untilShare(ctx, 1)
	defer cancel()
	for _, heldOut := range j.examples.Deal(innerParts, j.random) {
		floats.Mul(heldOut, j.examples.Weights)
		part := *whole
		examples, rows := j.examples.Reweighted(floats.SubTo(slices.Clone(heldOut), j.examples.Weights, heldOut))
		if len(rows) == 0 {
			continue
		}
		part.Examples, part.Rows, part.KeepChance, part.Progress = examples, j.rows.Select(rows), true, func(float64) {}
		utility += j.utility(j.rulesOf(refine.Refine(ctx, &part, j.random)), heldOut, classWeights)
	}
	return utility
}
