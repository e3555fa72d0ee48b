package input

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// scale is how the column's per cent values were read, if it has any.
func (c *numberColumn) scale() ruleset.Percent {
	switch {
	case c.usage.units[0].sign == "%":
		return cmp.Or(c.Percent, ruleset.Whole)
	case c.reader.ShowsPercent(c.at):
		return cmp.Or(c.Percent, ruleset.Fraction)
	}
	return ""
}

// A numberColumn is a column of a table that is read as numbers.
type numberColumn struct {
	*infer.NumberRules
	place
	known   *ruleset.Range // to check the values against, if any
	special []float64      // values that lie outside known by design
	usage   usage          // of the blocks that have had their turn
	ranged  rangeCheck     // likewise
}

// A numberReader is one worker's view of a numberColumn.
type numberReader struct {
	*numberColumn
	rules  infer.NumberRules // the column's, suited to the file that the block is from
	typed  bool              // that file's format wrote the numbers, so a point is the decimal mark
	plain  cell.Form         // the forms of a plain number that need no second look
	marks  [2]cell.Form      // the decimal mark for 1.234 and for 1,234, once asked for
	seen   usage             // in all of this worker's blocks
	latest rangeCheck        // of its last block
	values []float64
}

func (c *numberColumn) newReader() columnReader { return newNumberReader(c) }

func newNumberReader(c *numberColumn) *numberReader {
	return &numberReader{numberColumn: c, rules: *c.NumberRules}
}

func (c *numberReader) read(ctx context.Context, b *source.Block) (table.Column, error) {
	here := source.PartColumn{Part: b.Part, Column: c.at}
	c.rules.Hundredths = c.Percent == ruleset.Whole && c.reader.Percent[here]
	if typed := c.reader.WritesNumbers(here); c.rules.Hundredths || typed != c.typed {
		c.plain, c.typed = 0, typed
	}
	values := slices.Grow(c.values[:0], b.Rows())[:b.Rows()]
	c.values = values
	if b.Stored(c.at) {
		for row := range values {
			values[row] = b.Number(row, c.at)
		}
	} else {
		for row := range values {
			x, form := cell.Plain(b.Text(row, c.at))
			if form&c.plain == 0 {
				var err error
				if x, err = c.lookCloser(ctx, b, row, form); err != nil {
					return table.Column{}, err
				}
			}
			values[row] = x
		}
	}
	for _, code := range c.Codes {
		for row, x := range values {
			if x == code {
				values[row] = math.NaN()
			}
		}
	}
	c.latest = rangeCheck{}
	if c.known != nil {
		c.latest.add(*c.known, c.special, values, b, c.at)
	}
	return table.Column{Numbers: values}, nil
}

// lookCloser reads a cell that is not a plain number, or is the first of its form.
func (c *numberReader) lookCloser(ctx context.Context, b *source.Block, row int, plain cell.Form) (float64, error) {
	text := b.Text(row, c.at)
	number, err := c.rules.Read(text, func(form cell.Form) cell.Form {
		if form == cell.PointOrGroup && c.typed {
			return cell.Point
		}
		mark := &c.marks[0]
		if form == cell.CommaOrGroup {
			mark = &c.marks[1]
		}
		if *mark == 0 {
			*mark = c.reader.marks.Of(ctx, c.at, form, c.Expected)
		}
		return *mark
	})
	if err != nil {
		return 0, c.explain(b.Example(row, c.at), err)
	}
	if number.Form == 0 && plain != 0 {
		return number.Value, nil // a code, which goes unremarked when it is not the first
	}
	if number.Form != cell.Comma && !c.rules.Hundredths {
		c.plain |= plain
	}
	c.seen.note(number, b.Line(row), text)
	if (plain == 0 || number.Form == cell.Comma) && c.reader.Need.All {
		c.seen.noteWriting(number, text)
	}
	return number.Value, nil
}

func (c *numberColumn) explain(bad source.Example, err error) error {
	hint := c.reader.MissingHint(c.at, bad.Text)
	switch {
	case errors.Is(err, infer.ErrThousands):
		hint = "name the decimal mark with " + setting.With(setting.Decimal, "point") + " or " + setting.With(setting.Decimal, "comma")
	case errors.Is(err, infer.ErrPercent):
		hint = "pass " + setting.With(setting.Percent, "fraction") + " to divide it by 100, or " + setting.With(setting.Percent, "whole") + " to drop the sign"
	}
	return c.reader.CellError(bad.Line, c.at, "%s %w; %s", cell.Quote(bad.Text), err, hint)
}
