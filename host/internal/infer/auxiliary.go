package infer

import (
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/ruleset"
)

// Key is the type of a column that is read by [ComputeTextKey], which accepts any text.
const Key ruleset.Type = "key"

// maxAuxiliaryColumns bounds the time and memory spent on columns that are not features.
const maxAuxiliaryColumns = 32

// ComputeTextKey returns the value of a plain number, NaN for a missing value, and a
// 53-bit hash of any other text, so that memory does not depend on the text's length.
func ComputeTextKey(text string) float64 {
	text = cell.Clean(text)
	if text == "" || cell.NoValue(text) {
		return math.NaN()
	}
	if x, form := cell.Plain(text); form != 0 && !cell.IsCode(text) && math.Abs(x) < 1<<53 {
		return x
	}
	return float64(xxhash.Sum64String(text) >> 11)
}

// ListAuxiliaryColumns returns the columns to read although they are not features:
// the one that Roles.Group names, then identifiers and the ignored columns.
func (s *Schema) ListAuxiliaryColumns() (columns []*Column) {
	add := func(c *Column, columnType ruleset.Type) {
		columns = append(columns, &Column{At: c.At, Feature: ruleset.Feature{Column: s.Title(c.At), Type: columnType}})
	}
	if s.group != nil {
		add(s.group, Key)
	}
	for _, c := range s.Candidates {
		if c.LeftOut == reasonManyValues || c.LeftOut == reasonIdentifier {
			add(c, Key)
		}
	}
	for _, c := range s.ignored {
		switch {
		case s.Sparse:
		case mostCells(s.Head(), c.At, cell.IsDate), holdsDatesAsNumbers(c.Feature.Column, s.Head(), c.At):
			add(c, ruleset.Date)
		default:
			add(c, Key)
		}
	}
	return slices.Clip(columns[:min(len(columns), maxAuxiliaryColumns)])
}

// GetAuxiliaryType returns the type of the values in one of the ListAuxiliaryColumns.
func (s *Schema) GetAuxiliaryType(c *Column) ruleset.Type {
	isExact := func(text string) bool { x, form := cell.Plain(text); return form != 0 && math.Abs(x) < 1<<53 }
	switch {
	case c.Feature.Type != Key:
		return c.Feature.Type
	case mostCells(s.Head(), c.At, isExact):
		return ruleset.Number
	}
	return ruleset.Category
}
