// Package ruleset is the rule model and its YAML file. Inputs give features,
// rules test features, and the first rule whose tests pass decides.
package ruleset

import "slices"

// The versions of the rule file.
const (
	Format       = 1 // what a rule set is written in unless it needs more: see [RuleSet.Format]
	NewestFormat = 3 // 2 adds dates, formulas, points, a score and monotone inputs; 3 adds scaling, special values and reason codes
)

// DefaultID is the rule id reported when no rule matches.
const DefaultID = "default"

// A RuleSet is an ordered list of rules: the first that matches decides.
type RuleSet struct {
	Name     string
	Source   *Source // nil for a file written by hand
	Target   Target
	Features []Feature
	Rules    []Rule
	Default  Rule // has no tests, and the id DefaultID

	counted string // the fingerprints of the rules when they were counted; may be empty
}

// Source records where generated rules came from. It holds no time and no
// path, so the same input gives the same file.
type Source struct {
	Data      string // hash of the table
	Rows      int64
	Seed      int64
	Extractor string
	Version   string
	Options   []string // each name=value
}

// Target is the column that the rules decide.
type Target struct {
	Column   string
	Classes  []string
	Positive string // the class that precision and recall speak of; may be empty
	Score    string // the name of a Number that ranks records by the probability of Positive; may be empty

	Descending  bool         // a lower score means that Positive is more likely
	Calibration *Calibration // nil if the bands' counts give the probability

	// Missing lists the texts that stood for no class in the training table.
	Missing []string
}

// A Rule decides the class Then for a record that passes every test of When.
type Rule struct {
	ID     string
	When   []Test
	Then   string
	Reason string
	Locked bool // as a prior, the rule stays first and unchanged

	// Counts are the labelled rows that the rule decides, and Weights the sums
	// of their row weights. Each is nil, or parallel to Target.Classes.
	Counts  []int64
	Weights []float64

	// Stale says that the file had counts for this rule, which were dropped
	// because it or a rule above it has been edited since they were taken.
	Stale bool
}

// Rule returns the rule at a position given by [RuleSet.Match]: one of Rules,
// or Default for len(Rules).
func (rs *RuleSet) Rule(position int) *Rule {
	if position == len(rs.Rules) {
		return &rs.Default
	}
	return &rs.Rules[position]
}

// Format returns the earliest version of the rule file that can hold the rules.
// A date that no formula uses does not count.
func (rs *RuleSet) Format() int {
	needsFormat3 := func(f Feature) bool { return f.Base != 0 || f.Special != nil || f.ReasonCode != "" || f.Reason != "" }
	switch {
	case rs.Target.Descending || rs.Target.Calibration != nil || slices.ContainsFunc(rs.Features, needsFormat3):
		return 3
	case rs.Target.Score != "" || slices.ContainsFunc(rs.Features, func(f Feature) bool { return f.Derived() || f.Monotone != "" }):
		return 2
	}
	return Format
}

// Clone returns a copy that shares nothing that may be changed. Ids and
// columns that were left empty are filled in, as they are in a file.
func (rs *RuleSet) Clone() *RuleSet {
	same := func(feature int) int { return feature }
	c := *rs
	if rs.Source != nil {
		c.Source = new(*rs.Source)
		c.Source.Options = slices.Clone(rs.Source.Options)
	}
	c.Target.Classes, c.Target.Missing = slices.Clone(rs.Target.Classes), slices.Clone(rs.Target.Missing)
	if rs.Target.Calibration != nil {
		c.Target.Calibration = new(*rs.Target.Calibration)
	}
	c.Features, c.Rules = slices.Clone(rs.Features), slices.Clone(rs.Rules)
	for i := range c.Features {
		f := &c.Features[i]
		*f = f.Renumbered(same)
		if f.Column == "" && !f.Derived() {
			f.Column = f.Name
		}
		for j := range f.Points {
			f.Points[j].ID = idOr(f.Points[j].ID, "p", j)
		}
	}
	for position := range len(c.Rules) + 1 {
		r := c.Rule(position)
		r.ID, r.When = idOr(r.ID, "r", position), renumberTests(r.When, same)
		r.Counts, r.Weights = slices.Clone(r.Counts), slices.Clone(r.Weights)
	}
	c.Default.ID, c.Default.When = DefaultID, nil
	return &c
}

// Conditions is the size of the rule set: the conditions of its rules and of
// the points that it needs, and one for each column of each distinct formula.
func (rs *RuleSet) Conditions() int {
	n := 0
	for i := range rs.Rules {
		n += rs.Rules[i].Conditions()
	}
	formulas := map[string]bool{}
	for _, i := range rs.Needed() {
		f := &rs.Features[i]
		for _, item := range f.Points {
			n += conditions(item.When)
		}
		if f.Formula != nil && !formulas[rs.FormatFormula(f.Formula)] {
			formulas[rs.FormatFormula(f.Formula)] = true
			n += len(rs.onlyInputs(f.Operands()))
		}
	}
	return n
}

// Conditions is the size of the rule: one for each comparison or `in`.
func (r *Rule) Conditions() int { return conditions(r.When) }

// Conditions is the size of the item: one for each comparison or `in`.
func (item *Item) Conditions() int { return conditions(item.When) }

func conditions(tests []Test) int {
	n := 0
	for _, t := range tests {
		n += t.Conditions()
	}
	return n
}
