package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/setting"
)

// minContradiction is the smallest difference in accuracy or F1 that makes a validated figure misleading.
const minContradiction = 0.05

// scoreFinalRules scores the final rules on the test rows of other fits.
func (r *trainingRun) scoreFinalRules(fits []*fit) *scoring.Score {
	tally := scoring.NewTally(r.complete.Rules)
	for _, f := range fits {
		tally.AddRows(r.selectRows(r.complete.decided, f.Test))
	}
	return tally.Score()
}

// contradictsAccuracy reports whether the validated accuracy is much, and
// significantly, higher than that of the final rules on their own training rows.
func contradictsAccuracy(training, validated *scoring.Score) bool {
	return validated.AccuracyInterval[0] > training.Accuracy && validated.Accuracy > training.Accuracy+minContradiction
}

// contradictsF1 is contradictsAccuracy for the F1 of the positive class, if there is one.
func contradictsF1(training, validated *scoring.Score) bool {
	positive, found := validated.Class(validated.Positive)
	trained, _ := training.Class(validated.Positive)
	precision, recall := positive.PrecisionInterval[0], positive.RecallInterval[0]
	return found && 2*precision*recall/(precision+recall) > trained.F1+minContradiction
}

func isContradicted(training, validated *scoring.Score) bool {
	return contradictsAccuracy(training, validated) || contradictsF1(training, validated)
}

// resolveContradiction replaces or withdraws validated figures that do not describe the final rules.
func (r *trainingRun) resolveContradiction(ctx context.Context) (err error) {
	if r.Validation == nil {
		return nil
	}
	training := r.scoreSubset(r.complete, r.complete.Train)
	var reason string
	switch {
	case r.split.OrderedBy == "":
	case isContradicted(training, r.Validation.Score):
		reason = fmt.Sprintf("the rules do far better on the latest rows by %s than on their training rows, so those are not typical", cell.Quote(r.split.OrderedBy))
	case r.testsDuration(r.Rules.Used()) && measureDifference(r.scoreFinalRules(r.validators), r.Validation.Score) >= minContradiction:
		reason = fmt.Sprintf("the rules test a duration, whose short values occur only in the latest rows by %s", cell.Quote(r.split.OrderedBy))
	}
	if reason != "" {
		if r.split, err = r.structure.NewUnorderedSplit(validation.Scheme{}, r.Seed); err != nil {
			return err
		}
		if r.validators, err = r.fitValidators(ctx, r.split.ListTestedParts()); err != nil {
			return err
		}
		r.setValidation(r.scoreValidation())
		r.Warnings = append(r.Warnings, reason+"; the rules are validated on rows from the whole period instead")
	}
	if isContradicted(training, r.Validation.Score) && r.validators[0] != r.final && len(r.target.Classes) == 2 {
		// Where the signal is weak, the fraction of rows that are flagged varies much between fits.
		fraction := r.measureOperatingPoint(r.final)
		for _, f := range r.validators {
			r.moveOperatingPoint(f, fraction)
		}
		r.setValidation(r.scoreValidation())
	}
	if !isContradicted(training, r.Validation.Score) {
		return nil
	}
	cause := "the rules learned for validation did far better than the final rules do on their own training rows; try another " + setting.Seed
	if r.validators[0] == r.final {
		cause = "the held-out rows are not typical: the same rules do far worse on their training rows; " + setting.With(setting.Validate, "folds:5") + " tests every row"
	}
	r.Validation, r.Warnings = nil, append(r.Warnings, "no validated figure is given, since "+cause)
	return nil
}

// testsDuration reports whether one of the input features is a duration.
func (r *trainingRun) testsDuration(inputs []int) bool {
	return slices.ContainsFunc(inputs, func(feature int) bool {
		return slices.Contains(r.structure.TimeColumns, validation.TimeColumn{Name: r.Data.Features[feature].Column, Role: validation.Duration})
	})
}
