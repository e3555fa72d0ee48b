package app

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/reservoir"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// A number with more than fewNumbers values is cut into numberRanges of about equal rows.
const (
	fewNumbers   = 30
	numberRanges = 5
)

// A grouping puts each row in a group by one column: a category by its text, a
// date by its month, and a number by its value or range.
type grouping struct {
	column  ruleset.Feature
	reading *ruleset.RuleSet // the rules, made to read the column too
	feature int              // the column's place in those
	cuts    []float64        // between the ranges of a number
}

// A groupKey tells groups apart, and sorts them.
type groupKey struct {
	order float64 // +Inf for the missing values
	text  string
	level int // from 1, for a category that the rules list, which may differ from another only in case
}

// newGrouping takes the column's type from the rules, or else the first that fits its cells.
func newGrouping(ctx context.Context, rules *ruleset.RuleSet, o ScoreOptions) (g *grouping, err error) {
	g = &grouping{reading: rules.Clone(), feature: len(rules.Features)}
	types := []ruleset.Type{ruleset.Number, ruleset.Date, ruleset.Category}
	if listed, err := infer.FindFeature(rules.Features, o.By); err == nil && !rules.Features[listed].Derived() {
		g.feature, types = listed, []ruleset.Type{rules.Features[listed].Type}
	} else {
		g.reading.Features = append(g.reading.Features, ruleset.Feature{Column: o.By})
	}
	g.reading.Rules = append(g.reading.Rules, mention(g.feature))
	for _, kind := range types {
		g.reading.Features[g.feature].Type = kind
		g.column = g.reading.Features[g.feature]
		if g.cuts, err = cutsOf(ctx, g.column, o); err == nil {
			break
		}
	}
	return g, err
}

// mention returns a rule that makes a scan read a feature.
func mention(feature int) ruleset.Rule {
	return ruleset.Rule{When: []ruleset.Test{{Feature: feature, Kind: ruleset.NotIn}}}
}

// cutsOf reads a column as a feature, and returns the cuts between its ranges, if it has any.
func cutsOf(ctx context.Context, f ruleset.Feature, o ScoreOptions) ([]float64, error) {
	f.Range = nil // the scoring pass speaks of values outside it
	only := &ruleset.RuleSet{Features: []ruleset.Feature{f}, Rules: []ruleset.Rule{mention(0)}}
	scanner, err := input.Open(ctx, o.Data, only, input.ScanOptions{Options: o.Table, Asker: setting.By})
	if err != nil {
		return nil, err
	}
	defer scanner.Close()
	if f.Type == ruleset.Category {
		return nil, nil // any text is one
	}
	var sample reservoir.Sampler
	var values []float64
	_, err = scanner.Run(ctx, input.InTurn(func(b *input.Batch) error {
		for _, x := range b.Table.Columns[0].Numbers {
			if math.IsNaN(x) {
				continue
			}
			if slot, kept := sample.Next(); kept {
				values = reservoir.Put(values, slot, x)
			}
		}
		return nil
	}))
	return quantiles(values), err
}

// quantiles is nil for a column of few values.
func quantiles(values []float64) (cuts []float64) {
	slices.Sort(values)
	distinct := slices.Compact(slices.Clone(values))
	if len(distinct) <= fewNumbers {
		return nil
	}
	for i := 1; i < numberRanges; i++ {
		cuts = append(cuts, max(distinct[1], values[i*len(values)/numberRanges]))
	}
	return slices.Compact(cuts)
}

func (g *grouping) key(b *input.Batch, row int) groupKey {
	values := &b.Table.Columns[g.feature]
	v := values.Value(row)
	switch {
	case !v.Present:
		return groupKey{order: math.Inf(1)}
	case g.column.Type == ruleset.Date:
		return groupKey{text: ruleset.DateTime(v.Number).Format("2006-01")}
	case g.column.Type != ruleset.Number:
		key := groupKey{text: cell.Key(v.Text)}
		if code := int(values.Codes[row]); code < len(g.column.Values) {
			key.level = code + 1
		}
		return key
	case g.cuts == nil:
		return groupKey{order: v.Number}
	}
	return groupKey{order: float64(sort.Search(len(g.cuts), func(i int) bool { return g.cuts[i] > v.Number }))}
}

// name names the group of a row, which has the given key.
func (g *grouping) name(key groupKey, b *input.Batch, row int) string {
	switch at := int(key.order); {
	case math.IsInf(key.order, 1):
		return missingGroup
	case g.column.Type == ruleset.Date:
		return key.text
	case g.column.Type != ruleset.Number:
		return b.Table.Columns[g.feature].Value(row).Text
	case g.cuts == nil:
		return phrase.Number(key.order)
	case at == 0:
		return "under " + phrase.Number(g.cuts[0])
	case at == len(g.cuts):
		return phrase.Number(g.cuts[at-1]) + " or more"
	default:
		return phrase.Number(g.cuts[at-1]) + " to under " + phrase.Number(g.cuts[at])
	}
}
