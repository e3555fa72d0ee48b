package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/reservoir"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

const (
	maxGroups    = 1000
	missingGroup = "(missing)"
)

// A column nearly reveals the group if it leaves under proxyErrors of the errors
// of guessing; or if it settles the group of proxyRows of the rows, as "husband"
// and "wife" do, where guessing is wrong on at least hardToGuess of them.
const (
	proxyErrors = 0.4
	proxyRows   = 1.0 / 3
	hardToGuess = 0.2
)

// A breakdown scores rules apart for each group of a column.
type breakdown struct {
	*grouping
	rules  *ruleset.RuleSet
	groups map[groupKey]*group

	// A sample of the rows, in which to look for proxies of the group.
	sample  reservoir.Sampler
	tested  []int       // the inputs that the rules need
	values  [][]float64 // for each of those, its values in the sample
	members []int32     // and the groups
	codes   map[string]float64
}

type group struct {
	name   string
	number int32
	tally  *scoring.Tally
	rows   []int // in the current batch
}

func newBreakdown(ctx context.Context, rules *ruleset.RuleSet, o ScoreOptions) (*breakdown, error) {
	g, err := newGrouping(ctx, rules, o)
	tested := rules.Used()
	return &breakdown{
		grouping: g, rules: rules, groups: map[groupKey]*group{}, tested: tested, values: make([][]float64, len(tested)), codes: map[string]float64{},
	}, err
}

func (b *breakdown) add(batch *input.Batch, rows scoring.Rows) error {
	for row := range batch.Table.Rows {
		key := b.key(batch, row)
		g := b.groups[key]
		if g == nil {
			if len(b.groups) == maxGroups {
				return fmt.Errorf("%s: %q has more than %d groups; choose a column with fewer values", setting.By, b.column.Column, maxGroups)
			}
			g = &group{name: b.name(key, batch, row), number: int32(len(b.groups)), tally: scoring.NewTally(b.rules)}
			b.groups[key] = g
		}
		g.rows = append(g.rows, row)
		if slot, kept := b.sample.Next(); kept {
			b.members = reservoir.Put(b.members, slot, g.number)
			for i, feature := range b.tested {
				b.values[i] = reservoir.Put(b.values[i], slot, b.number(batch.Table.Columns[feature].Value(row)))
			}
		}
	}
	for _, g := range b.groups {
		g.tally.AddRows(rows.Pick(g.rows))
		g.rows = g.rows[:0]
	}
	return nil
}

// number gives each category a number of its own.
func (b *breakdown) number(v ruleset.Value) float64 {
	switch _, known := b.codes[v.Text]; {
	case !v.Present:
		return math.NaN()
	case v.Text == "":
		return v.Number
	case !known:
		b.codes[v.Text] = float64(len(b.codes))
	}
	return b.codes[v.Text]
}

func (b *breakdown) scores() (scores []scoring.GroupScore) {
	inOrder := func(x, y groupKey) int {
		return cmp.Or(cmp.Compare(x.order, y.order), cmp.Compare(x.text, y.text), x.level-y.level)
	}
	for _, key := range slices.SortedFunc(maps.Keys(b.groups), inOrder) {
		scores = append(scores, b.groups[key].tally.Group(b.groups[key].name))
	}
	return scores
}

// proxies names the tested columns from which the group can nearly be told.
func (b *breakdown) proxies() (notices []string) {
	sample := scoring.Sample{Labels: b.members, Weights: slices.Repeat([]float64{1}, len(b.groups))}
	for i, feature := range b.tested {
		f := b.rules.Features[feature]
		alone, constant := sample.GuessErrors(b.values[i], f.Type == ruleset.Number || f.Type == ruleset.Date)
		switch certain := sample.Certain(b.values[i]); {
		case feature == b.feature:
			notices = append(notices, fmt.Sprintf("the rules test %q itself", f.Column))
		case alone < proxyErrors*constant && constant*float64(len(b.members)) >= scoring.FewestInGroup:
			notices = append(notices, fmt.Sprintf("the rules test %q, which nearly reveals %q: it tells the group of %s of the rows, against %s by guessing",
				f.Column, b.column.Column, figure.Percent(1-alone), figure.Percent(1-constant)))
		case certain >= proxyRows && constant >= hardToGuess:
			notices = append(notices, fmt.Sprintf("the rules test %q, which nearly reveals %q: it all but settles the group of %s of the rows",
				f.Column, b.column.Column, figure.Percent(certain)))
		}
	}
	return notices
}
