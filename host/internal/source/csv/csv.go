// Package csv reads delimited text.
package csv

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/host/internal/source/grid"
)

// A dialect is how a text separates its cells.
type dialect struct {
	separator byte
	aligned   bool // any run of spaces and tabs is one separator
}

// Open finds the separator and the columns of a text.
func Open(t *source.Table, x *source.TextFile) error {
	d, err := findDialect(t, x.Head)
	if err != nil {
		return err
	}
	t.Separator, t.Format = d.separator, d.name()
	top, err := d.topRows(t, x.Head)
	if len(top) == 0 && err != nil {
		return err
	}
	layout, err := grid.FindColumns(t, top)
	if err != nil {
		return err
	}
	layout.DoubleSpaced = bytes.Contains(x.Head, []byte("\r\r\n"))
	t.Source = &source.TextRows{
		Text: x, Offset: source.LineOffset(x.Head, layout.FirstLine), LastEnd: d.lastFilledRowEnd,
		Parse: func(b *source.Block, _ []int) error {
			splitErr := d.split(t, b)
			if t.Padded {
				dropPadding(b)
			}
			err := layout.Clean(b)
			grid.DropFinalBlanks(b)
			return cmp.Or(err, splitErr, d.refuseStrayQuotes(t, b))
		},
	}
	return nil
}

// OpenRecords reads comma-separated text that a program wrote for the table's
// columns, in which every line is a row.
func OpenRecords(t *source.Table, x *source.TextFile) {
	t.Source = &source.TextRows{
		Text:    x,
		LastEnd: func(text []byte) int { return lastRowEnd(text, ',') },
		Parse: func(b *source.Block, _ []int) error {
			err := split(t, b, ',')
			for i, r := range b.Records {
				if int(r.Cells) != len(t.Columns) {
					b.Records = b.Records[:i]
					return t.ErrorAt(r.Line, "the row has %d cells, but the table has %d columns", r.Cells, len(t.Columns))
				}
			}
			return err
		},
	}
}

// topRows splits the first lines. After an error, it returns the rows before it.
func (d dialect) topRows(t *source.Table, head []byte) ([]grid.Row, error) {
	b := &source.Block{Bytes: slices.Clone(head[:source.LineOffset(head, int64(t.Options.Header)+grid.TopLines)]), FirstLine: 1}
	err := d.split(t, b)
	if namedSeparator(head) != 0 {
		b.Skip([]int{1})
	}
	return grid.Top(t, b), err
}

// lastFilledRowEnd leaves the last filled row of some text, and bare separators,
// for the next block. Only what follows tells whether they are totals, or rows at all.
func (d dialect) lastFilledRowEnd(text []byte) int {
	const longestRun = 8 << 20 // more than this is the empty rest of a sheet
	blanks := string(d.separator) + " \t\r\n"
	if len(text) < longestRun {
		text = bytes.TrimRight(text, blanks)
	}
	end := lastRowEnd(text, d.separator)
	filled := len(bytes.TrimRight(text[:end], blanks))
	switch {
	case filled > 0:
		return filled + source.LineLength(text[filled:end])
	case end < longestRun:
		return 0
	}
	return end
}

func (d dialect) split(t *source.Table, b *source.Block) error {
	if !d.aligned {
		return split(t, b, d.separator)
	}
	for i, c := range b.Bytes {
		if c == '\t' {
			b.Bytes[i] = ' '
		}
	}
	err := split(t, b, ' ')
	for i, r := range b.Records {
		cells := slices.DeleteFunc(b.Spans[r.First:r.First+r.Cells], func(s source.Span) bool { return s.Start == s.End && !grid.Quoted(b, s) })
		b.Records[i].Cells = int32(max(1, len(cells)))
	}
	return err
}

// dropPadding takes the space that follows each separator off the cells.
func dropPadding(b *source.Block) {
	for i, s := range b.Spans {
		if s.Start < s.End && b.Bytes[s.Start] == ' ' {
			b.Spans[i].Start++
		}
	}
}
