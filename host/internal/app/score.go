package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/neurorule/nrhost/host/internal/drift"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/safefile"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// ScoreOptions says which labelled rows to score rules on.
type ScoreOptions struct {
	Data       string // a path, or "-" for stdin
	Table      input.Options
	Weight     string                // the column of row weights, if any
	WeightType validation.WeightType // by default the recorded one, or else relative
	By         string                // the column whose groups to score apart, if any
	Positive   string                // the positive class, in place of the rules' own
	Reference  string                // a table to measure drift against, if any
	Update     bool                  // write the counts into the rule set
	Cutoff     *float64              // move the rule set's cut-off here first

	Progress func(done float64)          // may be nil
	Spell    func(message string) string // as in GenerateOptions
}

func (o ScoreOptions) scanOptions() input.ScanOptions {
	return input.ScanOptions{Options: o.Table, Labelled: true, Weight: o.Weight, Progress: o.Progress}
}

// rows streams the table's labelled rows, and then fills in how it was read.
func (o ScoreOptions) rows(ctx context.Context, summary *input.Summary) learn.Rows {
	return func(rules *ruleset.RuleSet, each func(*input.Batch) error) error {
		read, err := input.Scan(ctx, o.Data, rules, o.scanOptions(), each)
		if err == nil {
			*summary = *read
		}
		return err
	}
}

// Scored is how rules did on a table, with notices on how it was read.
type Scored struct {
	*scoring.Score          // nil if only drift was measured
	*drift.Result           // nil without a reference
	Notices        []string `json:"notices"`

	Cutoffs   []scoring.Cutoff          `json:"cutoffs,omitempty"`
	Scorecard []scorecard.ReviewedGroup `json:"scorecard,omitempty"`

	By     string               `json:"by,omitempty"`
	Groups []scoring.GroupScore `json:"groups,omitempty"`
	*scoring.Disparity
}

// Score measures the rules on labelled rows, and drift on all rows, in constant memory.
func Score(ctx context.Context, rules *ruleset.RuleSet, o ScoreOptions) (*Scored, error) {
	if err := scorecard.CheckOrder(rules); err != nil {
		return nil, err
	}
	if o.Cutoff != nil {
		moved, err := analysis.MoveCutoff(ctx, rules, *o.Cutoff)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", setting.With(setting.Cutoff, phrase.Number(*o.Cutoff)), err)
		}
		notices := listDeletedReasons(rules, moved)
		*rules, o.Cutoff = *moved, nil
		scored, err := Score(ctx, rules, o)
		if err == nil && o.Update {
			scored.Notices = append(scored.Notices, notices...)
		}
		return scored, err
	}
	if o.Reference == "" && o.By == "" {
		return scoreLabelled(ctx, rules, o)
	}
	release, err := input.Spool(ctx, o.Data, rules, &o.Table)
	if err != nil {
		return nil, err
	}
	defer release() //nolint:errcheck // it removes a temporary file
	if o.Reference == "" {
		return scoreLabelled(ctx, rules, o)
	}
	check, err := o.checkDrift(ctx, rules)
	if err != nil {
		return nil, err
	}
	scored := &Scored{}
	if check.hasLabels || o.By != "" || o.Update { // those two fail without labels
		if scored, err = scoreLabelled(ctx, rules, o); err != nil {
			return nil, err
		}
	}
	check.addTo(scored)
	return scored, nil
}

func listDeletedReasons(before, after *ruleset.RuleSet) (notices []string) {
	for position := range len(before.Rules) + 1 {
		if old, moved := before.Rule(position), after.Rule(position); old.Reason != moved.Reason {
			notices = append(notices, fmt.Sprintf("%s now decides %q, so its reason %q is deleted", analysis.RuleWords(moved.ID), moved.Then, old.Reason))
		}
	}
	return notices
}

// scoreLabelled needs a spooled table if o.By is set.
func scoreLabelled(ctx context.Context, rules *ruleset.RuleSet, o ScoreOptions) (*Scored, error) {
	if err := o.choosePositive(rules); err != nil {
		return nil, err
	}
	decider, err := scoring.NewDecider(rules)
	if err != nil {
		return nil, err
	}
	recorded, err := parseRecordedOptions(rules)
	if err != nil {
		return nil, err
	}
	hasCounts := cmp.Or(o.WeightType, recorded.WeightType) == validation.WeightCounts
	reading := rules
	var groups *breakdown
	if o.By != "" {
		if groups, err = newBreakdown(ctx, rules, o); err != nil {
			return nil, err
		}
		reading = groups.reading
	}
	tally, review := scoring.NewTally(rules), scorecard.NewReview(rules)
	summary, err := input.Scan(ctx, o.Data, reading, o.scanOptions(), func(b *input.Batch) error {
		rows := decider.Decide(b.Table, b.Labels, b.Weights)
		if hasCounts {
			rows.DesignEffects = validation.ComputeCountEffects(b.Weights)
		}
		tally.AddRows(rows)
		review.AddRows(b.Table, b.Labels, b.Weights)
		if groups == nil {
			return nil
		}
		return groups.add(b, rows)
	})
	if err != nil {
		return nil, err
	}
	scored := &Scored{Score: tally.Score(), Notices: append([]string{}, summary.Notices...)}
	if scored.Rows == 0 {
		return nil, fmt.Errorf("%s has no row with a class in %q, so there is nothing to score", input.Name(o.Data), rules.Target.Column)
	}
	scored.Cutoffs, scored.Scorecard = tally.ListCutoffs(), review.ListGroups()
	if groups != nil {
		scored.By, scored.Groups = groups.column.Column, groups.scores()
		scored.Disparity, scored.Notices = scoring.Disparate(scored.Groups), append(scored.Notices, groups.proxies()...)
	}
	if rules.Target.Score != "" && scored.Ranking != nil && scored.AUCInterval[1] < 0.5 {
		scored.Notices = append(scored.Notices, "the score ranks these rows worse than chance; check the target's `positive` and `score_order`")
	}
	if !o.Update {
		return scored, nil
	}
	tally.Record()
	return scored, scorecard.CheckOrder(rules)
}

// choosePositive gives the rules the class that was asked for. Groups need one,
// and of two classes take the rarer in the rules' counts.
func (o ScoreOptions) choosePositive(rules *ruleset.RuleSet) error {
	target := &rules.Target
	switch {
	case o.Positive == "" && (o.By == "" || target.Positive != ""):
	case o.Positive == "" && len(target.Classes) != 2:
		return fmt.Errorf("%s needs %s to say which of the classes counts as flagged", setting.By, setting.Positive)
	case o.Positive == "":
		counted := scoring.Recorded(rules).Score().Classes
		target.Positive = target.Classes[1]
		if counted[0].Share < counted[1].Share {
			target.Positive = target.Classes[0]
		}
	case !slices.Contains(target.Classes, o.Positive):
		return fmt.Errorf("%s: the rules have no class %q%s", setting.Positive, o.Positive, phrase.DidYouMean(o.Positive, target.Classes))
	case target.Score != "" && o.Positive != target.Positive:
		return fmt.Errorf("%s: the rules' score ranks by %q", setting.Positive, target.Positive)
	default:
		target.Positive = o.Positive
	}
	return nil
}

// UpdateCounts writes the rules' bands and counts into the file that they came from, and keeps its comments.
func UpdateCounts(path string, rules *ruleset.RuleSet) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if text, err = ruleset.UpdateBands(text, rules); err == nil {
		text, err = ruleset.UpdateCounts(text, rules)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return safefile.WriteBytes(path, text)
}
