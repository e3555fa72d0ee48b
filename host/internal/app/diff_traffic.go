package app

import (
	"context"
	"reflect"
	"slices"
	"sort"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
	"github.com/neurorule/nrhost/ruleset/table"
)

// traffic is how a table's rows fare under an old and a new rule set.
type traffic struct {
	rules     [2]*ruleset.RuleSet
	classes   []string // of both
	flows     map[route]*flow
	ranking   *rankings // nil unless both can rank one positive class
	notices   []string
	hasCounts bool // a row's weight is a number of observations

	unknownClass string // the first in the table that neither has
}

// A route is the rules that decide a row, and its class: an index into
// traffic.classes, one past them for a class that neither knows, or table.Missing.
type route struct {
	analysis.Pair
	class int32
}

// A flow is the rows of a route, with the sum of their weights and of the squares.
type flow struct {
	rows            int64
	weight, squares float64
}

// countTraffic streams a table once through two rule sets. Each reads it by its
// own features, as `predict` would. The table need not have the target column.
func countTraffic(ctx context.Context, before, after *ruleset.RuleSet, o DiffOptions) (*traffic, error) {
	t := &traffic{rules: [2]*ruleset.RuleSet{onlyNeeded(before), onlyNeeded(after)}, flows: map[route]*flow{}}
	t.classes = slices.Compact(slices.Sorted(slices.Values(slices.Concat(before.Target.Classes, after.Target.Classes))))
	t.hasCounts = o.Settings.WeightType == validation.WeightCounts
	t.ranking = newRankings(t.rules, o.Settings.Positive)
	var deciders [2]*scoring.Decider
	for side, rules := range t.rules {
		var err error
		if deciders[side], err = scoring.NewDecider(rules); err != nil {
			return nil, err
		}
	}
	options := input.ScanOptions{Options: o.Table, Weight: o.Weight, AllFeatures: true}
	reading, sources := t.reading()
	summary, err := input.Scan(ctx, o.Data, reading, options, func(b *input.Batch) error {
		var decided [2]scoring.Rows
		for side, rules := range t.rules {
			own := &table.Table{Rows: b.Table.Rows, Columns: make([]table.Column, len(rules.Features))}
			for feature, source := range sources[side] {
				own.Columns[feature] = b.Table.Columns[source]
			}
			decided[side] = deciders[side].Decide(own, nil, b.Weights)
		}
		t.add(decided, &b.Table.Columns[len(reading.Features)-1])
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, notice := range summary.Notices {
		if !slices.Contains(t.notices, notice) {
			t.notices = append(t.notices, notice)
		}
	}
	return t, nil
}

// reading returns rules that have the inputs of both, and where each side's
// inputs are among them. The target comes last: as the one untested feature, it
// is read if the table has it, and no row is left out for lack of a class.
func (t *traffic) reading() (*ruleset.RuleSet, [2]map[int]int) {
	both, sources := &ruleset.RuleSet{Rules: make([]ruleset.Rule, 1)}, [2]map[int]int{{}, {}}
	first := map[string]int{} // by column
	for side, rules := range t.rules {
		categories := rules.TestedCategories()
		for _, i := range rules.Used() {
			f := rules.Features[i]
			at, known := first[f.Column]
			if !known || f.Type == ruleset.Category || !reflect.DeepEqual(both.Features[at], f) {
				at, first[f.Column] = len(both.Features), len(both.Features)
				both.Features = append(both.Features, f)
				both.Rules[0].When = append(both.Rules[0].When, ruleset.Test{Feature: at, Texts: categories[i]})
			}
			sources[side][i] = at
		}
	}
	target, missing := t.rules[0].Target.Column, slices.Concat(t.rules[0].Target.Missing, t.rules[1].Target.Missing)
	missing = slices.DeleteFunc(missing, func(text string) bool { return slices.Contains(t.classes, text) })
	both.Features = append(both.Features, ruleset.Feature{Name: target, Column: target, Type: ruleset.Category, Values: t.classes, Missing: missing})
	return both, sources
}

func (t *traffic) add(decided [2]scoring.Rows, labels *table.Column) {
	var labelled []int
	for row, old := range decided[0].Positions {
		r := route{analysis.Pair{Old: int(old), New: int(decided[1].Positions[row])}, table.Missing}
		if label := labels.Value(row); label.Present && (int(labels.Codes[row]) < len(t.classes) || !cell.NoValue(label.Text)) {
			r.class, labelled = min(labels.Codes[row], int32(len(t.classes))), append(labelled, row)
			if int(r.class) == len(t.classes) && t.unknownClass == "" {
				t.unknownClass = label.Text
			}
		}
		f, weight := t.flows[r], 1.0
		if f == nil {
			f = &flow{}
			t.flows[r] = f
		}
		if decided[0].Weights != nil {
			weight = decided[0].Weights[row]
		}
		f.rows, f.weight, f.squares = f.rows+1, f.weight+weight, f.squares+weight*weight
	}
	if t.ranking != nil {
		t.ranking.add(decided, labels, labelled)
	}
}

// outcome returns a route's true class, which is empty if neither file knows
// it, and the old and the new decision.
func (t *traffic) outcome(r route) (truth string, decisions [2]string) {
	if 0 <= r.class && int(r.class) < len(t.classes) {
		truth = t.classes[r.class]
	}
	return truth, [2]string{t.rules[0].Rule(r.Old).Then, t.rules[1].Rule(r.New).Then}
}

// onlyNeeded returns a copy of the rules without the features that they do not need.
func onlyNeeded(all *ruleset.RuleSet) *ruleset.RuleSet {
	rules, needed := all.Clone(), all.Needed()
	moved := func(feature int) int { return sort.SearchInts(needed, feature) }
	rules.Features = nil
	for _, i := range needed {
		rules.Features = append(rules.Features, all.Features[i].Renumbered(moved))
	}
	for _, rule := range rules.Rules {
		for i := range rule.When {
			rule.When[i].Feature = moved(rule.When[i].Feature)
		}
	}
	return rules
}
