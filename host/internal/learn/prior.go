package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A prior holds an expert's rules over the table's own features and classes.
type prior struct {
	all, locked *ruleset.RuleSet

	independent       *ruleset.RuleSet // Settings.Prior without the rules that may have seen this table; nil if it has none
	locksLearnedRules bool             // some such rules are locked, and remain in independent
}

// fitPrior refuses a prior that does not fit the table.
func (l *learner) fitPrior() error {
	if l.Prior == nil {
		l.prior = &prior{all: l.emptyRules(), locked: l.emptyRules()}
		return nil
	}
	place, err := l.adoptFeatures()
	if err != nil {
		return err
	}
	l.prior = &prior{all: l.emptyRules(), locked: l.emptyRules()}
	free := l.emptyRules()
	if score := l.Prior.ScoreFeature(); score >= 0 && l.Points && slices.Contains(l.target.Classes, l.Prior.Target.Positive) {
		free.Target.Positive, free.Target.Score = l.Prior.Target.Positive, l.features[place[score]].Name
		free.Target.Descending = l.Prior.Target.Descending
	}
	for _, r := range l.Prior.Rules {
		if _, err := l.class(r.Then, "rule "+phrase.Printable(r.ID)+" of the prior"); err != nil {
			return err
		}
		r.When, r.Counts, r.Weights, r.Stale = slices.Clone(r.When), nil, nil, false
		for i := range r.When {
			r.When[i].Feature = place[r.When[i].Feature]
		}
		group := free
		if r.Locked {
			group = l.prior.locked
		}
		group.Rules, l.prior.all.Rules = append(group.Rules, r), append(l.prior.all.Rules, r)
	}
	if locked := l.prior.locked; l.MaxRules > 0 && len(locked.Rules) > l.MaxRules || l.MaxConditions > 0 && locked.Conditions() > l.MaxConditions {
		return fmt.Errorf("the prior locks %d rules with %d conditions, which is more than %s or %s allows",
			len(locked.Rules), locked.Conditions(), setting.MaxRules, setting.MaxConditions)
	}
	if len(free.Rules) > 0 || free.Target.Score != "" {
		l.goal.Prior = free
	}
	if err := l.prior.all.Validate(); err != nil {
		return fmt.Errorf("the prior does not fit the table: %w", err)
	}
	return nil
}

// adoptFeatures finds the table's feature for each that the prior tests, and
// gives it the expert's name for it where that is free. It adds the derived ones.
func (l *learner) adoptFeatures() (place []int, err error) {
	place = make([]int, len(l.Prior.Features))
	for _, i := range l.Prior.Needed() {
		theirs := l.Prior.Features[i]
		if theirs.Derived() {
			place[i] = l.adoptDerived(theirs.Renumbered(func(operand int) int { return place[operand] }))
			continue
		}
		place[i], err = infer.FindFeature(l.Data.Features, theirs.Column)
		if err != nil {
			return nil, fmt.Errorf("the prior does not fit the table: %w", err)
		}
		ours := &l.features[place[i]]
		if ours.Type != theirs.Type {
			return nil, fmt.Errorf("the prior takes %q for a %s, and in the table it is a %s", theirs.Column, theirs.Type, ours.Type)
		}
		if !slices.ContainsFunc(l.features, func(f ruleset.Feature) bool { return f.Name == theirs.Name }) {
			ours.Name = theirs.Name
		}
	}
	return place, nil
}

// afterLocked finds the rows that the locked rules leave open, and returns the
// goal for those. There is no room if the locked rules use up a cap or the rate.
func (l *learner) afterLocked(f *fit) (goal plugins.Goal, room bool, err error) {
	goal, f.open = l.goal, f.Train
	locked := l.prior.locked
	if len(locked.Rules) == 0 {
		return goal, true, nil
	}
	decided, err := decideTable(locked, l.Data.Table, nil)
	if err != nil {
		return goal, false, err
	}
	f.open = f.Train.FilterRows(func(i int) bool { return int(decided.Positions[f.Train.Rows[i]]) == len(locked.Rules) })
	var total, open, flagged float64
	for i, position := range table.Pick(decided.Positions, f.Train.Rows) {
		w := f.Train.GetWeight(i)
		total += w
		if int(position) == len(locked.Rules) {
			open += w
		} else if locked.Rules[position].Then == l.target.Positive {
			flagged += w
		}
	}
	room = true
	if goal.MaxRules > 0 {
		goal.MaxRules -= len(locked.Rules)
		room = goal.MaxRules > 0
	}
	if goal.MaxConditions > 0 {
		goal.MaxConditions -= locked.Conditions()
		room = room && goal.MaxConditions > 0
	}
	if goal.MaxRate > 0 {
		if flagged > goal.MaxRate*total {
			return goal, false, fmt.Errorf("the locked rules alone flag %.3g%% of the rows, which is over %s", 100*flagged/total, setting.MaxRate)
		}
		goal.MaxRate = min(0.999, (goal.MaxRate*total-flagged)/open)
		room = room && goal.MaxRate > 0
	}
	return goal, room, nil
}

// A PriorFate says what became of one of the expert's rules, and how it does
// on the rows that it decides in the expert's own list.
type PriorFate struct {
	Fate string `json:"fate"` // locked, kept, changed or dropped; under points also scored or replaced
	When string `json:"when"` // as the expert wrote it
	scoring.RuleScore
}

func (p *prior) fates(ctx context.Context, data *input.Dataset, learned *ruleset.RuleSet) ([]PriorFate, error) {
	if len(p.all.Rules) == 0 {
		return nil, nil
	}
	tally := scoring.NewTally(p.all)
	err := Decide(p.all, DatasetRows(ctx, data), func(_ *input.Batch, rows scoring.Rows) { tally.AddRows(rows) })
	if err != nil {
		return nil, err
	}
	byRule := tally.Score().ByRule
	fates := make([]PriorFate, len(p.all.Rules))
	for i, old := range p.all.Rules {
		fate := PriorFate{Fate: "changed", When: p.all.FormatWhen(old.When), RuleScore: byRule[i]}
		switch at := slices.IndexFunc(learned.Rules, func(r ruleset.Rule) bool { return r.ID == old.ID }); {
		case old.Locked:
			fate.Fate = "locked"
		case at < 0:
			fate.Fate = p.scoredFate(old, learned)
		case learned.Rules[at].Then == old.Then && learned.FormatWhen(learned.Rules[at].When) == fate.When:
			fate.Fate = "kept"
		}
		fates[i] = fate
	}
	return fates, nil
}
