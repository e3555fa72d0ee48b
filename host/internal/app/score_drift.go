package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/drift"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// A driftCheck is the drift of a table against ScoreOptions.Reference.
type driftCheck struct {
	*drift.Result
	hasLabels bool // some row of the table has a class
	notices   []string
}

// checkDrift measures every row of o.Data, labelled or not. The caller must have spooled that table.
func (o ScoreOptions) checkDrift(ctx context.Context, rules *ruleset.RuleSet) (*driftCheck, error) {
	referenceOptions := o.Table.ForOtherTable(o.Reference)
	release, err := input.Spool(ctx, o.Reference, rules, &referenceOptions)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setting.Reference, err)
	}
	defer release() //nolint:errcheck // it removes a temporary file

	check := &driftCheck{}
	newScan := func(path string, options input.Options, notices *[]string) drift.Scan {
		options.AllowOutOfRange = true // a shift of scale is drift to report
		return func(each func(*input.Batch) error) error {
			summary, err := input.Scan(ctx, path, rules, input.ScanOptions{Options: options}, each)
			if err == nil {
				*notices = summary.Notices
			}
			return err
		}
	}
	var referenceNotices []string
	if check.Result, err = drift.MeasureShifts(rules, newScan(o.Reference, referenceOptions, &referenceNotices), newScan(o.Data, o.Table, &check.notices)); err != nil {
		return nil, err
	}
	for _, notice := range referenceNotices {
		check.notices = append(check.notices, "in the reference table, "+notice)
	}
	if check.hasLabels, err = o.hasLabels(ctx, rules); !check.hasLabels {
		check.notices = append(check.notices, fmt.Sprintf("no row has a class in %q, so only drift is measured", rules.Target.Column))
	}
	return check, err
}

// hasLabels reports whether the spooled table has the target column, with a class in some row.
func (o ScoreOptions) hasLabels(ctx context.Context, rules *ruleset.RuleSet) (bool, error) {
	if !o.Table.HasColumn(rules.Target.Column) {
		return false, nil
	}
	errFound := errors.New("a row has a class")
	_, err := input.Scan(ctx, o.Data, &ruleset.RuleSet{Target: rules.Target}, input.ScanOptions{Options: o.Table, Labelled: true}, func(*input.Batch) error { return errFound })
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}

// addTo gives scored the drift, and the notices that it lacks.
func (c *driftCheck) addTo(scored *Scored) {
	scored.Result = c.Result
	for _, notice := range c.notices {
		if !slices.Contains(scored.Notices, notice) {
			scored.Notices = append(scored.Notices, notice)
		}
	}
}
