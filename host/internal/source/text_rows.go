package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
)

// BlockBytes is small enough for a block to stay in a core's cache.
const BlockBytes = 256 << 10

// TextRows is the [Source] of every format that is text.
type TextRows struct {
	Text   *TextFile
	Offset int  // where the rows start in the text's head
	Terse  bool // each line is a row, and may leave out most of its cells

	// LastEnd returns where the last whole row of some text ends, or 0.
	LastEnd func(text []byte) int
	// Parse finds the rows in a block's bytes. After an error, the block holds those before it.
	Parse func(b *Block, columns []int) error
}

// Head implements [Source].
func (r *TextRows) Head(b *Block) {
	head := r.Text.Head[r.Offset:]
	b.Bytes, b.FirstLine = slices.Clone(head[:r.limit(head)]), r.firstLine()
	_ = r.Parse(b, nil)
}

// limit returns how much of some whole rows a block can take. Terse ones have
// far more cells than bytes.
func (r *TextRows) limit(text []byte) int {
	const mostCells = 2 << 20
	if !r.Terse {
		return len(text)
	}
	return LineOffset(text, int64(1+mostCells/max(1, len(r.Text.table.Columns))))
}

func (r *TextRows) firstLine() int64 { return 1 + CountLines(r.Text.Head[:r.Offset]) }

// Start implements [Source].
func (r *TextRows) Start(_ context.Context, columns []int) (Pass, error) {
	t := r.Text.table
	from, err := r.Text.decoded()
	if err == nil {
		_, err = io.CopyN(io.Discard, from, int64(r.Offset))
	}
	if err != nil {
		return nil, t.unreadable(err)
	}
	// A wide table needs larger blocks, to have a fair run of each column.
	size := min(max(BlockBytes, len(t.Columns)<<10), 4<<20)
	return &textPass{rows: r, table: t, columns: columns, from: from, size: size, line: r.firstLine()}, nil
}

// A textPass cuts text into blocks of whole rows.
type textPass struct {
	rows    *TextRows
	table   *Table
	columns []int
	from    io.Reader
	size    int
	rest    []byte // what followed the last block
	line    int64
	read    int64
}

func (c *textPass) Parse(b *Block) error {
	if err := c.rows.Text.check(b.Bytes, b.FirstLine); err != nil {
		return err
	}
	return cmp.Or(c.rows.Parse(b, c.columns), c.table.CheckCellSizes(b))
}

func (c *textPass) Next(b *Block) error {
	b.Bytes, b.FirstLine = append(b.Bytes[:0], c.rest...), c.line
	end := 0
	for size := max(c.size, len(b.Bytes)+1); end == 0; size *= 2 {
		if len(b.Bytes) > MaxLineBytes {
			return c.table.LongLine(c.line)
		}
		more, err := c.fill(b, min(size, MaxLineBytes+1))
		b.Last = !more
		switch {
		case err != nil:
			return c.table.unreadable(err)
		case len(b.Bytes) == 0:
			return io.EOF
		case more:
			end = c.rows.LastEnd(b.Bytes)
		default:
			end = len(b.Bytes)
		}
	}
	end = c.rows.limit(b.Bytes[:end])
	b.Last = b.Last && end == len(b.Bytes)
	c.rest, b.Bytes = append(c.rest[:0], b.Bytes[end:]...), b.Bytes[:end]
	c.line += CountLines(b.Bytes)
	c.read += int64(end)
	if f := c.rows.Text; f.Disk != nil && !f.Gzipped() {
		b.Done = min(1, float64(c.read)/float64(f.Disk.Size()))
	}
	return nil
}

// fill reads until the block's text has the given size, or the file ends.
func (c *textPass) fill(b *Block, size int) (more bool, err error) {
	b.Bytes = slices.Grow(b.Bytes, size-len(b.Bytes))
	for len(b.Bytes) < size && err == nil {
		var n int
		n, err = c.from.Read(b.Bytes[len(b.Bytes):size])
		b.Bytes = b.Bytes[:len(b.Bytes)+n]
	}
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	return true, err
}
