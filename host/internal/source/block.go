package source

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/parquet-go/parquet-go"

	"github.com/neurorule/nrhost/host/internal/cell"
)

// A Block is a run of rows. Its memory is used again for a later run, so a
// cell's text must be cloned to be kept.
type Block struct {
	Done   float64 // the share of the file read so far, or 0 when unknown
	Totals int64   // the line of a final row of totals that was passed over, or 0

	Last bool // the table ends here

	Part   int // which of the table's Parts it is from, counted from 1
	Origin any // what the Next that filled it leaves for Parse

	Bytes     []byte
	Spans     []Span
	Records   []Record
	FirstLine int64

	// Numbers holds, by column and then by line from FirstLine, the columns
	// that the format stores as numbers. These have no spans.
	Numbers [][]float64
	// Values holds, in the same way, the table's Native columns as Parquet has them.
	Values [][]parquet.Value
}

// A Span is where a cell lies in a block's bytes.
type Span struct{ Start, End int32 }

// A Record is a row, as a run of a block's spans.
type Record struct {
	First, Cells int32
	Line         int64
}

// Rows returns the number of rows.
func (b *Block) Rows() int { return len(b.Records) }

// partShift puts a part's number above its lines, so that a line of a table of
// several files is one number, in the order of the rows.
const partShift = 40

// Line returns where a row starts, for [Table.Line] to put into words.
func (b *Block) Line(row int) int64 { return LineOfPart(b.Part, b.Records[row].Line) }

// LineOfPart returns the line of a table that is a line of one of its Parts.
func LineOfPart(part int, line int64) int64 { return int64(part)<<partShift | line }

// Cell returns the text of a cell.
func (b *Block) Cell(row, column int) string {
	if b.Stored(column) {
		return FormatNumber(b.Number(row, column))
	}
	return b.Text(row, column)
}

// Example returns a cell, trimmed, to show in a message.
func (b *Block) Example(row, column int) Example {
	return Example{b.Line(row), strings.Clone(cell.Trim(b.Cell(row, column)))}
}

// Stored reports whether the block holds a column as numbers, not as text.
func (b *Block) Stored(column int) bool { return b.Numbers != nil && len(b.Numbers[column]) > 0 }

// Number returns a cell of a Stored column, or NaN if it is missing.
func (b *Block) Number(row, column int) float64 {
	return b.Numbers[column][b.Records[row].Line-b.FirstLine]
}

// Value returns a cell of a Native column.
func (b *Block) Value(row, column int) parquet.Value {
	return b.Values[column][b.Records[row].Line-b.FirstLine]
}

// Text returns a cell of a column that is not Stored.
func (b *Block) Text(row, column int) string {
	return b.TextAt(b.Spans[int(b.Records[row].First)+column])
}

// TextAt returns the text of a span.
func (b *Block) TextAt(s Span) string { return View(b.Bytes)[s.Start:s.End] }

// SpanOf returns the span of a text that lies in the block's bytes.
func (b *Block) SpanOf(text string) Span {
	if text == "" {
		return Span{}
	}
	start := int32(uintptr(unsafe.Pointer(unsafe.StringData(text))) - uintptr(unsafe.Pointer(unsafe.SliceData(b.Bytes))))
	return Span{start, start + int32(len(text))}
}

// Add appends a text to the block's bytes, and returns its span.
func (b *Block) Add(text string) Span {
	b.Bytes = append(b.Bytes, text...)
	return Span{int32(len(b.Bytes) - len(text)), int32(len(b.Bytes))}
}

// AddRow appends a row of blank cells, and returns their spans to be filled in.
func (b *Block) AddRow(line int64, cells int) []Span {
	first := len(b.Spans)
	b.Spans = append(b.Spans, make([]Span, cells)...)
	b.Records = append(b.Records, Record{int32(first), int32(cells), line})
	return b.Spans[first:]
}

// Filter leaves only the rows for which keep is true.
func (b *Block) Filter(keep func(row int) bool) {
	kept := 0
	for i := range b.Records {
		if keep(i) {
			b.Records[kept] = b.Records[i]
			kept++
		}
	}
	b.Records = b.Records[:kept]
}

// Skip takes out the rows that start on some lines.
func (b *Block) Skip(lines []int) {
	if len(lines) > 0 {
		b.Filter(func(row int) bool { return !slices.Contains(lines, int(b.Records[row].Line)) })
	}
}

// Extent returns the number of a row's cells up to the last that is not blank.
func (b *Block) Extent(r Record) int {
	n := r.Cells
	for n > 0 && cell.Trim(b.TextAt(b.Spans[r.First+n-1])) == "" {
		n--
	}
	return int(n)
}

// CheckCellSizes refuses a block with a cell past the limit.
func (t *Table) CheckCellSizes(b *Block) error {
	if len(b.Bytes) <= MaxCellBytes {
		return nil
	}
	for _, r := range b.Records {
		for _, s := range b.Spans[r.First : r.First+r.Cells] {
			if s.End-s.Start > MaxCellBytes {
				return t.LongCell(r.Line)
			}
		}
	}
	return nil
}

// FormatNumber writes a number as CSV has it, and NaN as a blank.
func FormatNumber(x float64) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return ""
	case size < 1<<53 && x == math.Trunc(x):
		return strconv.FormatInt(int64(x), 10)
	case 1e-6 <= size && size < 1e21:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// View returns bytes as a string without copying them.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
