// Package source is what every format of table has in common: the [Source]
// interface, blocks of cells as they were written, and the reading of them on
// all cores. Each format is a package below it.
package source

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/text/unicode/norm"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/ruleset"
)

// Limits on a table. Past one, it is refused as soon as that shows.
const (
	MaxColumns   = ruleset.MaxFeatures
	MaxCellBytes = 1 << 20
	MaxLineBytes = 16 << 20
)

// Options says where a table's cells are. The zero value finds them unaided.
type Options struct {
	Encoding        string   // of text without a byte-order mark; UTF-8 when empty
	Sheet           string   // of a workbook
	Table, Query    string   // of a database: one or the other
	Separator       string   // one character, "tab", or "space" for any run of spaces
	Header          int      // the line that names the columns
	Columns         []string // names for a table without a header
	SkipLines       []int    // lines that are not rows
	SkipBlankRows   bool     // a row of blank cells is no row
	AbsentAsMissing bool     // a key absent from a JSON object is a missing value

	Stdin io.Reader // os.Stdin when nil
}

// Need is what the caller will do with a table.
type Need struct {
	Columns []string // names that it expects, which settle where the header is
	All     bool     // it will read every column
	Again   bool     // it will read more than once
}

// Kind is the type that a format gives to a column.
type Kind uint8

// The kinds of column.
const (
	Text Kind = iota
	Integer
	Real
	Boolean
	Nominal // categories, even if they are digits
	Literal // JSON's numbers, true and false
)

// A Source has the rows of a table in some format. If its table is Rereadable,
// every pass gives the same rows in the same order, and passes may overlap.
type Source interface {
	// Head fills a block with the first rows, as far as they can be read.
	// A pass reports whatever stopped it.
	Head(*Block)
	// Start begins a pass that reads at least the given columns.
	Start(ctx context.Context, columns []int) (Pass, error)
}

// A Pass goes once over a table's rows, and is closed if it is an io.Closer.
// Where the blocks end depends on the table alone, never on the workers.
type Pass interface {
	// Next puts the next stretch of the table in a block, or returns io.EOF.
	Next(*Block) error
	// Parse finds the block's rows. Calls run side by side.
	Parse(*Block) error
}

// A Table is an open source of rows. A format fills it in.
type Table struct {
	Name    string // for messages
	Options Options
	Need    Need

	Source     Source
	Format     string // in words
	Columns    []string
	Kinds      []Kind              // parallel to Columns
	Percent    map[PartColumn]bool // where a workbook shows 0.12 as 12%
	Typed      map[PartColumn]bool // more columns, beside those of a numeric Kind, whose numbers the format wrote itself
	Types      []parquet.Type      // parallel to Columns, in a Parquet file
	Native     map[int]bool        // the columns of which a reader wants Block.Values
	Padded     bool                // a space follows every separator, and is no part of a cell
	Separator  byte                // 0 unless the format is delimited text
	Sparse     bool                // a row may lack a column, which is an error if the column is read
	Rereadable bool
	LineWord   string   // what the format calls a line, if not "line"
	Parts      []string // the names of its files, if it has several
	Partitions int      // how many of the last columns come from the names of folders
	Notices    []string

	headOnce sync.Once
	head     Block
	closers  []func() error
}

// A PartColumn is a column in one of a table's Parts, as [Block.Part] counts them.
type PartColumn struct{ Part, Column int }

// ShowsPercent reports whether any part shows a column as per cent.
func (t *Table) ShowsPercent(column int) bool {
	for part := range len(t.Parts) + 1 {
		if t.Percent[PartColumn{part, column}] {
			return true
		}
	}
	return false
}

// SetColumns names the columns, and makes each of the kind Text.
func (t *Table) SetColumns(names []string) error {
	t.Columns, t.Kinds = nil, nil
	for _, name := range names {
		if err := t.AddColumn(name, Text); err != nil {
			return err
		}
	}
	return nil
}

// AddColumn adds a column, within the limits.
func (t *Table) AddColumn(name string, kind Kind) error {
	switch {
	case len(t.Columns) == MaxColumns:
		return t.TooWide()
	case len(name) > MaxCellBytes:
		return t.LongCell(1)
	}
	t.Columns, t.Kinds = append(t.Columns, strings.Clone(norm.NFC.String(cell.Trim(name)))), append(t.Kinds, kind)
	return nil
}

// Title returns a column's name, or its place if it has none.
func (t *Table) Title(column int) string {
	if name := t.Columns[column]; name != "" {
		return name
	}
	return "column " + strconv.Itoa(column+1)
}

// WritesNumbers reports whether the format, and no person, wrote a column's
// numbers, so that a point in them is the decimal mark.
func (t *Table) WritesNumbers(at PartColumn) bool {
	kind := t.Kinds[at.Column]
	return kind == Integer || kind == Real || kind == Literal || t.Typed[at]
}

// Head returns the first rows, as far as they can be read.
func (t *Table) Head() *Block {
	t.headOnce.Do(func() {
		t.Source.Head(&t.head)
		t.head.Skip(t.Options.SkipLines)
	})
	return &t.head
}

// OnClose adds to what Close does. The last added runs first.
func (t *Table) OnClose(closer func() error) { t.closers = append(t.closers, closer) }

// Close lets go of all that is behind the table.
func (t *Table) Close() error {
	var errs []error
	for _, closer := range slices.Backward(t.closers) {
		errs = append(errs, closer())
	}
	t.closers = nil
	return errors.Join(errs...)
}
