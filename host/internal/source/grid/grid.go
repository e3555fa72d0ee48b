// Package grid finds the header and the rows of data in a grid of cells as
// people lay them out, in delimited text or in a sheet.
package grid

import (
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
)

// TopLines bounds the lines in which a header is sought.
const TopLines = 200

// A Row is a row near the top of a grid that is not blank.
type Row struct {
	Cells      []string // trimmed
	Filled     int      // the cells that are not blank
	Line, Next int64    // where it starts, and where the following row does
	Padded     bool     // a space follows every separator
	Quoted     bool     // it starts with a quote
}

// Top returns the rows of a block that are neither blank nor skipped.
func Top(t *source.Table, b *source.Block) []Row {
	var top []Row
	b.Skip(t.Options.SkipLines)
	for i, r := range b.Records {
		found := Row{Cells: make([]string, r.Cells), Line: r.Line, Next: r.Line + 1, Padded: r.Cells > 1}
		for column := range found.Cells {
			text := b.Text(i, column)
			found.Next += int64(strings.Count(text, "\n"))
			found.Padded = found.Padded && (column == 0 || strings.HasPrefix(text, " "))
			found.Cells[column] = cell.Trim(text)
			if found.Cells[column] != "" {
				found.Filled++
			}
		}
		if found.Filled > 0 {
			found.Quoted = Quoted(b, b.Spans[r.First])
			top = append(top, found)
		}
	}
	return top
}

// Quoted reports whether a cell of delimited text stood in quotes.
func Quoted(b *source.Block, s source.Span) bool { return s.Start > 0 && b.Bytes[s.Start-1] == '"' }

// A Layout says how the rows of a grid match its table's columns.
type Layout struct {
	FirstLine    int64 // of data
	DoubleSpaced bool  // an empty line follows every row

	table   *source.Table
	header  []string // trimmed; a row that repeats it is passed over
	lengths []int32  // the numbers of cells that trailing separators give a row
}
