package input

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

const secondsInDay = 24 * 60 * 60

// A dateColumn is a column of a table that is read as dates.
type dateColumn struct {
	place
	missing *infer.NumberRules
	stamped bool // it holds Parquet's timestamps, which at midnight stand for their day
	lenient bool // a cell that cannot be read is recorded, and does not end the pass

	settle sync.Once
	orders cell.DateOrder // those that the column leaves possible, once a cell has asked

	dateUsage // of the blocks that have had their turn
}

// dateUsage is the first example of each thing to tell about a column of dates.
type dateUsage struct{ unreadable, doubtful, ordered, shortYear, notISO, serial, padded source.Example }

func (r *reader) dateColumn(f *ruleset.Feature, at int) *dateColumn {
	stamped := at < len(r.Types) && r.Types[at] != nil && r.Types[at].Kind() != parquet.ByteArray
	return &dateColumn{place: place{r, at}, stamped: stamped, missing: infer.NewNumberRules(f, r.Missing[at], "")}
}

// order returns the order that the user gave, or those that the column leaves possible.
func (c *dateColumn) order(ctx context.Context) cell.DateOrder {
	c.settle.Do(func() {
		c.orders = infer.DateOrders[c.reader.options.DateOrder]
		if c.orders == 0 {
			c.orders = infer.DateOrderOf(ctx, c.reader.Table.Table, c.at)
		}
	})
	return c.orders
}

// problem explains the first cell that could not be read, if there was one.
func (c *dateColumn) problem(u *dateUsage) (at source.Example, why error) {
	dmy, mdy := setting.With(setting.DateOrder, "dmy"), setting.With(setting.DateOrder, "mdy")
	switch bad := u.unreadable; {
	case bad.Line != 0 && cell.ParseDate(bad.Text).Orders != 0:
		return bad, errors.New("has its day and month in another order than the rest; correct it, or name the order with " + dmy + " or " + mdy)
	case bad.Line != 0:
		return bad, errors.New("is not a date; " + c.reader.MissingHint(c.at, bad.Text))
	case u.doubtful.Line != 0 && c.orders&cell.YearFirst != 0:
		return u.doubtful, errors.New("could have the day, the month or the year first; pass " + dmy + ", " + mdy + " or " + setting.With(setting.DateOrder, "ymd"))
	case u.doubtful.Line != 0:
		return u.doubtful, errors.New("could have the day or the month first; pass " + dmy + " or " + mdy)
	}
	return source.Example{}, nil
}

func (c *dateColumn) report(n *notices) {
	if c.ordered.Line != 0 && c.orders.Single() {
		first := map[cell.DateOrder]string{cell.DayFirst: "day", cell.MonthFirst: "month", cell.YearFirst: "year"}[c.orders]
		n.add("read dates with the "+first+" first in", c.title())
	}
	if c.serial.Line != 0 {
		n.add("read numbers as a spreadsheet's days since 1900 in", c.title())
	}
	if c.shortYear.Line != 0 {
		n.add("read years of two digits as 1950 to 2049 in", c.title())
	}
}

type dateReader struct {
	*dateColumn
	seen   dateUsage
	values []float64
}

func (c *dateColumn) newReader() columnReader { return &dateReader{dateColumn: c} }

func (c *dateReader) read(ctx context.Context, b *source.Block) (table.Column, error) {
	c.values = c.values[:0]
	for row := range b.Rows() {
		c.values = append(c.values, c.readCell(ctx, b, row))
	}
	if bad, why := c.problem(&c.seen); why != nil && !c.lenient {
		return table.Column{}, c.reader.CellError(bad.Line, c.at, "%s %w", cell.Quote(bad.Text), why)
	}
	return table.Column{Numbers: c.values}, nil
}

func (c *dateReader) readCell(ctx context.Context, b *source.Block, row int) float64 {
	note := func(first *source.Example, applies bool) {
		if applies && first.Line == 0 {
			*first = b.Example(row, c.at)
		}
	}
	text := cell.Trim(b.Cell(row, c.at))
	note(&c.seen.padded, len(text) < len(b.Cell(row, c.at)))
	if c.missing.IsMissing(text) {
		return math.NaN()
	}
	if seconds, isISO := ruleset.ParseDate(text); isISO {
		if c.stamped && math.Mod(seconds, secondsInDay) == 0 && c.missing.IsMissing(text[:len(time.DateOnly)]) {
			return math.NaN()
		}
		return seconds
	}
	text = cell.Clean(text)
	if seconds, is := cell.SerialDate(text); is {
		note(&c.seen.serial, true)
		return seconds
	}
	date := cell.ParseDate(text)
	seconds, fits, certain := date.In(cell.AnyOrder)
	if fits && (!certain || date.Orders != cell.AnyOrder) {
		seconds, fits, certain = date.In(c.order(ctx))
		note(&c.seen.ordered, true)
	}
	if !fits {
		note(&c.seen.unreadable, !cell.NoDate(text))
		return math.NaN()
	}
	note(&c.seen.notISO, true)
	note(&c.seen.doubtful, !certain)
	note(&c.seen.shortYear, date.ShortYear)
	return float64(seconds)
}

func (c *dateReader) merge(*source.Block) error {
	c.unreadable, c.doubtful = cmp.Or(c.unreadable, c.seen.unreadable), cmp.Or(c.doubtful, c.seen.doubtful)
	c.ordered, c.shortYear = cmp.Or(c.ordered, c.seen.ordered), cmp.Or(c.shortYear, c.seen.shortYear)
	c.serial = cmp.Or(c.serial, c.seen.serial)
	c.notISO, c.padded = cmp.Or(c.notISO, c.seen.notISO), cmp.Or(c.padded, c.seen.padded)
	return nil
}
