// Package xlsx reads a sheet of an Excel workbook as a stream.
package xlsx

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/host/internal/source/grid"
)

// A sheet is the [source.Source] of a workbook's table.
type sheet struct {
	*workbook
	part   string
	layout *grid.Layout
	merges []merge
}

// Open chooses a sheet of a file on disk, and finds its columns.
func Open(ctx context.Context, t *source.Table, disk *io.SectionReader) error {
	t.LineWord = "row"
	w, err := openWorkbook(t, disk)
	if err != nil {
		return err
	}
	chosen, err := w.chooseSheet()
	if err != nil {
		return err
	}
	s := &sheet{workbook: w, part: w.paths[w.Sheets[chosen].ID]}
	t.Source, t.Format = s, "XLSX, sheet "+cell.Quote(w.Sheets[chosen].Name)
	top, percent, err := w.topRows(s.part)
	if err != nil {
		return err
	}
	t.Percent, t.Typed = map[source.PartColumn]bool{}, map[source.PartColumn]bool{}
	for column, shown := range percent {
		at := source.PartColumn{Column: column}
		t.Percent[at], t.Typed[at] = shown, true
	}
	if s.layout, err = grid.FindColumns(t, top); err != nil {
		return err
	}
	s.merges, err = w.readMerges(ctx, s.part, s.layout.FirstLine)
	return err
}

// topRows returns a sheet's first rows. For each column that has numbers among
// them, it also tells whether the last is shown as per cent.
func (w *workbook) topRows(part string) (top []grid.Row, percent map[int]bool, err error) {
	r, err := w.readRows(part)
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	b, width := new(source.Block), 0
	percent = map[int]bool{}
	for b.Rows() < w.table.Options.Header+grid.TopLines && len(b.Bytes) < source.MaxLineBytes {
		more, err := r.next()
		if err != nil {
			return nil, nil, err
		}
		if !more {
			break
		}
		for _, c := range r.cells {
			width = max(width, c.column+1)
			if c.isNumber {
				percent[c.column] = c.meaning == percentage
			}
		}
		r.addTo(b, width)
	}
	top = grid.Top(w.table, b)
	for i := range top { // a sheet has no quotes, and a line break in a cell starts no row
		top[i].Next, top[i].Quoted = top[i].Line+1, false
	}
	return top, percent, nil
}

func (s *sheet) Head(b *source.Block) {
	p, err := s.start(nil, source.BlockBytes/4)
	if err == nil {
		_ = p.Next(b)
		p.Close()
	}
}

func (s *sheet) Start(_ context.Context, columns []int) (source.Pass, error) {
	return s.start(columns, source.BlockBytes)
}

func (s *sheet) start(columns []int, size int) (*pass, error) {
	rows, err := s.readRows(s.part)
	if err != nil {
		return nil, err
	}
	p := &pass{sheet: s, rows: rows, size: size, needed: columns, filler: filler{coming: s.merges}, line: s.layout.FirstLine}
	for p.advance(); p.more && rows.line < s.layout.FirstLine; {
		p.advance()
	}
	return p, nil
}

// A pass is always one row ahead, so that it knows a block to be the last.
type pass struct {
	*sheet
	rows   *rowReader
	size   int
	needed []int
	filler filler
	line   int64 // of the next row to hand over
	more   bool
	err    error
}

func (p *pass) advance() { p.more, p.err = p.rows.next() }

func (p *pass) Next(b *source.Block) error {
	t := p.table
	b.Bytes, b.Spans, b.Records = b.Bytes[:0], b.Spans[:0], b.Records[:0]
	if !p.more {
		return cmp.Or(p.err, io.EOF)
	}
	for ; p.more && len(b.Bytes)+len(b.Spans) < p.size; p.line++ {
		if p.line < p.rows.line {
			b.AddRow(p.line, len(t.Columns))
			continue
		}
		for _, c := range p.rows.cells {
			if c.unsaved && slices.Contains(p.needed, c.column) && !slices.Contains(t.Options.SkipLines, int(p.rows.line)) {
				return t.Errorf("cell %s has a formula but no saved result; open the workbook in a spreadsheet program and save it again", reference(c.column, p.rows.line))
			}
		}
		p.rows.addTo(b, len(t.Columns))
		p.advance()
	}
	b.Last = !p.more
	err := cmp.Or(p.layout.Clean(b), p.err, t.CheckCellSizes(b))
	if err == nil {
		p.filler.fill(b, len(t.Columns))
	}
	return err
}

func (p *pass) Parse(*source.Block) error { return nil }
func (p *pass) Close() error              { return p.rows.Close() }
