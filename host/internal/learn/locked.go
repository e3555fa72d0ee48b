package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// getLockedRules returns the locked rules as a list of their own, or nil if there are none. A
// learned default depends on the other learned rules, so the best class for the open rows replaces it.
func (r *trainingRun) getLockedRules() *ruleset.RuleSet {
	if len(r.prior.locked.Rules) == 0 {
		return nil
	}
	locked := *r.prior.locked
	if locked.Default.Then = r.Prior.Default.Then; IsGenerated(r.Prior) || !slices.Contains(r.target.Classes, locked.Default.Then) {
		locked.Default.Then, _ = r.bestClass(r.final)
	}
	return &locked
}

// GetObjective returns the objective that the rules were learned for.
func (o *Outcome) GetObjective() scoring.Objective {
	var costs map[string]float64
	for class, cost := range o.Goal.ClassWeights {
		if costs == nil {
			costs = map[string]float64{}
		}
		costs[o.Rules.Target.Classes[class]] = cost
	}
	return scoring.NewObjective(o.Rules.Target.Positive, o.Goal.MaximizeF1, costs, o.Goal.MaxRate)
}

// measureGain compares the locked rules alone with rules that were learned below them, on held-out rows.
func (r *trainingRun) measureGain() (*Gain, error) {
	if r.LockedRules == nil {
		return nil, nil
	}
	if independent := r.prior.independent; independent != nil && countLocked(independent) < len(r.LockedRules.Rules) {
		r.notices = append(r.notices, "the locked rules were learned from these rows, so the gain over them can be measured only with "+setting.Test)
		return nil, nil
	}
	locked, err := decideTable(r.LockedRules, r.Data.Table, r.Data.Labels)
	if err != nil {
		return nil, err
	}
	comparison := &scoring.Comparison{}
	for _, f := range r.validators {
		comparison.AddDecisions(r.LockedRules, f.Rules, r.selectRows(locked, f.Test), f.decided.Pick(f.Test.Rows))
	}
	objective := r.GetObjective()
	return &Gain{objective, comparison.MeasureObjective(objective)}, nil
}

func countLocked(rules *ruleset.RuleSet) int {
	return len(slices.DeleteFunc(slices.Clone(rules.Rules), func(r ruleset.Rule) bool { return !r.Locked }))
}

// dropObsoleteRules removes the rules that were learned below locked ones and decide
// none of the latest rows. A rule that has paused before, or tests a part of a date or a duration, stays.
func (r *trainingRun) dropObsoleteRules(ctx context.Context) (err error) {
	f, lockedCount := r.final, len(r.prior.locked.Rules)
	if lockedCount == 0 || f.Rules.Target.Score != "" {
		return nil
	}
	latestRows := f.Test.Rows
	if isLatest := r.structure.SelectLatest(); isLatest != nil {
		latestRows = r.structure.NewSubset(isLatest).Rows
	} else if r.split.Scheme.Method != validation.Last {
		return nil
	}
	isCurrent := r.findCurrentRules(latestRows)
	rules, notices := *f.Rules, []string{}
	rules.Rules = nil
	for position, rule := range f.Rules.Rules {
		if position < lockedCount || isCurrent[position] || slices.ContainsFunc(rule.When, func(t ruleset.Test) bool { return r.willRecur(f.Rules, t.Feature) }) {
			rules.Rules = append(rules.Rules, rule)
		} else {
			notices = append(notices, fmt.Sprintf("dropped the learned rule `%s`, which decides none of the latest %s", phrase.Printable(f.Rules.FormatWhen(rule.When)), figure.Of(len(latestRows), "row")))
		}
	}
	// Without a rule that blocks a later one, a monotone constraint may no longer hold.
	if len(notices) == 0 || analysis.RequireMonotone(ctx, &rules) != nil {
		return ctx.Err()
	}
	f.Rules, r.notices = rules.Compact(0), append(r.notices, notices...)
	f.decided, err = decideTable(f.Rules, r.Data.Table, r.Data.Labels)
	return err
}

// findCurrentRules marks, by position, the final rules that decide one of latestRows,
// and those that have resumed after a pause about as long as their present one.
func (r *trainingRun) findCurrentRules(latestRows []int) []bool {
	const minPauseRatio = 0.75
	positions := slices.Clone(r.final.decided.Positions)
	isCurrent := make([]bool, len(r.final.Rules.Rules)+1)
	for _, row := range latestRows {
		isCurrent[positions[row]] = true
	}
	if order := r.structure.Order; order != nil && order.Descending {
		slices.Reverse(positions)
	}
	lastRows, longestPauses := slices.Repeat([]int{-1}, len(isCurrent)), make([]int, len(isCurrent))
	for row, position := range positions {
		if lastRows[position] >= 0 {
			longestPauses[position] = max(longestPauses[position], row-lastRows[position])
		}
		lastRows[position] = row
	}
	for position, pause := range longestPauses {
		isCurrent[position] = isCurrent[position] || float64(pause) >= minPauseRatio*float64(len(positions)-lastRows[position])
	}
	return isCurrent
}

// willRecur reports whether a feature's earlier values will occur again although the latest rows lack them.
func (r *trainingRun) willRecur(rules *ruleset.RuleSet, feature int) bool {
	formula := rules.Features[feature].Formula
	return formula != nil && formula.Op.OnDates() && formula.Op != ruleset.OpYear || r.testsDuration(rules.Inputs(feature))
}
