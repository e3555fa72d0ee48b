package app

import (
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// removeUnusedValues returns a copy of the rules in which an input that no rule
// needs keeps only its name, type and reason, and none of the table's values.
func removeUnusedValues(rules *ruleset.RuleSet) *ruleset.RuleSet {
	reduced, used := *rules, rules.Used()
	reduced.Features = slices.Clone(rules.Features)
	for i, f := range reduced.Features {
		if _, isUsed := slices.BinarySearch(used, i); !isUsed && !f.Derived() {
			reduced.Features[i] = ruleset.Feature{Name: f.Name, Column: f.Column, Type: f.Type, Monotone: f.Monotone, ReasonCode: f.ReasonCode, Reason: f.Reason}
		}
	}
	return &reduced
}
