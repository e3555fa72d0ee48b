// Package table holds typed columns in memory.
package table

import (
	"math"

	"github.com/neurorule/nrhost/ruleset"
)

// Missing is the code of a missing category or boolean.
const Missing int32 = -1

// A Table is a batch of rows, stored by column. Its columns are parallel to a
// list of features; a column that nobody needs may be left empty.
type Table struct {
	Rows    int
	Columns []Column
}

// A Column holds Numbers, with NaN for missing, or Codes into Levels. Dates
// are Numbers, as [ruleset.DateOf] gives them. Aliases and missing codes are
// already resolved. A Boolean's levels are [ruleset.False] and [ruleset.True].
type Column struct {
	Numbers []float64
	Codes   []int32
	Levels  []string
}

// Value returns one cell. Every cell of an empty column is missing.
func (c *Column) Value(row int) ruleset.Value {
	switch {
	case len(c.Numbers) > 0 && !math.IsNaN(c.Numbers[row]):
		return ruleset.Value{Present: true, Number: c.Numbers[row]}
	case len(c.Codes) > 0 && c.Codes[row] != Missing:
		return ruleset.Value{Present: true, Text: c.Levels[c.Codes[row]]}
	}
	return ruleset.Value{}
}

// Record returns one row.
func (t *Table) Record(row int) ruleset.Record {
	record := make(ruleset.Record, len(t.Columns))
	for i := range t.Columns {
		record[i] = t.Columns[i].Value(row)
	}
	return record
}

// Select copies the given rows, in the given order. Levels are shared.
func (t *Table) Select(rows []int) *Table {
	selected := &Table{Rows: len(rows), Columns: make([]Column, len(t.Columns))}
	for i, c := range t.Columns {
		selected.Columns[i] = Column{Numbers: Pick(c.Numbers, rows), Codes: Pick(c.Codes, rows), Levels: c.Levels}
	}
	return selected
}

// Pick copies the values at the given rows, and returns nil for no values.
func Pick[T any](values []T, rows []int) []T {
	if len(values) == 0 {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}
