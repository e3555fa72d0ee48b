package source

import (
	"cmp"
	"fmt"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/internal/phrase"
)

// An Example is a cell to show in a message.
type Example struct {
	Line int64 // 0 for no example
	Text string
}

// Line names a line as the format's users know it, such as "line 3" or "row 3".
func (t *Table) Line(line int64) string {
	words := fmt.Sprintf("%s %d", cmp.Or(t.LineWord, "line"), line&(1<<partShift-1))
	if part := int(line >> partShift); part > 0 && part <= len(t.Parts) {
		words += " of " + t.Parts[part-1]
	}
	return words
}

// Errorf returns an error about the table.
func (t *Table) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", t.Name, fmt.Errorf(format, args...))
}

// ErrorAt returns an error about a line.
func (t *Table) ErrorAt(line int64, format string, args ...any) error {
	return fmt.Errorf("%s, %s: %w", t.Name, t.Line(line), fmt.Errorf(format, args...))
}

// CellError returns an error about a cell.
func (t *Table) CellError(line int64, column int, format string, args ...any) error {
	return fmt.Errorf("%s, %s, column %s: %w", t.Name, t.Line(line), cell.Quote(t.Title(column)), fmt.Errorf(format, args...))
}

// LongCell refuses a cell past MaxCellBytes.
func (t *Table) LongCell(line int64) error {
	return t.ErrorAt(line, "a cell is longer than the limit of %d MiB", MaxCellBytes>>20)
}

// LongLine refuses a row past MaxLineBytes.
func (t *Table) LongLine(line int64) error {
	return t.ErrorAt(line, "the row is longer than the limit of %d MiB, or a quote is never closed", MaxLineBytes>>20)
}

// TooWide refuses a table past MaxColumns.
func (t *Table) TooWide() error {
	return t.Errorf("the table has more than the limit of %d columns", MaxColumns)
}

// Damaged refuses a file that breaks its format.
func (t *Table) Damaged(cause any) error {
	return t.Errorf("the file is damaged or cut short: %s", phrase.Printable(fmt.Sprint(cause)))
}
