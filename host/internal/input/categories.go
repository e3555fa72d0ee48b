package input

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A categoryColumn is a column of a table that is read as categories.
type categoryColumn struct {
	place
	*infer.Vocabulary
	listed      bool // the feature lists its values, so others are unseen
	respelled   bool // a cell matched only by its key
	padded      bool // a cell had spaces round it
	dropped     dropped
	unseen      int64
	firstUnseen source.Example
}

func (c *categoryColumn) report(n *notices) {
	if c.respelled {
		n.add("matched other spellings of the categories in", c.title())
	}
	if c.listed && c.unseen > 0 {
		n.say("%s has a category that the rules do not know in %s, such as %s on %s",
			cell.Quote(c.title()), figure.Of(c.unseen, "row"), cell.Quote(c.firstUnseen.Text), c.reader.Line(c.firstUnseen.Line))
	}
}

// A categoryReader is one worker's view of a column of categories. It cleans
// each distinct text once, and gives unknown ones levels after the known.
type categoryReader struct {
	*categoryColumn
	codes []int32

	cache       map[string]int32
	cached      int      // the bytes of text in the cache
	all         []string // the levels, known and not
	sawSpelling bool
	sawPadding  bool
}

func (c *categoryColumn) newReader() columnReader { return newCategoryReader(c) }

func newCategoryReader(c *categoryColumn) *categoryReader {
	return &categoryReader{categoryColumn: c, cache: make(map[string]int32, infer.HashedSize), all: slices.Clip(c.Levels)}
}

func (c *categoryReader) read(_ context.Context, b *source.Block) (table.Column, error) {
	c.readCodes(b)
	if c.Boolean {
		if rows, bad := c.unknowns(b); rows > 0 {
			return table.Column{}, c.reader.CellError(bad.Line, c.at, "%s is not true or false; %s", cell.Quote(bad.Text), c.reader.MissingHint(c.at, bad.Text))
		}
	}
	return table.Column{Codes: c.codes, Levels: c.all}, nil
}

func (c *categoryReader) merge(b *source.Block) error {
	rows, first := c.unknowns(b)
	c.unseen += rows
	c.firstUnseen = cmp.Or(c.firstUnseen, first)
	c.respelled = c.respelled || c.sawSpelling
	c.padded = c.padded || c.sawPadding
	return nil
}

func (c *categoryReader) readCodes(b *source.Block) {
	const maxCachedBytes = 1 << 20
	if len(c.cache) > 2*infer.MaxCategories || c.cached > maxCachedBytes {
		clear(c.cache)
		c.cached, c.all = 0, slices.Clip(c.Levels)
	}
	c.codes = slices.Grow(c.codes[:0], b.Rows())[:b.Rows()]
	for row := range c.codes {
		text := b.Cell(row, c.at)
		code, known := c.cache[text]
		if !known {
			code = c.meet(strings.Clone(text))
		}
		c.codes[row] = code
	}
}

func (c *categoryReader) meet(text string) int32 {
	code, clean := c.Code(text), cell.Clean(text)
	if code == infer.Unknown {
		var known bool
		code, known = c.cache[clean]
		if !known {
			code, c.all = int32(len(c.all)), append(c.all, clean)
			c.cache[clean] = code
		}
	} else if !c.Lists(clean) && code != table.Missing && !c.Boolean {
		c.sawSpelling = true
	}
	c.sawPadding = c.sawPadding || cell.Trim(text) != text
	c.cache[text] = code
	c.cached += len(text)
	return code
}

// unknowns counts the rows of the block just read that have no known level,
// and returns the first of them.
func (c *categoryReader) unknowns(b *source.Block) (rows int64, first source.Example) {
	if len(c.all) == len(c.Levels) {
		return 0, first
	}
	for row, code := range c.codes {
		if int(code) >= len(c.Levels) {
			rows++
			if rows == 1 {
				first = b.Example(row, c.at)
			}
		}
	}
	return rows, first
}

// dropped counts the rows that were taken out for having no value.
type dropped struct {
	rows, na int64          // all of them, and those that say NA
	written  source.Example // the first that was not blank
}

func (d *dropped) add(more dropped) {
	d.rows, d.na, d.written = d.rows+more.rows, d.na+more.na, cmp.Or(d.written, more.written)
}

// dropMissing reads a block, and takes the rows without a value out of it.
func (c *categoryReader) dropMissing(b *source.Block) (d dropped) {
	c.readCodes(b)
	if !slices.Contains(c.codes, table.Missing) {
		return d
	}
	for row, code := range c.codes {
		if code != table.Missing {
			continue
		}
		d.rows++
		text := cell.Trim(b.Cell(row, c.at))
		if strings.EqualFold(text, "NA") {
			d.na++
		}
		if text != "" && d.written.Line == 0 {
			d.written = b.Example(row, c.at)
		}
	}
	b.Filter(func(row int) bool { return c.codes[row] != table.Missing })
	c.codes = slices.DeleteFunc(c.codes, func(code int32) bool { return code == table.Missing })
	return d
}
