package analysis

import (
	"context"
	"iter"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// A Kind is a kind of [Finding].
type Kind string

// The kinds of finding.
const (
	// Contradictory: no record passes all of the rule's tests.
	Contradictory Kind = "contradictory"
	// Dead: earlier rules take every record that the rule, or the default, would decide.
	Dead Kind = "dead"
	// DeadItem: no record passes all the tests of an item of points.
	DeadItem Kind = "dead_item"
	// RedundantRule: the rule fires, but no record's class changes without it.
	RedundantRule Kind = "redundant_rule"
	// RedundantTest: no record's class changes without the test, or that end of a range.
	RedundantTest Kind = "redundant_test"
	// Undeclared: a test names a category that the feature's `values` lack.
	Undeclared Kind = "undeclared_category"
)

// A Finding is something that a rule set could do without, or has wrong. What
// is dead or redundant may be deleted alone, or all of it together.
type Finding struct {
	Kind     Kind
	Position int           // of the rule, as RuleSet.Match gives it; -1 for an item
	Item     *ruleset.Item // if the finding is on one
	Test     ruleset.Test  // the redundant test, or one on just the undeclared category
	Earlier  []string      // the ids of rules that between them take a dead rule's records
}

// A Review is the result of [Check].
type Review struct {
	Findings []Finding // on items, and then in the order of the rules

	// The rules of which the work limit left it undecided whether they can
	// fire, and whether they or their tests are redundant.
	MaybeDead, MaybeRedundant []string
	MaybeDeadItems            []string
}

// Check looks for rules and tests that do nothing, and for undeclared
// categories. The limit holds for dead rules, and again for redundancy.
func Check(ctx context.Context, rules *ruleset.RuleSet, limit int64) *Review {
	c := checker{Solver: solver.New(ctx, limit, nil, rules), rules: rules}
	declared := declaredCategories(rules)
	for position, rule := range rules.Rules {
		for _, t := range declared.lack(rule.When) {
			c.Findings = append(c.Findings, Finding{Kind: Undeclared, Position: position, Test: t})
		}
		if c.Solver == nil {
			c.MaybeDead = append(c.MaybeDead, rule.ID)
		}
	}
	for item := range neededItems(rules) {
		for _, t := range declared.lack(item.When) {
			c.Findings = append(c.Findings, Finding{Kind: Undeclared, Position: -1, Item: item, Test: t})
		}
	}
	if c.Solver != nil {
		c.list = c.Lists[0]
		c.findDeadItems()
		c.findDead(newCrew(ctx, c.Space, c.Left))
		c.findRedundant(newCrew(ctx, c.Space, limit))
	}
	slices.SortStableFunc(c.Findings, func(p, q Finding) int { return p.Position - q.Position })
	return &c.Review
}

type checker struct {
	*solver.Solver
	Review
	rules *ruleset.RuleSet
	list  *solver.List
	live  []*solver.Box // the rules that are not proved dead, and the default
}

func neededItems(rules *ruleset.RuleSet) iter.Seq[*ruleset.Item] {
	return func(yield func(*ruleset.Item) bool) {
		for _, feature := range rules.Needed() {
			for i := range rules.Features[feature].Points {
				if !yield(&rules.Features[feature].Points[i]) {
					return
				}
			}
		}
	}
}

func (c *checker) findDeadItems() {
	for item := range neededItems(c.rules) {
		switch _, result := c.Escape(c.All.Within(c.list.Box(len(c.rules.Rules), item.When)), nil); result {
		case solver.None:
			c.Findings = append(c.Findings, Finding{Kind: DeadItem, Position: -1, Item: item})
		case solver.Undecided:
			c.MaybeDeadItems = append(c.MaybeDeadItems, item.ID)
		case solver.Found:
		}
	}
}

// categories holds the `values` of each feature that has them.
type categories map[int]map[string]bool

func declaredCategories(rules *ruleset.RuleSet) categories {
	declared := categories{}
	for i, f := range rules.Features {
		for _, value := range f.Values {
			if declared[i] == nil {
				declared[i] = map[string]bool{}
			}
			declared[i][value] = true
		}
	}
	return declared
}

// lack returns a test on each category that the tests name and the file does not declare.
func (declared categories) lack(tests []ruleset.Test) []ruleset.Test {
	var lacking []ruleset.Test
	for _, t := range tests {
		for _, text := range t.Texts {
			if values := declared[t.Feature]; values != nil && !values[text] {
				lacking = append(lacking, ruleset.Test{Feature: t.Feature, Kind: ruleset.In, Texts: []string{text}})
			}
		}
	}
	return lacking
}
