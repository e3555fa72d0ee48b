package ruleset

import "slices"

// An Item adds points to a record that passes every test of When.
type Item struct {
	ID     string
	When   []Test
	Add    int
	Reason string
}

// FormulaFeature returns a feature that is a formula's value. Without a name
// it is an inline formula, which a `when` spells out.
func FormulaFeature(name string, formula *Formula) Feature {
	return Feature{Name: name, Type: Number, Formula: formula, Decimals: DefaultDecimals}
}

// PointsFeature returns a feature that is the sum of the items that pass.
func PointsFeature(name string, items []Item) Feature {
	return Feature{Name: name, Type: Number, Points: append([]Item{}, items...)}
}

// Derived reports whether the feature is worked out from others, and is not an input.
func (f *Feature) Derived() bool { return f.Formula != nil || f.Points != nil }

func (f *Feature) inline() bool { return f.Formula != nil && f.Name == "" }

// Operands returns the features that a derived feature names, in ascending order.
func (f *Feature) Operands() []int {
	if f.Formula != nil {
		return f.Formula.Features()
	}
	var operands []int
	for _, item := range f.Points {
		for _, t := range item.When {
			operands = append(operands, t.Feature)
		}
	}
	return sortedSet(operands)
}

// Renumbered returns a deep copy of the feature for another list of features,
// in which each operand i has the index to(i).
func (f *Feature) Renumbered(to func(int) int) Feature {
	c := *f
	c.Values, c.Aliases, c.Missing = slices.Clone(f.Values), slices.Clone(f.Aliases), slices.Clone(f.Missing)
	c.Special = slices.Clone(f.Special)
	if f.Range != nil {
		c.Range = new(*f.Range)
	}
	if f.Written != nil {
		c.Written = f.Written.clone()
	}
	if f.Formula != nil {
		c.Formula = f.Formula.renumbered(to)
	}
	c.Points = slices.Clone(f.Points)
	for i := range c.Points {
		c.Points[i].When = renumberTests(c.Points[i].When, to)
	}
	return c
}

func renumberTests(tests []Test, to func(int) int) []Test {
	tests = slices.Clone(tests)
	for i := range tests {
		t := &tests[i]
		t.Feature, t.Numbers, t.Texts = to(t.Feature), slices.Clone(t.Numbers), slices.Clone(t.Texts)
	}
	return tests
}

// Needed returns the features on which the decision or the score depends. They
// are in ascending order, so each comes after its operands.
func (rs *RuleSet) Needed() []int {
	var roots []int
	if score := rs.ScoreFeature(); score >= 0 {
		roots = append(roots, score)
	}
	for i := range rs.Rules {
		for _, t := range rs.Rules[i].When {
			roots = append(roots, t.Feature)
		}
	}
	return rs.withOperands(roots)
}

// Used returns the inputs that a record must supply, in ascending order.
func (rs *RuleSet) Used() []int { return rs.onlyInputs(rs.Needed()) }

// Inputs returns the inputs behind a feature, in ascending order. An input is
// behind itself.
func (rs *RuleSet) Inputs(feature int) []int {
	return rs.onlyInputs(rs.withOperands([]int{feature}))
}

func (rs *RuleSet) onlyInputs(features []int) []int {
	return slices.DeleteFunc(features, func(i int) bool { return rs.Features[i].Derived() })
}

// withOperands returns the given features and all that they are derived from.
func (rs *RuleSet) withOperands(pending []int) []int {
	var found []int
	seen := map[int]bool{}
	for next := 0; next < len(pending); next++ {
		if i := pending[next]; !seen[i] {
			seen[i] = true
			found = append(found, i)
			pending = append(pending, rs.Features[i].Operands()...)
		}
	}
	slices.Sort(found)
	return found
}

// Tests returns, for each feature, its tests in the rules and in the items of
// the points that are needed.
func (rs *RuleSet) Tests() [][]Test {
	tests := make([][]Test, len(rs.Features))
	add := func(when []Test) {
		for _, t := range when {
			tests[t.Feature] = append(tests[t.Feature], t)
		}
	}
	for i := range rs.Rules {
		add(rs.Rules[i].When)
	}
	for _, i := range rs.Needed() {
		for _, item := range rs.Features[i].Points {
			add(item.When)
		}
	}
	return tests
}

// Tested returns the features that have [RuleSet.Tests], in ascending order.
func (rs *RuleSet) Tested() []int {
	var tested []int
	for i, tests := range rs.Tests() {
		if tests != nil {
			tested = append(tested, i)
		}
	}
	return tested
}
