// Package learn runs an extractor on a table: it sets the goal, keeps
// validation rows away from training, and measures what comes back.
package learn

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

// A Job is a table, and the means to learn rules from it.
type Job struct {
	Settings
	Data      *input.Dataset
	Extractor plugins.Extractor
	Options   plugins.Values
	Numbers   []string  // columns that the user declared to be numbers
	Deadline  time.Time // zero for none
	Progress  func(plugins.Progress)

	allowsRetry bool // set on the first attempt of learnWithRetries
}

// An Outcome is rules with their counts, and the evidence for them.
type Outcome struct {
	Rules      *ruleset.RuleSet
	Counted    *scoring.Score // on every row of the table
	Validation *Validated     // nil for none
	Network    *Network       // nil if the extractor trained none
	Priors     []PriorFate

	TrainingRows int64 // that the final rules were learned from: not those held out, nor those outside a sample

	Goal             plugins.Goal     // what the rules were aimed at in the end
	LockedRules      *ruleset.RuleSet // the prior's locked rules and its default; nil if it locks none
	WeightType       validation.WeightType
	IsFrequencyTable bool
	TypedRules       []string        // the ids of the rules that a person wrote
	Exclusions       []input.LeftOut // features of Job.Data that the rules were learned without

	contradictedConstraints []string // each as a setting

	Stages   []plugins.Stage
	Notices  []string
	Warnings []string // those of the Notices that bear on trust in the figures
}

// Run learns the rules, counts them on every row, and validates them.
func (j *Job) Run(ctx context.Context) (*Outcome, error) {
	start := time.Now()
	required, err := j.findRequiredFeatures()
	if err != nil {
		return nil, err
	}
	options := validation.Options{Group: j.Group, WeightType: j.WeightType, Required: required}
	structure := validation.AnalyzeDataset(j.Data, options)
	analysis := plugins.Stage{Name: "analyze", Seconds: time.Since(start).Seconds()}
	var warnings []string
	for _, a := range j.listAmbiguities(structure, options) {
		found, err := j.limitTime(0.5).compareReadings(ctx, a)
		if err != nil {
			return nil, err
		}
		warnings = append(warnings, found...)
	}
	timeFraction := 1.0
	if structure.Order != nil || structure.TimeColumns != nil || structure.HasDiscount() {
		timeFraction = 0.5 // the rules or their validation may have to be repeated
	}
	r, err := j.learnWithRetries(ctx, timeFraction, structure, structure.Exclusions)
	if err != nil {
		return nil, err
	}
	r.Deadline = j.Deadline
	if r, err = j.excludePeriodColumns(ctx, r); err != nil {
		return nil, err
	}
	if err := r.resolveContradiction(ctx); err != nil {
		return nil, err
	}
	r.Stages, r.Warnings = append(r.Stages, analysis), append(r.Warnings, warnings...)
	return r.Outcome, r.finishOutcome(ctx)
}

// A trainingRun is one complete training, with its validation.
type trainingRun struct {
	*learner
	*Outcome
	split      *validation.Split
	final      *fit
	validators []*fit // the fits whose test rows give the validated figures
	complete   *fit   // final, before obsolete rules are dropped

	driftVariance float64 // see measureDriftVariance; 0 unless the latest rows are tested

	adviser      *scoreAdviser
	leakWarnings chan []string
}

