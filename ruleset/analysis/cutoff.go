package analysis

import (
	"context"

	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// MoveCutoff returns a copy of the rules whose bands decide the positive class from a score up or, under a
// descending order, below it. It moves the edge of one band there, if it can one that leaves every band a
// possible score. The points stay, and the counts are those of the original.
func MoveCutoff(ctx context.Context, rules *ruleset.RuleSet, cutoff float64) (*ruleset.RuleSet, error) {
	candidates, err := scorecard.ListCutoffMoves(rules, cutoff)
	if err != nil {
		return nil, err
	}
	if len(candidates) > 1 && countDeadRules(ctx, candidates[1]) < countDeadRules(ctx, candidates[0]) {
		return candidates[1], nil
	}
	return candidates[0], nil
}

// countDeadRules counts only those that are proved dead within explainLimit.
func countDeadRules(ctx context.Context, rules *ruleset.RuleSet) (count int) {
	s := solver.New(ctx, explainLimit, nil, rules)
	for position := 0; s != nil && position <= len(rules.Rules); position++ {
		if fires(s, s.Lists[0].Boxes, position) == solver.None {
			count++
		}
	}
	return count
}
