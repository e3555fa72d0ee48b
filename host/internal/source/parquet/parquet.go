// Package parquet reads Parquet files.
package parquet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
)

const (
	blockCells    = 64 << 10
	headRows      = 200
	maxBlockBytes = 256 << 20 // a dictionary can repeat a long text in every row
)

// A file is the [source.Source] of a Parquet table.
type file struct {
	*parquet.File
	disk   *io.SectionReader
	table  *source.Table
	leaves []*parquet.Column // parallel to the table's columns
}

// Open finds the columns of a file on disk.
func Open(t *source.Table, disk *io.SectionReader) (err error) {
	defer recoverDamage(t, &err)
	f := &file{table: t, disk: disk}
	t.Source, t.Format, t.LineWord = f, "Parquet", "row"
	f.File, err = parquet.OpenFile(disk, disk.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.FileCompressionCodecs(boundedCodecs()...))
	if err != nil {
		return t.Damaged(err)
	}
	for _, leaf := range leavesOf(f.Root()) {
		if leaf.MaxRepetitionLevel() > 0 {
			t.Notices = append(t.Notices, fmt.Sprintf("the column %s holds lists, which are not read", cell.Quote(leaf.Path()[0])))
			continue
		}
		f.leaves, t.Types = append(f.leaves, leaf), append(t.Types, leaf.Type())
		if err := t.AddColumn(strings.Join(leaf.Path(), "."), kindOf(leaf.Type())); err != nil {
			return err
		}
	}
	t.Notices = slices.Compact(t.Notices)
	if len(f.leaves) == 0 {
		return t.Errorf("the table is empty")
	}
	return nil
}

func (f *file) Head(b *source.Block) {
	all := make([]int, len(f.leaves))
	for i := range all {
		all[i] = i
	}
	if f.start(all, headRows).Next(b) != nil {
		b.Records = nil
	}
}

func (f *file) Start(_ context.Context, columns []int) (source.Pass, error) {
	return f.start(slices.Compact(slices.Sorted(slices.Values(columns))), max(blockCells/len(f.leaves), 128)), nil
}

func (f *file) start(columns []int, rows int) *pass {
	return &pass{file: f, columns: columns, groups: f.RowGroups(), values: make([]parquet.Value, rows)}
}

func leavesOf(c *parquet.Column) []*parquet.Column {
	if c.Leaf() {
		return []*parquet.Column{c}
	}
	var leaves []*parquet.Column
	for _, child := range c.Columns() {
		leaves = append(leaves, leavesOf(child)...)
	}
	return leaves
}

type pass struct {
	*file
	columns []int // the ones to read

	groups     []parquet.RowGroup    // those not yet begun
	readers    []parquet.ValueReader // parallel to columns
	left, read int64                 // rows left in this group, and read in all
	values     []parquet.Value
}

func (p *pass) Next(b *source.Block) (err error) {
	defer recoverDamage(p.table, &err)
	for p.left <= 0 {
		if len(p.groups) == 0 {
			return io.EOF
		}
		chunks := p.groups[0].ColumnChunks()
		p.left, p.groups, p.readers = p.groups[0].NumRows(), p.groups[1:], p.readers[:0]
		for _, column := range p.columns {
			if err := p.checkPages(len(p.RowGroups())-len(p.groups)-1, column); err != nil {
				return err
			}
			p.readers = append(p.readers, parquet.NewColumnChunkValueReader(chunks[p.leaves[column].Index()]))
		}
	}
	rows, width := int(min(p.left, int64(len(p.values)))), len(p.leaves)
	b.Bytes, b.Records, b.FirstLine = b.Bytes[:0], b.Records[:0], p.read+1
	b.Spans = b.Spans[:0]
	for i := range rows {
		b.AddRow(b.FirstLine+int64(i), width)
	}
	if len(b.Numbers) < width {
		b.Numbers, b.Values = make([][]float64, width), make([][]parquet.Value, width)
	}
	for i, column := range p.columns {
		if err := p.readColumn(b, column, p.readers[i]); err != nil {
			return err
		}
	}
	p.left -= int64(rows)
	p.read += int64(rows)
	b.Done = min(1, float64(p.read)/float64(max(1, p.NumRows())))
	return nil
}

func (p *pass) readColumn(b *source.Block, column int, reader parquet.ValueReader) error {
	kind := p.leaves[column].Type()
	b.Numbers[column], b.Values[column] = b.Numbers[column][:0], b.Values[column][:0]
	if storedAsNumbers(kind) {
		values := p.values[:b.Rows()]
		for got := 0; got < len(values); {
			n, err := p.readValues(b, column, reader, values[got:])
			if err != nil {
				return err
			}
			got += n
		}
		b.Numbers[column] = appendNumbers(b.Numbers[column], values)
		if b.Stored(column) {
			return nil
		}
		return p.addTexts(b, column, 0, values)
	}
	// A text is valid only until the next read, which may turn the page.
	for got := 0; got < b.Rows(); {
		n, err := p.readValues(b, column, reader, p.values[:b.Rows()-got])
		if err == nil {
			err = p.addTexts(b, column, got, p.values[:n])
		}
		if err != nil {
			return err
		}
		got += n
	}
	return nil
}

func (p *pass) readValues(b *source.Block, column int, reader parquet.ValueReader, values []parquet.Value) (int, error) {
	n, err := reader.ReadValues(values)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return 0, p.table.Damaged(err)
	case n == 0:
		return 0, p.table.Damaged("a column ends too soon")
	}
	if p.table.Native[column] {
		for _, v := range values[:n] {
			b.Values[column] = append(b.Values[column], v.Clone())
		}
	}
	return n, nil
}

func (p *pass) addTexts(b *source.Block, column, firstRow int, values []parquet.Value) error {
	appendText := textWriter(p.leaves[column].Type())
	for i, v := range values {
		start, r := len(b.Bytes), b.Records[firstRow+i]
		if !v.IsNull() {
			b.Bytes = appendText(b.Bytes, v)
		}
		switch {
		case len(b.Bytes)-start > source.MaxCellBytes:
			return p.table.LongCell(r.Line)
		case len(b.Bytes) > maxBlockBytes:
			return p.table.ErrorAt(r.Line, "%d rows hold more than the limit of %d MiB of text", b.Rows(), maxBlockBytes>>20)
		}
		b.Spans[int(r.First)+column] = source.Span{Start: int32(start), End: int32(len(b.Bytes))}
	}
	return nil
}

func (p *pass) Parse(*source.Block) error { return nil }

// recoverDamage turns the library's panic over a malformed file into an error.
func recoverDamage(t *source.Table, err *error) {
	if cause := recover(); cause != nil {
		*err = t.Damaged(cause)
	}
}
