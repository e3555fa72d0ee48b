package csv

import (
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
)

// refuseStrayQuotes refuses a cell that has swallowed rows: one value happened
// to start with a quote, and one further down the column to end with one.
func (d dialect) refuseStrayQuotes(t *source.Table, b *source.Block) error {
	for row, r := range b.Records {
		if row+1 < b.Rows() && b.Records[row+1].Line == r.Line+1 {
			continue
		}
		for column := range t.Columns {
			if d.holdsRows(b, row, column, len(t.Columns)) {
				return t.CellError(r.Line, column, "a quote opens here and closes %d lines below, which would make one row of several; "+
					`put a value that has a quote in quotes, and write that quote as ""`, source.CountLines([]byte(b.Text(row, column))))
			}
		}
	}
	return nil
}

// holdsRows reports whether a cell, taken without its quotes, would complete
// rows of the table's width that have numbers where this row has.
func (d dialect) holdsRows(b *source.Block, row, column, width int) bool {
	text, separator := b.Text(row, column), string(d.separator)
	if d.aligned || !strings.Contains(text, "\n") || strings.Count(text, separator) != strings.Count(text, "\n")*(width-1) {
		return false
	}
	lines := strings.Split(text, "\n")
	numbers := 0
	for i, line := range lines {
		cells, first := strings.Split(line, separator), 0
		if i == 0 {
			first = column
		}
		if i < len(lines)-1 && first+len(cells) != width {
			return false
		}
		for at, text := range cells {
			if cell.Parse(text).Form != 0 && cell.Parse(b.Text(row, first+at)).Form != 0 {
				numbers++
			}
		}
	}
	// An address of two lines can have as many commas as a narrow table.
	const tooManyForChance = 4
	return numbers > 0 || (len(lines)-1)*(width-1) >= tooManyForChance
}
