package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// reasonPeriod is why excludePeriodColumns excludes a feature.
const reasonPeriod = "it identifies past periods, and did not predict the latest rows"

// excludePeriodColumns learns the rules again without the columns that move with
// time, if the rules list periods by them and this fails on the latest rows.
func (j *Job) excludePeriodColumns(ctx context.Context, r *trainingRun) (*trainingRun, error) {
	// One reversal is a threshold or a trend, which the latest rows continue. A
	// measurement may have a band or two, so a sort key needs more.
	const minReversals, minSortKeyReversals, minOptimism, minSortKeyOptimism = 1.75, 3.5, 0.05, 0.15
	var features []int
	var exclusions []input.LeftOut
	var tested *validation.TimeColumn
	var values []float64
	for _, c := range r.structure.TimeColumns {
		feature := slices.IndexFunc(r.Data.Features, func(f ruleset.Feature) bool { return f.Column == c.Name })
		if feature < 0 || c.Role == validation.Duration {
			continue
		}
		features, exclusions = append(features, feature), append(exclusions, input.LeftOut{Column: c.Name, Reason: reasonPeriod})
		if tested == nil && slices.Contains(r.Rules.Used(), feature) {
			tested, values = &c, r.Data.Table.Columns[feature].Numbers
		}
	}
	if tested == nil || len(features) == len(r.Data.Features) {
		return r, nil
	}
	reversals, err := r.countReversals(features, r.structure.ListRowsByTime(values))
	if err != nil || reversals < minReversals || tested.Role == validation.SortKey && reversals < minSortKeyReversals {
		return r, err
	}
	if tested.Role == validation.SortKey && !j.comparesReadings() {
		r.Warnings = append(r.Warnings, describeAmbiguity("have values of "+cell.Quote(tested.Name)+", by which it is sorted, in the same range",
			"that they do, and "+infer.FormatSetting(setting.Ignore, tested.Name)+" assumes not"))
		return r, nil
	}
	parts := r.structure.SplitByTimeColumn(values, j.Seed)
	if len(parts) == 0 {
		return r, nil
	}
	forward, optimism, err := r.validateForward(ctx, parts)
	switch {
	case err != nil || optimism < minOptimism || tested.Role == validation.SortKey && optimism < minSortKeyOptimism:
		return r, err
	case tested.Role == validation.SortKey:
		return nil, fmt.Errorf("the table is sorted by %s, and does not show whether that is a measurement or a time; accuracy is %s within its range but %s beyond it; "+
			"pass %s if new rows will have values in the same range, or %s if they will have later ones", cell.Quote(tested.Name),
			figure.Percent(r.Counted.Accuracy), figure.Percent(forward.Accuracy), infer.FormatSetting(setting.Numeric, tested.Name), infer.FormatSetting(setting.Ignore, tested.Name))
	}
	reduced, err := j.learnWithRetries(ctx, 0.6, r.structure, slices.Concat(r.Exclusions, exclusions))
	if err != nil {
		return nil, err
	}
	reduced.Deadline = j.Deadline
	reducedForward, _, err := reduced.validateForward(ctx, parts)
	// The columns stay if over half of what they gain on rows that were learned from remains on later rows.
	if err != nil || forward.Accuracy-max(forward.Baseline, reducedForward.Accuracy) > optimism {
		return r, err
	}
	return reduced, nil
}

// countReversals moves sample rows through time, by giving them the values that
// timeRows have in features and in the column that orders the table. It returns
// the mean number of changes of decision among the rows that have any.
func (r *trainingRun) countReversals(features, timeRows []int) (float64, error) {
	const maxProbes = 200
	var rows, timeSources []int
	for _, row := range r.final.Train.SubsampleRows(maxProbes).Rows {
		rows, timeSources = append(rows, slices.Repeat([]int{row}, len(timeRows))...), append(timeSources, timeRows...)
	}
	probes, times := r.Data.Table.Select(rows), r.Data.Table.Select(timeSources)
	for feature, f := range r.Data.Features {
		if order := r.structure.Order; slices.Contains(features, feature) || order != nil && f.Column == order.Column {
			probes.Columns[feature] = times.Columns[feature]
		}
	}
	decided, err := decideTable(r.Rules, probes, nil)
	if err != nil {
		return 0, err
	}
	var reversals, reversedRows float64
	classes := getRuleClasses(r.Rules)
	for positions := range slices.Chunk(decided.Positions, max(1, len(timeRows))) {
		if count := len(slices.CompactFunc(positions, func(p, q int32) bool { return classes[p] == classes[q] })) - 1; count > 0 {
			reversals, reversedRows = reversals+float64(count), reversedRows+1
		}
	}
	return reversals / max(1, reversedRows), nil
}

// validateForward scores rules that are learned from parts, and returns the
// optimism of the final rules, which have seen the test rows: their difference from that score.
func (r *trainingRun) validateForward(ctx context.Context, parts []validation.Part) (forward *scoring.Score, optimism float64, err error) {
	l := *r.learner
	l.Job = r.limitTime(0.3)
	fits, err := l.fitValidators(ctx, parts)
	if err != nil {
		return nil, 0, err
	}
	forward = r.scoreValidators(fits)
	return forward, measureDifference(r.scoreFinalRules(fits), forward), nil
}
