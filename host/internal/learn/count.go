package learn

import (
	"context"
	"slices"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// countRows counts the final rules on every row of the table, sampled or not, and validates them.
func (r *trainingRun) countRows(ctx context.Context) error {
	all := scoring.NewTally(r.Rules)
	visit := func(_ *input.Batch, rows scoring.Rows) { all.AddRows(rows) }
	var streamed *trial
	if r.split.IsHeldOut != nil && r.validators[0] == r.final {
		streamed = newTrial(r.Rules)
		visit = func(b *input.Batch, rows scoring.Rows) {
			all.AddRows(rows)
			streamed.addBatch(b, rows, r.split.IsHeldOut)
		}
	}
	if r.Data.RowNumbers == nil { // the table holds every row
		rows := r.final.decided
		rows.Weights = r.Data.Weights
		rows.DesignEffects = r.structure.GetCountEffects(rows.Weights)
		all.AddRows(rows)
	} else if err := Decide(r.Rules, DatasetRows(ctx, r.Data), visit); err != nil {
		return err
	}
	all.Record()
	r.Counted = all.Score()
	switch {
	case streamed != nil:
		r.setValidation(streamed.finishTally().Score())
	case r.split.Scheme.Method != validation.None:
		r.setValidation(r.scoreValidation())
	}
	return nil
}

// selectRows returns the decisions on a subset, with its weights and design effects.
func (l *learner) selectRows(decided scoring.Rows, subset validation.Subset) scoring.Rows {
	rows := decided.Pick(subset.Rows)
	rows.Weights, rows.DesignEffects = subset.Weights, l.structure.GetDesignEffects(subset)
	return rows
}

// scoreSubset scores a fit's rules on some rows of the dataset's table.
func (l *learner) scoreSubset(f *fit, subset validation.Subset) *scoring.Score {
	tally := scoring.NewTally(f.Rules)
	tally.AddRows(l.selectRows(f.decided, subset))
	return tally.Score()
}

// scoreValidators pools the fits' decisions on their test rows.
func (l *learner) scoreValidators(fits []*fit) *scoring.Score {
	tests := make([]scoring.Rows, len(fits))
	for i, f := range fits {
		tests[i] = l.selectRows(f.decided, f.Test)
	}
	return l.scoreTests(fits, tests)
}

// scoreTests pools some test rows for each fit, as its rules decided them.
func (l *learner) scoreTests(fits []*fit, tests []scoring.Rows) *scoring.Score {
	var tallies []*scoring.Tally
	for i, f := range fits {
		t := newTrial(f.Rules)
		t.train.AddRows(l.selectRows(f.decided, f.Train))
		t.test.AddRows(tests[i])
		tallies = append(tallies, t.finishTally())
	}
	if len(tallies) == 1 {
		return tallies[0].Score()
	}
	return scoring.Pool(tallies...)
}

// A trial tallies training and test rows apart, over its own copy of the rules.
type trial struct{ train, test *scoring.Tally }

func newTrial(rules *ruleset.RuleSet) *trial {
	own := *rules
	own.Rules = slices.Clone(rules.Rules)
	return &trial{scoring.NewTally(&own), scoring.NewTally(&own)}
}

func (t *trial) addBatch(b *input.Batch, rows scoring.Rows, isHeldOut func(row int64) bool) {
	var train, test []int
	for row := range b.Table.Rows {
		if isHeldOut(b.First + int64(row)) {
			test = append(test, row)
		} else {
			train = append(train, row)
		}
	}
	t.train.AddRows(rows.Pick(train))
	t.test.AddRows(rows.Pick(test))
}

// finishTally returns the tally of the test rows, ranked by the training rows' counts alone.
func (t *trial) finishTally() *scoring.Tally {
	t.train.Record()
	return t.test
}

// Rows streams labelled rows, typed by the features of the given rules.
type Rows func(rules *ruleset.RuleSet, each func(*input.Batch) error) error

// DatasetRows streams every labelled row of a dataset, sampled or not.
func DatasetRows(ctx context.Context, data *input.Dataset) Rows {
	return func(rules *ruleset.RuleSet, each func(*input.Batch) error) error {
		return data.Scan(ctx, rules, each)
	}
}

// Decide visits each batch of rows with the rules' decisions on it.
func Decide(rules *ruleset.RuleSet, rows Rows, visit func(*input.Batch, scoring.Rows)) error {
	decider, err := scoring.NewDecider(rules)
	if err != nil {
		return err
	}
	return rows(rules, func(b *input.Batch) error {
		visit(b, decider.Decide(b.Table, b.Labels, b.Weights))
		return nil
	})
}

func decideTable(rules *ruleset.RuleSet, t *table.Table, labels []int32) (scoring.Rows, error) {
	decider, err := scoring.NewDecider(rules)
	if err != nil {
		return scoring.Rows{}, err
	}
	return decider.Decide(t, labels, nil), nil
}
