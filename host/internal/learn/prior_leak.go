package learn

import (
	"cmp"
	"context"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// TypedRulesOption is the recorded option that lists [Outcome.TypedRules], as a line of CSV.
const TypedRulesOption = "typed-rules"

var generatedID = regexp.MustCompile(`^r\d+$`)

// IsGenerated reports whether an extractor learned the rules from a table.
func IsGenerated(rules *ruleset.RuleSet) bool {
	return rules.Source != nil && rules.Source.Extractor != ""
}

// isLearnedRule reports whether generate, and not a person, wrote a rule of the prior.
func isLearnedRule(prior *ruleset.RuleSet, r ruleset.Rule) bool {
	if !IsGenerated(prior) || r.Counts == nil && !r.Stale || r.Locked && !generatedID.MatchString(r.ID) {
		return false // it was typed into the file
	}
	hadPrior := false
	for _, option := range prior.Source.Options {
		switch name, value, _ := strings.Cut(option, "="); name {
		case TypedRulesOption:
			ids, _ := csv.NewReader(strings.NewReader(value)).Read() // an empty list is io.EOF
			return !slices.Contains(ids, r.ID)
		case setting.Name(setting.Prior):
			hadPrior = true
		}
	}
	return !r.Locked || !hadPrior // without the list, a locked rule most likely came from that prior
}

// listTypedRules returns the ids of the final rules that a person wrote in the prior.
func (r *trainingRun) listTypedRules() (ids []string) {
	for i, fate := range r.Priors {
		if (fate.Fate == "locked" || fate.Fate == "kept") && !isLearnedRule(r.Prior, r.Prior.Rules[i]) {
			ids = append(ids, fate.Rule)
		}
	}
	return ids
}

// findIndependentPrior sets prior.independent if the prior has learned rules.
// A rule file does not record its rows, so any of them may be in this table.
// Locked rules are part of the result, and are removed only if that is shown.
func (l *learner) findIndependentPrior() error {
	if l.Prior == nil || !slices.ContainsFunc(l.Prior.Rules, func(r ruleset.Rule) bool { return isLearnedRule(l.Prior, r) }) {
		return nil
	}
	hasSameRows, err := l.hasPriorRows()
	if err != nil {
		return err
	}
	independent := l.Prior.Clone()
	independent.Rules = slices.DeleteFunc(independent.Rules, func(r ruleset.Rule) bool { return isLearnedRule(l.Prior, r) && (hasSameRows || !r.Locked) })
	independent.Source, independent.Target.Score = nil, ""
	l.prior.locksLearnedRules = slices.ContainsFunc(independent.Rules, func(r ruleset.Rule) bool { return isLearnedRule(l.Prior, r) })
	if len(independent.Rules) < len(l.Prior.Rules) {
		l.prior.independent = independent
	}
	return nil
}

// hasPriorRows reports whether the table is the prior's own, or begins or ends
// with it: the content hash or the rules' counts are the recorded ones.
func (l *learner) hasPriorRows() (bool, error) {
	source, rowCount := l.Prior.Source, l.Data.Table.Rows
	if source.Data == l.Data.Hash {
		return true, nil
	}
	if l.Data.RowNumbers != nil || source.Rows > int64(rowCount) || source.Rows <= 0 {
		return false, nil
	}
	decided, err := decideTable(l.prior.all, l.Data.Table, l.Data.Labels)
	if err != nil {
		return false, err
	}
	matchesCounts := func(firstRow int) bool {
		counts := map[[2]int]int64{}
		for row := firstRow; row < firstRow+int(source.Rows); row++ {
			counts[[2]int{int(decided.Positions[row]), int(decided.Labels[row])}]++
		}
		matched := 0
		for position, r := range l.Prior.Rules {
			for class, count := range r.Counts {
				if counts[[2]int{position, slices.Index(l.target.Classes, l.Prior.Target.Classes[class])}] != count {
					return false
				}
				matched++
			}
		}
		return matched > 0
	}
	return matchesCounts(0) || matchesCounts(rowCount-int(source.Rows)), nil
}

// fitValidators learns rules for parts with the learner's aim, and with a prior that has not seen their test rows.
func (l *learner) fitValidators(ctx context.Context, parts []validation.Part) ([]*fit, error) {
	job := *l.Job
	job.Prior = cmp.Or(l.prior.independent, l.Prior)
	other, err := newLearner(&job, l.structure)
	if err != nil {
		return nil, err
	}
	other.target.Positive, other.goal.MaximizeF1 = l.target.Positive, l.goal.MaximizeF1
	return other.fitParts(ctx, parts, 1)
}
