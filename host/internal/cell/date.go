package cell

import (
	"cmp"
	"math"
	"time"
)

// A DateOrder is an order of the numbers in a date. Each is a bit, so orders make a set.
type DateOrder uint8

// The orders of a date.
const (
	DayFirst DateOrder = 1 << iota
	MonthFirst
	YearFirst
	AnyOrder = DayFirst | MonthFirst | YearFirst
)

// Single reports whether a set has one order alone.
func (o DateOrder) Single() bool { return o != 0 && o&(o-1) == 0 }

// A Date is a cell read as a day, perhaps with a time.
type Date struct {
	Orders    DateOrder // those in which its writer may have meant it; none if it is no date
	ShortYear bool      // the century was left out

	valid   DateOrder // also those that only a user's word can choose
	seconds [3]int64  // by order
}

// In returns the seconds since 1970, on the clock as written, in the first of
// some orders that fits. The result is certain if the others agree.
func (d Date) In(orders DateOrder) (seconds int64, fits, certain bool) {
	for i, reading := range d.seconds {
		switch {
		case orders&d.valid&(1<<i) == 0:
		case !fits:
			seconds, fits, certain = reading, true, true
		case reading != seconds:
			certain = false
		}
	}
	return seconds, fits, certain
}

// A datePart is a number in a date, or the name of a month.
type datePart struct{ value, digits int }

func (p datePart) isName() bool { return p.digits == 0 }

// ParseDate reads a trimmed text as people and programs write dates:
// 2024-03-05, 20240305, 5/3/2024, 05.03.24, 5 Mar 2024, March 5th, 2024 or
// 2024年3月5日, perhaps with a weekday and a time. A month alone is its first day.
func ParseDate(text string) Date {
	var s dateScanner
	if !s.scan(text) {
		return Date{}
	}
	return s.date()
}

// IsDate reports whether a trimmed text is a date, or part of one: a time of
// day, or a month's name and one number.
func IsDate(text string) bool {
	var s dateScanner
	if !s.scan(text) || isDigits(text) {
		return false
	}
	return s.date().valid != 0 || s.count == 0 && s.hasClock || s.count == 2 && s.parts[0].isName() != s.parts[1].isName()
}

func (s *dateScanner) date() (d Date) {
	set := func(orders DateOrder, year, month, day datePart) {
		seconds, exists := secondsAt(year, month, day)
		for i := range d.seconds {
			if exists && orders&(1<<i) != 0 {
				d.valid, d.seconds[i], d.ShortYear = d.valid|1<<i, seconds+s.clock, year.digits == 2
			}
		}
	}
	first, a, b, c := datePart{1, 1}, s.parts[0], s.parts[1], s.parts[2]
	unusual := DateOrder(0)
	switch {
	case s.count == 1 && a.digits == 8:
		set(AnyOrder, datePart{a.value / 10000, 4}, datePart{a.value / 100 % 100, 2}, datePart{a.value % 100, 2})
	case s.count == 2 && a.digits == 4 && (b.isName() || b.digits == 2 && s.mark != '.'):
		set(AnyOrder, a, b, first)
	case s.count == 2 && b.digits == 4 && (a.isName() || s.mark == '/'):
		set(AnyOrder, b, a, first)
	case s.count != 3:
	case a.digits == 4:
		set(AnyOrder, a, b, c)
	case a.isName():
		set(AnyOrder, c, a, b)
	case b.isName():
		set(AnyOrder, c, b, a)
	case s.mark == '-', s.mark == '/', s.mark == '.' && (c.digits == 4 || a.digits == 2 && b.digits == 2): // 1.2.10 is a version
		set(DayFirst, c, b, a)
		set(MonthFirst, c, a, b)
		set(YearFirst, a, b, c)
		if s.mark != '-' {
			unusual = YearFirst
		}
		if s.mark == '.' && d.valid&DayFirst != 0 {
			unusual |= MonthFirst
		}
	}
	d.Orders = cmp.Or(d.valid&^unusual, d.valid)
	return d
}

// secondsAt returns the start of a day, if the calendar has it. A year of two
// digits is from 1950 to 2049.
func secondsAt(year, month, day datePart) (seconds int64, exists bool) {
	if year.digits == 2 {
		year.value = 1950 + (year.value+50)%100
	}
	if year.digits != 2 && year.digits != 4 || year.value == 0 || month.digits > 2 || day.digits > 2 || day.isName() ||
		month.value < 1 || month.value > 12 {
		return 0, false
	}
	start := time.Date(year.value, time.Month(month.value), day.value, 0, 0, 0, 0, time.UTC)
	return start.Unix(), day.value >= 1 && day.value <= 28 || start.Day() == day.value
}

// SerialDate reads a date that a spreadsheet saved as its count of days, such
// as 45356.5, if that lies between 1927 and 2099.
func SerialDate(text string) (seconds float64, is bool) {
	const earliest, latest, unixEpoch, secondsInDay = 10_000, 73_050, 25_569, 86_400
	days, _ := Plain(text)
	return math.Round((days - unixEpoch) * secondsInDay), earliest <= days && days <= latest
}

// FindEpochUnit returns the ticks per second (1, 1e3, 1e6 or 1e9) at which both
// minimum and maximum are Unix times in the years 2000 to 2039, or 0 if there is none.
func FindEpochUnit(minimum, maximum float64) float64 {
	const earliest, latest = 946_684_800, 2_208_988_800
	for _, ticksPerSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if minimum >= earliest*ticksPerSecond && maximum < latest*ticksPerSecond {
			return ticksPerSecond
		}
	}
	return 0
}