// learnRules learns and validates rules without the excluded features.
func (j *Job) learnRules(ctx context.Context, structure *validation.Structure, exclusions []input.LeftOut) (*trainingRun, error) {
	split, err := structure.NewSplit(j.Scheme, j.Seed)
	if err != nil {
		return nil, err
	}
	train := split.Final.Train
	l, err := newLearner(j.excludeFeatures(exclusions), structure)
	if err != nil {
		return nil, err
	}
	if err := l.chooseAim(train); err != nil {
		return nil, err
	}
	r := &trainingRun{learner: l, split: split, adviser: l.newScoreAdviser(train), leakWarnings: make(chan []string, 1)}
	// These need no rules, and one fit leaves a core idle while its network trains.
	go func(l learner) {
		warnings := l.leakageWarnings(train.Rows)
		if r.adviser != nil && len(split.Folds) == 0 {
			r.adviser.rough()
		}
		r.leakWarnings <- warnings
	}(*l)

	parts, timeFraction := append([]validation.Part{split.Final}, split.Folds...), 1.0
	refits := l.prior.independent != nil && split.Scheme.Method != validation.None
	if refits {
		parts, timeFraction = parts[:1], 0.5
	}
	fits, err := l.fitAll(ctx, parts, timeFraction)
	if err != nil {
		return nil, err
	}
	r.final, r.validators = fits[0], slices.DeleteFunc(slices.Clone(fits), func(f *fit) bool { return len(f.Test.Rows) == 0 })
	if refits {
		if r.validators, err = l.fitValidators(ctx, split.ListTestedParts()); err != nil {
			return nil, err
		}
	}
	r.complete = new(*r.final)
	if err := r.dropObsoleteRules(ctx); err != nil {
		return nil, err
	}
	r.Outcome = &Outcome{
		Rules: r.final.Rules, TrainingRows: int64(len(train.Rows)), Goal: l.goal, LockedRules: r.getLockedRules(), WeightType: structure.WeightType, IsFrequencyTable: structure.IsFrequencyTable, Exclusions: exclusions, Stages: r.final.Stages,
	}
	j.Progress(plugins.Progress{Stage: "count", Done: 1})
	start := time.Now()
	if err := r.countRows(ctx); err != nil {
		return nil, err
	}
	r.Stages = append(r.Stages, plugins.Stage{Name: "count", Seconds: time.Since(start).Seconds()})
	return r, nil
}

// finishOutcome adds what only the run that is reported needs.
func (r *trainingRun) finishOutcome(ctx context.Context) (err error) {
	r.Network = r.measureNetwork(r.final, r.validators)
	if r.Priors, err = r.prior.fates(ctx, r.Data, r.Rules); err != nil {
		return err
	}
	r.TypedRules, r.contradictedConstraints = r.listTypedRules(), r.listContradictedConstraints(r.final.open)
	if r.Validation != nil {
		if r.Validation.Categories, err = r.validateCategories(); err != nil {
			return err
		}
		if r.Validation.Gain, err = r.measureGain(); err != nil {
			return err
		}
	}
	r.Warnings = slices.Concat(<-r.leakWarnings, r.Warnings, r.listWarnings(r.Outcome))
	r.Notices = slices.Concat(r.structure.Notices, r.describeExclusions(), r.notices, r.final.Notices, r.adviser.advice(r.final), r.Warnings)
	return nil
}

func (r *trainingRun) describeExclusions() (notices []string) {
	for _, e := range r.Exclusions {
		notices = append(notices, infer.LeftOutNotice(e.Reason, []string{e.Column})+"; "+setting.Numeric+" or "+setting.Categorical+" keeps it")
	}
	return notices
}

// limitTime returns a copy of the job that may use only a fraction of the remaining time.
func (j *Job) limitTime(fraction float64) *Job {
	limited := *j
	if !j.Deadline.IsZero() {
		limited.Deadline = time.Now().Add(time.Duration(fraction * float64(time.Until(j.Deadline))))
	}
	return &limited
}

// excludeFeatures returns a copy of the job without the given features, and without dates if the extractor knows none.
func (j *Job) excludeFeatures(exclusions []input.LeftOut) *Job {
	reduced, keepsDates := *j, j.readsFormat2()
	reduced.Data = j.Data.SelectFeatures(func(f *ruleset.Feature) bool {
		return (keepsDates || f.Type != ruleset.Date) && !slices.ContainsFunc(exclusions, func(e input.LeftOut) bool { return e.Column == f.Column })
	})
	return &reduced
}

// findRequiredFeatures marks the features that a formula, a cut or a monotone constraint names.
func (j *Job) findRequiredFeatures() ([]bool, error) {
	l := &learner{Job: j, target: j.Data.Target, features: j.Data.Features}
	if err := l.addFormulas(); err != nil {
		return nil, err
	}
	required := make([]bool, len(l.features))
	for i := range l.features {
		for _, operand := range l.features[i].Operands() {
			required[operand] = true
		}
	}
	for _, column := range slices.Concat(slices.Collect(maps.Keys(j.Cuts)), slices.Collect(maps.Keys(j.Monotone))) {
		if i, err := infer.FindFeature(j.Data.Features, column); err == nil {
			required[i] = true
		}
	}
	return required, nil
}
