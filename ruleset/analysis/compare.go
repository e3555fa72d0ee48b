package analysis

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// MaxPairs is how many pairs of rules [Compare] looks for before it stops.
const MaxPairs = 2000

// A Pair is a rule of the old rule set and one of the new, by position.
type Pair struct{ Old, New int }

// CompareOptions are the settings of [Compare].
type CompareOptions struct {
	Limit      int64
	MaxRegions int // to describe

	// Rows may count the rows of a table by the pair that decides them. Regions
	// are then ranked by rows, and none that has a row is overlooked.
	Rows map[Pair]int64
}

// A Comparison is the result of [Compare].
type Comparison struct {
	// Verdict is Equal if every record that both can read gets one class from
	// both, and neither tests for a value that the other refuses.
	Verdict Verdict

	Regions []Region // the largest first; they do not overlap
	Omitted int      // regions found but not described
	Partial bool     // the search stopped early, so there may be more
	Notes   []string // on columns and classes that the two do not share
}

// Compare finds the records whose class differs between two rule sets. It
// matches features by column, and classes by name.
func Compare(ctx context.Context, before, after *ruleset.RuleSet, options CompareOptions) *Comparison {
	c := &Comparison{Verdict: Undecided, Partial: true, Notes: declarationNotes(before, after)}
	s := solver.New(ctx, options.Limit, nil, before, after)
	if s == nil {
		return c
	}
	witnesses := map[Pair]solver.Region{}
	decided := s.Cross(s.All, s.Lists[0].Boxes, s.Lists[1].Boxes, solver.Disagree, func(left, right *solver.Box, records solver.Region) bool {
		witnesses[Pair{left.Position, right.Position}] = records
		return len(witnesses) < MaxPairs
	})
	c.Partial = !decided || len(witnesses) == MaxPairs
	pairs := slices.Collect(maps.Keys(witnesses))
	for pair := range options.Rows {
		if _, known := witnesses[pair]; !known && before.Rule(pair.Old).Then != after.Rule(pair.New).Then {
			pairs = append(pairs, pair)
		}
	}
	refusals := slices.Concat(refusals(s.Space, 0, "old", "new"), refusals(s.Space, 1, "new", "old"))
	c.Notes = append(c.Notes, refusals...)
	switch {
	case len(pairs) > 0 || len(refusals) > 0:
		c.Verdict = Different
	case decided:
		c.Verdict = Equal
	}

	s.Left = options.Limit
	groups := groupPairs(s, pairs, options.Rows)
	c.Omitted = max(0, len(groups)-options.MaxRegions)
	m := s.Examples()
	for _, g := range groups[:len(groups)-c.Omitted] {
		c.Regions = append(c.Regions, describe(s, m, g, witnesses))
	}
	return c
}

// refusals names each column for which one list tests a value that the other cannot read.
func refusals(sp *solver.Space, index int, tester, refuser string) []string {
	var notes []string
	l := sp.Lists[index]
	for feature, texts := range l.Rules.TestedCategories() {
		refused := func(text string) bool {
			a := l.Axis(feature)
			if a == nil {
				return false
			}
			cell, listed := a.ByText[text]
			return listed && a.Refused.Has(cell)
		}
		if i := slices.IndexFunc(texts, refused); i >= 0 {
			notes = append(notes, fmt.Sprintf("the %s rules test %s for %q, which the %s rules cannot read",
				tester, phrase.Printable(l.Rules.Features[feature].Column), texts[i], refuser))
		}
	}
	return notes
}

func declarationNotes(before, after *ruleset.RuleSet) []string {
	notes := []string{}
	note := func(format, subject string, more ...any) {
		notes = append(notes, fmt.Sprintf(format, append([]any{phrase.Printable(subject)}, more...)...))
	}
	if before.Target.Column != after.Target.Column {
		note("the old rules decide %s, and the new rules %s", before.Target.Column, phrase.Printable(after.Target.Column))
	}
	only := func(age string, rules, other *ruleset.RuleSet) {
		for _, class := range rules.Target.Classes {
			if !slices.Contains(other.Target.Classes, class) {
				note("the class %s is only in the %s rules", class, age)
			}
		}
		theirs := usedTypes(other)
		for _, i := range rules.Used() {
			switch f := rules.Features[i]; {
			case theirs[f.Column] == "":
				note("%s is tested only by the %s rules", f.Column, age)
			case theirs[f.Column] == f.Type || rules != before:
			case inFormula(before, f.Column) || inFormula(after, f.Column):
				note("%s was a %s and is now a %s; a formula uses it, so no work limit lets the files be compared", f.Column, f.Type, theirs[f.Column])
			default:
				note("%s was a %s and is now a %s; it is compared on the values that both can read", f.Column, f.Type, theirs[f.Column])
			}
		}
	}
	only("old", before, after)
	only("new", after, before)
	return notes
}

func inFormula(rules *ruleset.RuleSet, column string) bool {
	return slices.ContainsFunc(rules.Needed(), func(i int) bool {
		f := &rules.Features[i]
		return f.Formula != nil && slices.ContainsFunc(f.Operands(), func(operand int) bool { return rules.Features[operand].Column == column })
	})
}

func usedTypes(rules *ruleset.RuleSet) map[string]ruleset.Type {
	types := map[string]ruleset.Type{}
	for _, i := range rules.Used() {
		types[rules.Features[i].Column] = rules.Features[i].Type
	}
	return types
}
