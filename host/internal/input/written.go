package input

import (
	"reflect"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/ruleset"
)

// A writing is a set of habits in the way that a column's numbers are written.
// The first bits are those of thousandsMarks, and the next those of minusSigns.
type writing uint16

var (
	thousandsMarks = [...]string{".", ",", "'", " ", "\u2019", "\u00a0", "\u202f", "\u2009"}
	minusSigns     = [...]string{"()", "trailing", "\u2212", "\u2013"}
)

const padded writing = 1 << (len(thousandsMarks) + len(minusSigns))

// noteWriting looks at a cell that is not a plain number.
func (u *usage) noteWriting(n cell.Number, written string) {
	text := cell.Trim(written)
	if text != written {
		u.writing |= padded
	}
	first, last := strings.IndexAny(text, digits), strings.LastIndexAny(text, digits)
	if n.Form == 0 || first < 0 {
		return
	}
	decimal := "."
	if n.Form == cell.Comma {
		decimal = ","
	}
	for i, mark := range thousandsMarks {
		if last-first > 3 && mark != decimal && strings.Contains(text[first:last], mark) {
			u.writing |= 1 << i
		}
	}
	for i, sign := range minusSigns {
		if sign == "()" && text[0] == '(' || sign == "trailing" && strings.Contains(text[last:], "-") || strings.Contains(text[:first], sign) {
			u.writing |= 1 << (len(thousandsMarks) + i)
		}
	}
}

const digits = "0123456789"

func (c *numberColumn) written() (w ruleset.Written) {
	u := &c.usage
	w.Padded = u.writing&padded != 0
	if u.comma.Line != 0 {
		w.Decimal = ","
	}
	for i, mark := range thousandsMarks {
		if u.writing&(1<<i) != 0 {
			w.Thousands = append(w.Thousands, mark)
		}
	}
	for i, sign := range minusSigns {
		if u.writing&(1<<(len(thousandsMarks)+i)) != 0 {
			w.Minus = append(w.Minus, sign)
		}
	}
	if sign := u.units[0].sign; sign != "" {
		w.Units = []string{sign}
	}
	return w
}

func (c *dateColumn) written() (w ruleset.Written) {
	w.Padded = c.padded.Line != 0
	switch text := c.notISO.Text; {
	case c.serial.Line != 0, strings.Trim(text, digits+" -/.:+TZ") != "":
		w.Date = "words"
	case text == "":
	case c.orders == cell.DayFirst:
		w.Date = "dmy"
	case c.orders == cell.MonthFirst:
		w.Date = "mdy"
	default:
		w.Date = "ymd"
	}
	return w
}

// recordWriting tells a feature how its column was written, unless that was plainly.
func (l *learner) recordWriting(c *infer.Column, read typedColumn) {
	var w ruleset.Written
	switch read := read.(type) {
	case *numberColumn:
		w = read.written()
	case *dateColumn:
		w = read.written()
	case *categoryColumn: // a category lists its spellings as aliases
		w.Padded = read.Boolean && read.padded
	}
	w.Padded = w.Padded || l.Padded && c.At > 0
	c.Feature.Written = nil
	if !reflect.ValueOf(w).IsZero() {
		c.Feature.Written = &w
	}
}
