package ruleset

import "slices"

// Compact returns a copy of the rules without the derived features, from the
// given index on, that neither a decision nor the score needs.
func (rs *RuleSet) Compact(from int) *RuleSet {
	kept := rs.Needed()
	for i := range rs.Features {
		if i < from || !rs.Features[i].Derived() {
			kept = append(kept, i)
		}
	}
	return rs.Keeping(sortedSet(kept))
}

// Keeping returns a copy of the rules with only the given features, which are
// in ascending order and include all that are [RuleSet.Needed].
func (rs *RuleSet) Keeping(features []int) *RuleSet {
	kept := *rs
	kept.Features, kept.Rules = nil, slices.Clone(rs.Rules)
	place := func(i int) int {
		at, _ := slices.BinarySearch(features, i)
		return at
	}
	for _, i := range features {
		kept.Features = append(kept.Features, rs.Features[i].Renumbered(place))
	}
	for i := range kept.Rules {
		kept.Rules[i].When = renumberTests(kept.Rules[i].When, place)
	}
	return &kept
}
