package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// fitScores learns a scorecard for each part of a split. If the cut-off for
// accuracy catches too little of the positive class, each part's moves to the
// band with the best F1. The points do not depend on the aim, so they stay.
func (l *learner) fitScores(ctx context.Context, parts []validation.Part, timeFraction float64) ([]*fit, error) {
	fits, err := l.fitParts(ctx, parts, timeFraction)
	if err != nil || fits[0].Rules.Target.Score == "" {
		return fits, err
	}
	recall := l.minorityRecall(fits[0])
	if recall >= MinAccuracyRecall {
		return fits, nil
	}
	for _, f := range fits {
		l.cutForF1(f)
	}
	l.goal.MaximizeF1 = true
	l.notices = append(l.notices, fmt.Sprintf("a cut-off aimed at accuracy would catch only %s of %q, so this one aims at its F1; %s",
		figure.Percent(recall), l.target.Positive, otherAims))
	return fits, nil
}

// cutForF1 lowers a fit's cut-off to the band that gives the best F1 on its
// training rows. The lowest band is never flagged.
func (l *learner) cutForF1(f *fit) {
	rules := f.Rules.Rules
	rows, positives := make([]float64, len(rules)+1), make([]float64, len(rules)+1)
	var all float64
	for i, position := range table.Pick(f.decided.Positions, f.Train.Rows) {
		w := f.Train.GetWeight(i)
		rows[position] += w
		if l.Data.Labels[f.Train.Rows[i]] == l.minority.class {
			positives[position], all = positives[position]+w, all+w
		}
	}
	var flagged, caught, best float64
	lowest := -1
	for at, r := range rules {
		if r.Locked && r.Then != l.target.Positive {
			continue
		}
		flagged, caught = flagged+rows[at], caught+positives[at]
		if f1 := 2 * caught / (all + flagged); f1 > best && !r.Locked {
			lowest, best = at, f1
		}
	}
	for at := range rules[:lowest+1] {
		if !rules[at].Locked {
			rules[at].Then = l.target.Positive
		}
	}
}

// scoredFate is the fate of a prior's rule that is not among the learned ones.
// It may live on as an item of their score, or be a band that new ones replace.
func (p *prior) scoredFate(old ruleset.Rule, learned *ruleset.RuleSet) string {
	score := learned.ScoreFeature()
	switch {
	case score < 0:
	case slices.ContainsFunc(old.When, func(t ruleset.Test) bool { return p.all.Features[t.Feature].Points != nil }):
		return "replaced"
	case slices.ContainsFunc(learned.Features[score].Points, func(item ruleset.Item) bool { return item.ID == old.ID }):
		return "scored"
	}
	return "dropped"
}
