package encode

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A number with special values can have two columns. The ordered one puts them in its
// missing bin. The other has a bin for each, as for categories, and tells which values are missing.

// maskSpecialValues returns the examples with a feature's special values missing.
func maskSpecialValues(e *Examples, feature int) *Examples {
	masked, rows := *e, *e.Table
	masked.Table, rows.Columns = &rows, slices.Clone(rows.Columns)
	numbers := slices.Clone(rows.Columns[feature].Numbers)
	for row, x := range numbers {
		if e.Features[feature].IsSpecial(x) {
			numbers[row] = math.NaN()
		}
	}
	rows.Columns[feature].Numbers = numbers
	return &masked
}

// newSpecialColumn returns the unordered column of a feature's special values.
func newSpecialColumn(feature int, special []float64) Column {
	c := Column{Feature: feature, Special: special, Categories: len(special) + 1}
	for _, x := range special {
		c.Levels = append(c.Levels, []string{phrase.Number(x)})
	}
	return c
}

// HoldsSpecialValues reports whether the column has a bin for each special value of a number.
func (c *Column) HoldsSpecialValues() bool { return !c.Ordered && c.Special != nil }

// MasksSpecialValues reports whether the column's missing bin also holds special values.
func (c *Column) MasksSpecialValues() bool { return c.Ordered && c.Special != nil }

// binSpecialValues corrects bins, so many bytes apart, that were found without regard to special values.
func (c *Column) binSpecialValues(bins []uint8, stride int, values []float64) {
	for row, x := range values {
		switch index := slices.Index(c.Special, x); {
		case index >= 0 && c.Ordered:
			bins[row*stride] = uint8(c.Missing())
		case index >= 0:
			bins[row*stride] = uint8(index)
		case !c.Ordered && !math.IsNaN(x):
			bins[row*stride] = uint8(c.Other())
		}
	}
}

// ExcludeSpecialValues returns the tests, and one more on the feature if they would pass any of its special values.
func ExcludeSpecialValues(tests []ruleset.Test, feature int, special []float64) []ruleset.Test {
	passing := slices.DeleteFunc(slices.Clone(special), func(x float64) bool {
		return slices.ContainsFunc(tests, func(t ruleset.Test) bool {
			return t.Feature == feature && !t.Passes(ruleset.Value{Present: true, Number: x})
		})
	})
	if len(passing) == 0 {
		return tests
	}
	return append(slices.Clip(tests), ruleset.Test{Feature: feature, Kind: ruleset.NotIn, Numbers: passing})
}

// ListTests is [Column.Test], with a second test where an ordered column's would pass a special value.
func (c *Column) ListTests(bins BinSet) []ruleset.Test {
	tests := []ruleset.Test{c.Test(bins)}
	if c.MasksSpecialValues() {
		return ExcludeSpecialValues(tests, c.Feature, c.Special)
	}
	return tests
}
