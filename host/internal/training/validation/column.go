package validation

import (
	"math"
	"math/bits"
	"strconv"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A column is a feature or an auxiliary column of the dataset.
type column struct {
	name       string
	kind       ruleset.Type // Number, Date or Category, which includes booleans
	cells      table.Column
	isFeature  bool
	isDeclared bool // never excluded or retyped

	isInteger        bool
	minimum, maximum float64 // of an integer column
}

func newColumns(data *input.Dataset, required []bool) (columns []*column) {
	for i, f := range data.Features {
		c := newColumn(f.Column, f.Type, data.Table.Columns[i])
		c.isFeature, c.isDeclared = true, data.Declared[i] || required != nil && required[i]
		columns = append(columns, c)
	}
	for _, auxiliary := range data.Auxiliary {
		columns = append(columns, newAuxiliaryColumn(auxiliary))
	}
	return columns
}

func newAuxiliaryColumn(c input.AuxiliaryColumn) *column {
	return newColumn(c.Name, c.Type, table.Column{Numbers: c.Values})
}

func newColumn(name string, kind ruleset.Type, cells table.Column) *column {
	c := &column{name: name, kind: kind, cells: cells, minimum: math.Inf(1), maximum: math.Inf(-1)}
	if kind == ruleset.Boolean {
		c.kind = ruleset.Category
	}
	if kind != ruleset.Number {
		return c
	}
	for _, x := range cells.Numbers {
		switch {
		case math.IsNaN(x):
		case x != math.Trunc(x):
			return c
		case x < c.minimum || x > c.maximum:
			c.minimum, c.maximum = min(c.minimum, x), max(c.maximum, x)
		}
	}
	c.isInteger = c.minimum < c.maximum
	return c
}

func newLabelColumn(labels []int32) *column {
	return &column{kind: ruleset.Category, cells: table.Column{Codes: labels}}
}

// getValue returns a number or a category's code, and NaN for a missing value.
func (c *column) getValue(row int) float64 {
	switch {
	case len(c.cells.Codes) == 0:
		return c.cells.Numbers[row]
	case c.cells.Codes[row] == table.Missing:
		return math.NaN()
	}
	return float64(c.cells.Codes[row])
}

// getBits returns a value that two cells share only if they are equal or both missing.
func (c *column) getBits(row int) uint64 {
	if len(c.cells.Codes) == 0 {
		return math.Float64bits(c.cells.Numbers[row] + 0) // adding 0 turns -0 into 0
	}
	return uint64(c.cells.Codes[row])
}

// isConsecutive reports whether valueCount distinct values fill nearly all of an integer column's range.
func (c *column) isConsecutive(valueCount int) bool {
	return c.isInteger && float64(valueCount) >= 0.9*(c.maximum-c.minimum+1)
}

// hasFixedWidth reports whether all values are integers with the same number of digits, at least six.
func (c *column) hasFixedWidth() bool {
	return c.isInteger && c.minimum >= 1e5 && countDigits(c.minimum) == countDigits(c.maximum)
}

func countDigits(x float64) int { return len(strconv.FormatFloat(x, 'f', 0, 64)) }

// hashCell hashes a cell's bits together with the index of its column.
func hashCell(columnIndex int, cellBits uint64) uint64 {
	high, low := bits.Mul64(cellBits^0x2545f4914f6cdd1d, 0x9e3779b97f4a7c15)
	high, low = bits.Mul64(high^low+uint64(columnIndex), 0xd6e8feb86659fd93)
	return high ^ low
}

// hashRows returns the sum of each row's cell hashes, so that subtracting one gives the hash of the other columns.
func hashRows(columns []*column, rowCount int) []uint64 {
	hashes := make([]uint64, rowCount)
	for i, c := range columns {
		for row := range hashes {
			hashes[row] += hashCell(i, c.getBits(row))
		}
	}
	return hashes
}
