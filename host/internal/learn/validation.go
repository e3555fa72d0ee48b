package learn

import (
	"fmt"
	"strings"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/phrase"
)

// Validated is a score on rows that the rules were not learned from.
type Validated struct {
	Method    string `json:"method"`               // folds:K, holdout:P, last:P or test
	OrderedBy string `json:"ordered_by,omitempty"` // the column by which the rows tested are the latest
	Grouped   bool   `json:"grouped,omitempty"`    // no group had rows on both sides
	GroupedBy string `json:"grouped_by,omitempty"` // empty where the groups are duplicates

	// WithoutPrior says that the validated rules were learned without the prior's learned rules.
	WithoutPrior bool `json:"without_prior,omitempty"`
	*scoring.Score

	Categories []CategoryValidation `json:"categories,omitempty"`
	Gain       *Gain                `json:"gain,omitempty"`
}

// A Gain compares the locked rules alone, as the old rules, with the whole list.
type Gain struct {
	scoring.Objective
	*scoring.Change
}

func (r *trainingRun) setValidation(score *scoring.Score) {
	r.Validation = &Validated{
		Method: r.split.Scheme.String(), OrderedBy: r.split.OrderedBy, Grouped: r.structure.Groups != nil, GroupedBy: r.structure.GroupedBy,
		WithoutPrior: r.prior.independent != nil, Score: score,
	}
	if r.validators[0] != r.final {
		score.ByRule = []scoring.RuleScore{} // other rules than the final ones were tested
	}
}

// Title says in words how the rules were validated.
func (v *Validated) Title() string {
	rows := figure.Of(v.Rows, "row")
	title := "Validated on the test table's " + rows
	switch method, size, _ := strings.Cut(v.Method, ":"); {
	case v.OrderedBy != "":
		title = "Validated on the latest " + rows + " by " + phrase.Printable(v.OrderedBy) + ", with rules learned from earlier rows"
	case validation.Method(method) == validation.Folds:
		title = "Validated by learning " + size + " more times, each time without the rows tested"
	case validation.Method(method) == validation.Holdout:
		title = "Validated on " + rows + " held out at random"
	case validation.Method(method) == validation.Last:
		title = "Validated on the last " + rows + ", held out"
	}
	switch {
	case v.GroupedBy != "":
		title += "; the rows of each " + phrase.Printable(v.GroupedBy) + " were kept together"
	case v.Grouped:
		title += "; copies of a row were kept together, and count once in the rates"
	}
	if v.WithoutPrior {
		title += "; the prior's learned rules were not used"
	}
	return title
}

// ListDetails returns a sentence for the gain, and for each category with many values.
func (v *Validated) ListDetails() (details []string) {
	describe := func(s *scoring.Score) string {
		text := "accuracy is " + figure.WithInterval(s.Accuracy, s.AccuracyInterval)
		if positive, found := s.Class(s.Positive); found {
			text += fmt.Sprintf(" and F1 %.3f", positive.F1)
		}
		return text
	}
	for _, c := range v.Categories {
		name := phrase.Printable(c.Column)
		if c.Known != nil {
			details = append(details, fmt.Sprintf("For known values of %s, %s.", name, describe(c.Known)))
		}
		details = append(details, fmt.Sprintf("For new values of %s, %s.", name, describe(c.New)))
	}
	if g := v.Gain; g != nil {
		details = append(details, fmt.Sprintf("Gain over the locked rules alone, in %s: %s.", g.Objective, g.Change))
	}
	return details
}
