package infer

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/ruleset"
)

// DecimalMarks settles what 1,234 and 1.234 mean in each column of a table.
// A mark is cell.Point or cell.Comma, and 0 where there is doubt.
type DecimalMarks struct {
	table *source.Table
	given cell.Form
	top   func() cell.Form // the marks in the first rows of all columns

	mutex   sync.Mutex
	settled map[doubt]cell.Form
}

type doubt struct {
	column int
	form   cell.Form
}

// BothMarks is the forms that show a decimal mark.
const BothMarks = cell.Point | cell.Comma

// NewDecimalMarks takes the mark that the user gave: "point", "comma" or none.
func NewDecimalMarks(t *source.Table, given string) *DecimalMarks {
	m := &DecimalMarks{table: t, settled: map[doubt]cell.Form{}}
	m.given = map[string]cell.Form{"point": cell.Point, "comma": cell.Comma}[given]
	m.top = sync.OnceValue(func() (marks cell.Form) {
		for column := range t.Columns {
			if marks != BothMarks && holdsNumbers(t.Head(), column, 0) {
				marks |= marksIn(t.Head(), column)
			}
		}
		return marks
	})
	return m
}

// An Expectation is what a feature says of numbers such as 1.234 in its column.
type Expectation struct {
	mark      cell.Form // the decimal mark, if training had thousands or a decimal comma
	thousands bool      // its values reach the thousands, and cannot be such decimals
}

func expectationOf(f *ruleset.Feature) (e Expectation) {
	e.thousands = f.Range != nil && f.Range.Max >= 1000 && (f.Range.Min >= 1000 || f.Step >= 0.01)
	switch w := f.Written; {
	case w == nil:
	case w.Decimal == ",":
		e.mark = cell.Comma
	case slices.Contains(w.Thousands, ","):
		e.mark = cell.Point
	}
	return e
}

// Of returns the decimal mark of a column in which a doubtful form was met.
func (m *DecimalMarks) Of(ctx context.Context, column int, form cell.Form, e Expectation) cell.Form {
	if m.given != 0 {
		return m.given
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	mark, known := m.settled[doubt{column, form}]
	if !known {
		mark = m.settle(ctx, column, form, e)
		m.settled[doubt{column, form}] = mark
	}
	return mark
}

// settle asks the column's first rows, then the other columns', and only then
// reads on. If a later row disagrees, the pass refuses the column.
func (m *DecimalMarks) settle(ctx context.Context, column int, form cell.Form, e Expectation) cell.Form {
	separator := m.table.Separator
	own := marksIn(m.table.Head(), column)
	mark := own
	if own == 0 {
		mark = m.top()
	}
	if form == cell.PointOrGroup {
		suspect := own == 0 && (e.thousands || looksGrouped(m.table.Head(), column))
		switch {
		case suspect && mark != cell.Comma:
			return cmp.Or(m.firstMark(ctx, column), e.mark&cell.Comma)
		case own&cell.Point != 0, mark == 0 && separator != ';':
			return cell.Point
		case mark == cell.Comma && (separator == 0 || separator == ',' && own == 0):
			return 0 // such files hold true decimals beside text with commas
		}
	}
	if mark == cell.Point || mark == cell.Comma {
		return mark
	}
	return cmp.Or(m.firstMark(ctx, column), e.mark)
}

// looksGrouped reports whether a column without a sure decimal mark has small
// whole numbers beside ones such as 49.670. A writer of decimals who leaves the
// zeros off 669.000 leaves them off 49.670 too, and one in ten would be shorter.
func looksGrouped(b *source.Block, column int) bool {
	const manyDoubtful = 10
	var zero, small, finalZero bool
	doubtful := 0
	for row := range b.Rows() {
		switch n := cell.Parse(b.Cell(row, column)); {
		case n.Form == cell.PointOrGroup:
			doubtful++
			finalZero = finalZero || math.Mod(n.Grouped(), 10) == 0
		case n.Form != cell.Whole:
		case math.Abs(n.Value) >= 1000:
			return false
		default:
			zero, small = zero || n.Value == 0, small || n.Value != 0
		}
	}
	return (zero || small) && finalZero || small && doubtful >= manyDoubtful
}

// firstMark reads the table until a cell of the column shows its mark.
func (m *DecimalMarks) firstMark(ctx context.Context, column int) (mark cell.Form) {
	readUntil(ctx, m.table, column, func(b *source.Block) bool {
		mark = marksIn(b, column)
		return mark != 0
	})
	if mark == BothMarks {
		return cell.Point // either will do, since the column is refused as mixed
	}
	return mark
}

// readUntil shows a column's blocks in order until one settles a doubt, if the
// table can be read again. The pass that has the doubt will meet any error itself.
func readUntil(ctx context.Context, t *source.Table, column int, settles func(*source.Block) bool) {
	if !t.Rereadable {
		return
	}
	_ = t.Read(ctx, []int{column}, func() source.Stage {
		var block *source.Block
		return source.Stage{
			Work: func(b *source.Block) error { block = b; return nil },
			Then: func() error {
				if settles(block) {
					return ErrFound
				}
				return nil
			},
		}
	})
}

// ErrFound ends a pass early.
var ErrFound = errors.New("found")

func marksIn(b *source.Block, column int) (marks cell.Form) {
	for row := range b.Rows() {
		marks |= cell.Parse(b.Cell(row, column)).Form
	}
	return marks & BothMarks
}
