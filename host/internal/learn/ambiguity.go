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
	"github.com/neurorule/nrhost/plugins"
)

// Differences between the two readings of an ambiguous column: see measureDifference.
const (
	minRefusedDifference  = 0.1
	minReportedDifference = 0.025
)

// measureDifference returns how much better score is than other, in plain or balanced accuracy.
func measureDifference(score, other *scoring.Score) float64 {
	return max(score.Accuracy-other.Accuracy, score.BalancedAccuracy-other.BalancedAccuracy)
}

// A reading is one interpretation of a table's columns.
type reading struct {
	structure  *validation.Structure
	exclusions []input.LeftOut
	advice     string // the flag that chooses it, and when to give that flag
}

// An ambiguity is a question that the table does not answer.
type ambiguity struct {
	question                string
	optimistic, pessimistic reading // if the answer is yes, and if it is no
	assumption              string  // the answer that the rules assume, and the flag for the other
}

// listAmbiguities returns the questions that the analysis has left open.
func (j *Job) listAmbiguities(structure *validation.Structure, options validation.Options) (ambiguities []ambiguity) {
	if key := structure.AmbiguousKey; key != "" {
		options.GroupAmbiguousKey = true
		grouped := validation.AnalyzeDataset(j.Data, options).RelaxDiscount(1) // so that only the leak makes the difference
		question, flag := "have the same values of "+cell.Quote(key), infer.FormatSetting(setting.Group, key)
		if key == validation.NearDuplicates {
			question = "fall in its clusters of similar rows"
		}
		ambiguities = append(ambiguities, ambiguity{
			question:    question,
			optimistic:  reading{structure, structure.Exclusions, setting.With(setting.Group, validation.NoGroup) + " if they will, as with stores"},
			pessimistic: reading{grouped, grouped.Exclusions, flag + " if they will not, as with patients"},
			assumption:  "that they do, and " + flag + " assumes not",
		})
	}
	if counter := structure.AmbiguousCounter; counter != "" {
		otherExclusions := slices.DeleteFunc(slices.Clone(structure.Exclusions), func(e input.LeftOut) bool { return e.Column == counter })
		flag := infer.FormatSetting(setting.Numeric, counter)
		ambiguities = append(ambiguities, ambiguity{
			question:    "have comparable values of " + cell.Quote(counter),
			optimistic:  reading{structure, otherExclusions, flag + " if they will, as with a rank"},
			pessimistic: reading{structure, structure.Exclusions, infer.FormatSetting(setting.Ignore, counter) + " if they will not, as with a row number"},
			assumption:  "that they do not, and " + flag + " assumes that they do",
		})
	}
	return ambiguities
}

// comparesReadings reports whether an ambiguity is measured, and may be an error. Without validation,
// the caller measures the rules on other rows and no figure depends on the reading, so it is only a warning.
func (j *Job) comparesReadings() bool { return j.Scheme.Method != validation.None }

// describeAmbiguity returns the warning for a question whose readings were not compared.
func describeAmbiguity(question, assumption string) string {
	return "the table does not show whether new rows will " + question + "; these rules assume " + assumption
}

// compareReadings validates both readings. It returns an error if the choice matters much, and a warning if it matters a little.
func (j *Job) compareReadings(ctx context.Context, a ambiguity) (warnings []string, err error) {
	if !j.comparesReadings() {
		return []string{describeAmbiguity(a.question, a.assumption)}, nil
	}
	var scores [2]*scoring.Score
	for i, reading := range []reading{a.optimistic, a.pessimistic} {
		trial := j.limitTime(1 / float64(len(scores)-i))
		trial.Scheme, trial.Progress = validation.Scheme{}, func(plugins.Progress) {}
		r, err := trial.learnRules(ctx, reading.structure, reading.exclusions)
		if err != nil {
			return nil, err
		}
		scores[i] = r.Validation.Score
	}
	finding := fmt.Sprintf("the table does not show whether new rows will %s, and accuracy is %s if they do but %s if not",
		a.question, figure.Percent(scores[0].Accuracy), figure.Percent(scores[1].Accuracy))
	switch difference := measureDifference(scores[0], scores[1]); {
	case difference >= minRefusedDifference:
		return nil, fmt.Errorf("%s; pass %s, or %s", finding, a.optimistic.advice, a.pessimistic.advice)
	case difference >= minReportedDifference:
		return []string{finding + "; these rules assume " + a.assumption}, nil
	}
	return nil, nil
}
