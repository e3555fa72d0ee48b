package infer

import (
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
)

// Dates and codes can be written as digits alone. These tests tell them from numbers.

// mostCells reports whether a test holds for nine in ten of a column's cells that are not missing.
func mostCells(b *source.Block, column int, test func(text string) bool) bool {
	passed, failed := 0, 0
	for row := range b.Rows() {
		switch text := cell.Trim(b.Cell(row, column)); {
		case test(text):
			passed++
		case text != "" && !cell.NoNumber(text):
			failed++
		}
		if 10*failed > b.Rows() {
			return false
		}
	}
	return passed > 0 && passed >= 9*failed
}

// holdsDatesAsNumbers needs the column's name to say so, since the numbers alone could be anything.
func holdsDatesAsNumbers(name string, b *source.Block, column int) bool {
	isSerial := func(text string) bool { _, is := cell.SerialDate(text); return is }
	return cell.NamesDate(name) && mostCells(b, column, isCompactDate) || cell.IsCalledDate(name) && mostCells(b, column, isSerial)
}

// isCompactDate reports whether a text is a day such as 20240305.
func isCompactDate(text string) bool {
	text = cell.Clean(text)
	return len(text) == len("20240305") && "19" <= text && text < "22" && kindOf(text) == numeral && cell.ParseDate(text).Orders != 0
}

// isLongCode reports whether a text has more digits than a number can hold, and is no time in nanoseconds.
func isLongCode(text string) bool {
	x, form := cell.Plain(text)
	return form == cell.Whole && x >= 1<<53 && !strings.ContainsAny(text, "eE+") && cell.FindEpochUnit(x, x) == 0
}
