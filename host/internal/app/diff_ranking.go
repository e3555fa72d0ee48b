package app

import (
	"cmp"
	"slices"

	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// rankings measures how well two rule sets rank one class.
type rankings struct {
	positive string
	classes  [2][]string
	tallies  [2]*scoring.Tally
	paired   *scoring.PairedAUC
}

// positiveOf returns the class that precision and recall speak of: the old
// file's, or the new one's, or the rarer of two by the old file's counts.
func positiveOf(rules [2]*ruleset.RuleSet) string {
	positive := cmp.Or(rules[0].Target.Positive, rules[1].Target.Positive)
	if classes := scoring.Recorded(rules[0]).Score().Classes; positive == "" && len(classes) == 2 && classes[0].Rows != classes[1].Rows {
		return slices.MinFunc(classes, func(p, q scoring.ClassScore) int { return cmp.Compare(p.Rows, q.Rows) }).Class
	}
	return positive
}

// newRankings gives copies of both rule sets the same positive class. It returns
// nil if one of the two cannot rank it.
func newRankings(rules [2]*ruleset.RuleSet, positive string) *rankings {
	r := &rankings{positive: cmp.Or(positive, positiveOf(rules))}
	for side := range rules {
		ranking := *rules[side]
		target := &ranking.Target
		if len(target.Classes) < 2 || !slices.Contains(target.Classes, r.positive) || target.Score != "" && target.Positive != r.positive {
			return nil
		}
		target.Positive = r.positive
		rules[side], r.classes[side], r.tallies[side] = &ranking, target.Classes, scoring.NewTally(&ranking)
	}
	r.paired = scoring.NewPairedAUC(rules[0], rules[1])
	return r
}

// add counts the labelled rows of a batch. A ranking asks only whether a row is
// positive, so all other rows go under one class.
func (r *rankings) add(decided [2]scoring.Rows, labels *table.Column, labelled []int) {
	for side := range decided {
		rows, positive := decided[side].Pick(labelled), slices.Index(r.classes[side], r.positive)
		for _, row := range labelled {
			class := (positive + 1) % len(r.classes[side])
			if labels.Value(row).Text == r.positive {
				class = positive
			}
			rows.Labels = append(rows.Labels, int32(class))
		}
		r.tallies[side].AddRows(rows)
		decided[side] = rows
	}
	r.paired.Add(decided[0], decided[1])
}

// compareAUC returns nil unless the rows hold the positive class and another.
func (r *rankings) compareAUC() *scoring.Change {
	if r == nil {
		return nil
	}
	difference, interval, ok := r.paired.Difference()
	if !ok {
		return nil
	}
	return &scoring.Change{Old: r.tallies[0].Score().AUC, New: r.tallies[1].Score().AUC, Difference: difference, Interval: interval}
}
