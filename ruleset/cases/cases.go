// Package cases makes test records for a rule set, each with the answer that
// any engine running the rules must give.
package cases

import (
	"fmt"

	"github.com/neurorule/nrhost/ruleset"
)

// Limits on the cases of one rule set. Past them, the later kinds of case
// that [For] lists are left out first.
const (
	MaxCases  = ruleset.MaxRules + 1
	MaxValues = 2_000_000 // cases times the features that the rules use
)

// A Case is a record and what the rules decide for it.
type Case struct {
	// Values has a key for each column that the rules use. A value is nil, a
	// float64, a string or a bool, as a user would give it: a date is ISO 8601
	// text, and aliases and missing codes are not resolved. One of a feature's
	// missing texts is a string whatever the feature's type.
	Values   map[string]any
	Decision string
	Rule     string // the id
}

// For returns distinct cases, the same on every call:
//
//   - one for each rule that some record reaches, and for the default;
//   - for each test, its thresholds and the floats next to them, its listed
//     values, an unseen category, and a missing value;
//   - for each test, NaN, the infinities, empty text, and the feature's
//     missing codes, missing texts and aliases;
//   - for each number in a formula, zero, whole numbers that divide with a rest,
//     decimals, and sizes that overflow; for each date, leap days and year ends.
//
// An item of points is probed as a rule is. For a test on a formula or on points,
// the columns put its value on each threshold and one last place to either side.
//
// Wherever it can, a case for a test gets past the earlier rules and passes
// the rule's other tests, so that the answer depends on the value in question.
func For(rules *ruleset.RuleSet) []Case {
	used := rules.Used()
	limit := min(MaxCases, MaxValues/max(len(used), 1))
	var cases []Case
	seen := map[string]bool{}
	for values, record := range newProber(rules).records() {
		key := fmt.Sprintf("%#v", values)
		if seen[key] {
			continue
		}
		seen[key] = true
		c := Case{Values: make(map[string]any, len(used))}
		for i, feature := range used {
			c.Values[rules.Features[feature].Column] = values[i]
		}
		rule := rules.Rule(rules.Match(record))
		c.Decision, c.Rule = rule.Then, rule.ID
		cases = append(cases, c)
		if len(cases) == limit {
			break
		}
	}
	return cases
}
