package learn

import (
	"context"
	"math"
	"slices"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
)

// getTrainingWeights matches the rows of a group unless the objective depends on the classes' rates.
func (l *learner) getTrainingWeights(subset validation.Subset) []float64 {
	if g := l.goal; g.MaximizeF1 || g.MaxRate > 0 || g.ClassWeights != nil || g.Points {
		return l.structure.GetTrainingWeights(subset)
	}
	return l.structure.GetMatchedWeights(subset)
}

// needsRetry reports whether the group discount may be why a fit has no rules, with enough groups to test others.
func (l *learner) needsRetry(f *fit) bool {
	const minGroups = 10
	return l.allowsRetry && len(f.Rules.Rules) == 0 && l.structure.HasDiscount() && slices.Max(l.structure.Groups) >= minGroups
}

// learnWithRetries is learnRules, repeated if the group discount leaves no rule: with more weight on each group, and then with the
// same weights and the fallback to F1. It keeps new rules only if they beat the baseline on held-out groups, and chance significantly.
func (j *Job) learnWithRetries(ctx context.Context, timeFraction float64, structure *validation.Structure, exclusions []input.LeftOut) (*trainingRun, error) {
	first := j.limitTime(timeFraction)
	first.allowsRetry = true
	r, err := first.learnRules(ctx, structure, exclusions)
	if err != nil || !r.needsRetry(r.final) {
		return r, err
	}
	structures := []*validation.Structure{structure.RelaxDiscount(0.5)}
	if r.minority != (minority{}) && !j.Points {
		structures = append(structures, structure)
	}
	for _, structure := range structures {
		trial := j.limitTime(0.5)
		trial.Scheme = validation.Scheme{Method: validation.Folds, Size: 5} // tests every group, also in a table in order of time
		candidate, err := trial.learnRules(ctx, structure, exclusions)
		if err != nil {
			return nil, err
		}
		if _, beatsBaseline, _ := candidate.againstBaseline(); len(candidate.Rules.Rules) == 0 || !beatsBaseline || !exceedsChance(candidate.Validation.Score) {
			continue
		}
		if r.split.Scheme == trial.Scheme {
			return candidate, nil
		}
		return j.limitTime(0.5).learnRules(ctx, structure, exclusions)
	}
	return r, nil
}

// exceedsChance reports whether the classes' recalls sum to significantly more than 1, as no guess does.
// With unequal classes, this test has more power than a comparison of accuracy with the baseline.
func exceedsChance(score *scoring.Score) bool {
	var recallSum, margin float64
	for _, class := range score.Classes {
		recallSum, margin = recallSum+class.Recall, math.Hypot(margin, class.Recall-class.RecallInterval[0])
	}
	return recallSum-margin > 1
}
