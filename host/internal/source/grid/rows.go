package grid

import (
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/setting"
)

// Clean leaves only the rows of data in a block. After an error, the block
// holds those before it.
func (l *Layout) Clean(b *source.Block) (err error) {
	b.Skip(l.table.Options.SkipLines)
	b.Filter(func(i int) bool {
		r := b.Records[i]
		extent := b.Extent(r)
		if err != nil || extent == 0 && !l.isRowOfBlanks(r) || l.repeatsHeader(b, r) {
			return false
		}
		if int(r.Cells) != len(l.table.Columns) {
			err = l.checkLength(r, extent)
		}
		return err == nil
	})
	b.Totals = 0
	if b.Last {
		DropFinalBlanks(b)
	}
	if b.Last && l.endsInTotals(b) {
		b.Totals, b.Records = b.Line(b.Rows()-1), b.Records[:b.Rows()-1]
		DropFinalBlanks(b)
	}
	return err
}

// DropFinalBlanks takes out the bare separators that spreadsheets leave below a
// table. A blank in quotes was written on purpose, as a missing value.
func DropFinalBlanks(b *source.Block) {
	for b.Rows() > 0 {
		last := b.Records[b.Rows()-1]
		if b.Extent(last) > 0 || Quoted(b, b.Spans[last.First]) {
			return
		}
		b.Records = b.Records[:b.Rows()-1]
	}
}

// endsInTotals recognises the row that a spreadsheet adds below a table: it
// alone starts with "Total", and it leaves some cells blank.
func (l *Layout) endsInTotals(b *source.Block) bool {
	last := b.Rows() - 1
	if last < 0 || b.Records[last].Line == l.FirstLine || !slices.Contains([]string{"total", "totals", "total:", "grand total", "sum"}, cell.Key(b.Text(last, 0))) {
		return false
	}
	for row := range last {
		if b.Text(row, 0) == b.Text(last, 0) {
			return false
		}
	}
	for column := range l.table.Columns {
		if cell.Trim(b.Text(last, column)) == "" {
			return true
		}
	}
	return false
}

// isRowOfBlanks tells a row in which every value is missing from an empty line.
func (l *Layout) isRowOfBlanks(r source.Record) bool {
	whole := int(r.Cells) == len(l.table.Columns) || r.Cells > 1 && slices.Contains(l.lengths, r.Cells)
	return whole && !l.table.Options.SkipBlankRows && (r.Cells > 1 || !l.DoubleSpaced)
}

func (l *Layout) repeatsHeader(b *source.Block, r source.Record) bool {
	if len(l.header) < 2 || int(r.Cells) < len(l.header) {
		return false
	}
	for i, name := range slices.Backward(l.header) {
		if cell.Trim(b.TextAt(b.Spans[int(r.First)+i])) != name {
			return false
		}
	}
	return true
}

// checkLength lets a row be longer than the header only by the trailing
// separators that other rows have too, since a stray one shifts its cells.
func (l *Layout) checkLength(r source.Record, extent int) error {
	t := l.table
	cells, width, isSheet := int(r.Cells), len(t.Columns), t.Separator == 0
	if cells > width && extent <= width && (isSheet || slices.Contains(l.lengths, r.Cells)) {
		return nil
	}
	switch skip := setting.With(setting.SkipLines, r.Line); {
	case cells < width:
		return t.ErrorAt(r.Line, "the row has %d of the table's %d cells; if it is no row of data, pass %s", cells, width, skip)
	case isSheet:
		return t.ErrorAt(r.Line, "the row has a value to the right of the last named column; name that column, or pass %s", skip)
	default:
		return t.ErrorAt(r.Line, "the row has %d cells, but the table has %d columns; put a value that holds %s in quotes, or name the header's line with %s",
			cells, width, cell.Quote(string(t.Separator)), setting.Header)
	}
}
