package learn

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// offerCodes offers the extractor each nominal code as a category. The column
// stays a number in the rule file, where its tests are lists of values.
func (l *learner) offerCodes() error {
	for feature, f := range l.Data.Features {
		if !slices.Contains(l.structure.NominalCodes, f.Column) && !l.isCodeInPrior(feature) {
			continue
		}
		numbers := l.table.Columns[feature].Numbers
		values := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(numbers), math.IsNaN))))
		if len(values) > infer.MaxCategories {
			continue
		}
		column := table.Column{Codes: make([]int32, len(numbers))}
		for _, value := range values {
			column.Levels = append(column.Levels, phrase.Number(value))
		}
		for row, x := range numbers {
			code, found := slices.BinarySearch(values, x)
			if column.Codes[row] = int32(code); !found {
				column.Codes[row] = table.Missing
			}
		}
		l.offeredTable.Columns[feature] = column
		l.offered[feature] = ruleset.Feature{Name: l.offered[feature].Name, Column: f.Column, Type: ruleset.Category, Values: column.Levels}
		l.codes = append(l.codes, feature)
		if l.Points {
			l.features[feature].Special = []float64{} // or each value with an item of its own would read as special
		}
	}
	offered := &ruleset.RuleSet{Features: l.offered}
	if l.goal.Prior != nil {
		offered = l.goal.Prior
	}
	l.convertCodeTests(offered, func(t *ruleset.Test) {
		for _, x := range t.Numbers {
			t.Texts = append(t.Texts, phrase.Number(x))
		}
		t.Numbers = nil
	})
	return nil
}

// isCodeInPrior reports whether the prior tests a number only against lists of values, and nothing else needs its order.
func (l *learner) isCodeInPrior(feature int) bool {
	const minListed = 3
	tests := l.prior.all.Tests()[feature]
	isOperand := slices.ContainsFunc(l.features, func(f ruleset.Feature) bool { return f.Formula != nil && slices.Contains(f.Operands(), feature) })
	isConstrained := l.goal.Cuts != nil && l.goal.Cuts[feature] != nil || l.goal.Monotone != nil && l.goal.Monotone[feature] != ""
	isDeclared := slices.ContainsFunc(l.Numbers, func(column string) bool {
		declared, err := infer.FindFeature(l.Data.Features, column)
		return err == nil && declared == feature
	})
	return !isDeclared && !isOperand && !isConstrained && slices.ContainsFunc(tests, func(t ruleset.Test) bool { return len(t.Numbers) >= minListed }) &&
		!slices.ContainsFunc(tests, func(t ruleset.Test) bool { return t.Kind == ruleset.Within })
}

// restoreCodes turns the extractor's tests on nominal codes into tests on numbers.
func (l *learner) restoreCodes(learned *ruleset.RuleSet) (err error) {
	learned.Features = slices.Clone(learned.Features) // an extractor in this process may share them with the task
	l.convertCodeTests(learned, func(t *ruleset.Test) {
		for _, text := range t.Texts {
			x, parseErr := strconv.ParseFloat(text, 64)
			t.Numbers, err = append(t.Numbers, x), cmp.Or(err, parseErr)
		}
		slices.Sort(t.Numbers)
		t.Texts = nil
	})
	return err
}

// convertCodeTests applies convert to a copy of each test on a nominal code, in the rules and in their points.
func (l *learner) convertCodeTests(rules *ruleset.RuleSet, convert func(*ruleset.Test)) {
	if l.codes == nil {
		return
	}
	convertAll := func(tests []ruleset.Test) []ruleset.Test {
		tests = slices.Clone(tests)
		for i := range tests {
			if slices.Contains(l.codes, tests[i].Feature) {
				convert(&tests[i])
			}
		}
		return tests
	}
	for i := range rules.Rules {
		rules.Rules[i].When = convertAll(rules.Rules[i].When)
	}
	for i := range rules.Features {
		f := &rules.Features[i]
		f.Points = slices.Clone(f.Points)
		for j := range f.Points {
			f.Points[j].When = convertAll(f.Points[j].When)
		}
	}
}
