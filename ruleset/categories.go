package ruleset

import "slices"

// TestedCategories returns, by feature, the categories that the tests name,
// sorted and without repeats.
func (rs *RuleSet) TestedCategories() [][]string {
	texts := make([][]string, len(rs.Features))
	for i, tests := range rs.Tests() {
		for _, t := range tests {
			texts[i] = append(texts[i], t.Texts...)
		}
		slices.Sort(texts[i])
		texts[i] = slices.Compact(texts[i])
	}
	return texts
}
