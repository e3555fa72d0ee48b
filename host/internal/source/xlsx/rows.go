package xlsx

import (
	"cmp"
	"errors"
	"io"
	"strconv"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
)

// A rowReader goes over the rows of a sheet that have a value. It gives cells
// as they are stored, never as a format rounds them.
type rowReader struct {
	*workbook
	io.Closer
	tags  *scanner
	cache textCache

	line  int64
	text  []byte
	cells []sheetCell // those of the row that have a value or a formula

	calculated map[int]bool // the columns in which a formula has had a result other than 0
}

type sheetCell struct {
	column     int
	start, end int // in the row's text
	meaning    meaning
	isNumber   bool
	unsaved    bool // it is a formula whose result was not saved
}

func (w *workbook) readRows(part string) (*rowReader, error) {
	xml, err := w.open(part)
	if err != nil {
		return nil, w.table.Damaged(err)
	}
	return &rowReader{workbook: w, Closer: xml, tags: newScanner(xml), calculated: map[int]bool{}}, nil
}

// next moves to the next row, and reports whether there is one.
func (r *rowReader) next() (bool, error) {
	s := r.tags
	r.text, r.cells = r.text[:0], r.cells[:0]
	for len(r.cells) == 0 && s.err == nil && s.next() && (s.name != "sheetData" || !s.closing) {
		if s.opens("row") {
			r.readRow()
		}
	}
	switch {
	case s.err != nil:
		return false, r.table.Damaged(s.err)
	case len(r.text) > source.MaxLineBytes:
		return false, r.table.LongLine(r.line)
	}
	return len(r.cells) > 0, nil
}

// mostRows is Excel's limit with room for other writers, and bounds the gap between two rows.
const mostRows = 1 << 24

func (r *rowReader) readRow() {
	s := r.tags
	line, _ := strconv.ParseInt(s.attribute("r"), 10, 64)
	r.line = max(line, r.line+1)
	for column := 0; len(r.text) <= source.MaxLineBytes && s.within("row"); {
		if s.opens("c") {
			column = r.readCell(column) + 1
		}
		if column > source.MaxColumns || r.line > mostRows {
			s.err = errors.New("a cell lies outside the sheet")
			return
		}
	}
}

// readCell returns the cell's column, which is the given one unless it names its own.
func (r *rowReader) readCell(column int) int {
	s, c := r.tags, sheetCell{column: column, start: len(r.text)}
	var kind byte // s: a shared text; b: a boolean; t: any other text; 0: a number
	for name, value := s.nextAttribute(); name != ""; name, value = s.nextAttribute() {
		switch {
		case name == "r":
			named, _ := splitReference(value)
			c.column = max(column, named)
		case name == "s":
			if style, err := strconv.Atoi(value); err == nil && 0 <= style && style < len(r.meanings) {
				c.meaning = r.meanings[style]
			}
		case name == "t" && (value == "s" || value == "b"):
			kind = value[0]
		case name == "t" && value != "n":
			kind = 't'
		}
	}
	value, isPlain := s.plainValue()
	r.text = append(r.text, value...)
	formula := false
	for !isPlain && s.within("c") {
		switch {
		case s.opens("v"):
			r.text = s.appendText(r.text, "v")
		case s.opens("is"):
			r.text = s.appendRuns(r.text, "is")
		case s.opens("f"):
			formula = true
		}
	}
	if formula && kind != 't' {
		value = source.View(r.text[c.start:])
		// A program that cannot work formulas out saves no result, or saves 0 and asks for them to be worked out.
		c.unsaved = value == "" || value == "0" && r.Calculation.Pending && !r.calculated[c.column]
		r.calculated[c.column] = !c.unsaved
	}
	if len(r.text) > c.start {
		r.rewrite(&c, kind)
	}
	c.end = len(r.text)
	if c.end > c.start || c.unsaved {
		r.cells = append(r.cells, c)
	}
	return c.column
}

// rewrite turns the stored value at the end of the row's text into what CSV would have.
func (r *rowReader) rewrite(c *sheetCell, kind byte) {
	value := source.View(r.text[c.start:])
	switch {
	case kind == 's':
		i, notNumber := strconv.Atoi(value)
		text, err := r.texts.text(i, &r.cache)
		r.text, r.tags.err = append(r.text[:c.start], text...), cmp.Or(r.tags.err, notNumber, err)
	case kind == 'b':
		r.text = strconv.AppendBool(r.text[:c.start], value == "1" || value == "true")
	case kind == 0 && c.meaning >= moment:
		days, form := cell.Plain(value)
		if form == 0 {
			return
		}
		if text, is := r.appendMoment(r.text[:c.start], days, c.meaning); is {
			r.text = text
		}
	case kind == 0:
		c.isNumber = true
	}
}

// splitReference reads a cell's name, such as C7. The column counts from 0.
func splitReference(name string) (column int, digits string) {
	at := 0
	for ; at < min(len(name), 4) && 'A' <= name[at] && name[at] <= 'Z'; at++ {
		column = 26*column + int(name[at]-'A') + 1
	}
	return column - 1, name[at:]
}

func reference(column int, line int64) string {
	name := strconv.FormatInt(line, 10)
	for column++; column > 0; column = (column - 1) / 26 {
		name = string(rune('A'+(column-1)%26)) + name
	}
	return name
}

// addTo appends the row to a block, with at least some cells.
func (r *rowReader) addTo(b *source.Block, width int) {
	start := b.Add(source.View(r.text)).Start
	spans := b.AddRow(r.line, max(width, r.cells[len(r.cells)-1].column+1))
	for _, c := range r.cells {
		spans[c.column] = source.Span{Start: start + int32(c.start), End: start + int32(c.end)}
	}
}
