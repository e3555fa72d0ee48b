package app

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/neurorule/nrhost/host/internal/consult"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// ExplainOptions say which record [Explain] accounts for.
type ExplainOptions struct {
	Data  string // the table that has the Row; may be empty
	Table input.Options
	Row   int64 // from 1

	Values    []string // each COLUMN=VALUE, in place of the row's
	Fixed     []string // columns that a change must leave alone
	WorkLimit int64
}

// An Explanation is an [analysis.Explanation], with the values that it is about.
type Explanation struct {
	*analysis.Explanation
	Record  analysis.Example `json:"record"`
	Notices []string         `json:"-"`
}

// Explain accounts for the decision on one record, which must have every
// column that the rules test.
func Explain(ctx context.Context, rules *ruleset.RuleSet, o ExplainOptions) (*Explanation, error) {
	fixed := make([]int, len(o.Fixed))
	for i, column := range o.Fixed {
		var err error
		if fixed[i], err = consult.FindInput(rules, column); err != nil {
			return nil, fmt.Errorf("%s: %w", setting.Fixed, err)
		}
	}
	values, err := o.gather(ctx, rules)
	if err != nil {
		return nil, err
	}
	x, record := &Explanation{Record: analysis.Example{}}, make(ruleset.Record, len(rules.Features))
	var absent []string
	for _, i := range rules.Used() {
		f := &rules.Features[i]
		record[i] = values[i]
		if _, given := values[i]; !given {
			absent = append(absent, phrase.Printable(f.Column))
		}
		if doubt := consult.Doubt(f, record[i]); doubt != "" {
			x.Notices = append(x.Notices, doubt)
		}
		x.Record.Set(f, record[i])
	}
	if absent != nil {
		return nil, fmt.Errorf("no value for %s\ngive each as COLUMN=VALUE, or as COLUMN= if it is missing; `nrhost consult` asks for only what it needs",
			strings.Join(absent, ", "))
	}
	x.Explanation = analysis.NewExplainer(rules).ExplainWithin(ctx, o.WorkLimit, record, fixed)
	return x, ctx.Err()
}

// gather returns the row's values and the typed ones, by feature.
func (o ExplainOptions) gather(ctx context.Context, rules *ruleset.RuleSet) (map[int]ruleset.Value, error) {
	typed, err := consult.Values(rules, o.Values)
	if err != nil || o.Data == "" {
		return typed, err
	}
	row, err := input.Row(ctx, o.Data, onlyNeeded(rules), o.Table, o.Row)
	if err != nil {
		return nil, err
	}
	values := map[int]ruleset.Value{}
	for i, feature := range rules.Needed() {
		values[feature] = row[i]
	}
	maps.Copy(values, typed)
	return values, nil
}
