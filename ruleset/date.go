package ruleset

import (
	"math"
	"strings"
	"time"
)

const (
	secondsPerHour = 60 * 60
	secondsPerDay  = 24 * secondsPerHour
)

// DateOf returns the number that stands for a date in a [Value]: the whole
// seconds from 1970-01-01T00:00 to the day and time on t's own clock. The
// offset is ignored, never converted.
func DateOf(t time.Time) float64 {
	_, offset := t.Zone()
	return float64(t.Unix() + int64(offset))
}

// DateTime is the reverse of [DateOf]. The result is in UTC.
func DateTime(date float64) time.Time { return time.Unix(int64(date), 0).UTC() }

// FormatDate writes a date in ISO 8601, with the time unless it is midnight.
func FormatDate(date float64) string {
	return strings.TrimSuffix(DateTime(date).Format("2006-01-02T15:04:05"), "T00:00:00")
}

// ParseDate reads ISO 8601 text: YYYY-MM-DD, and then perhaps T or a space,
// hh:mm, seconds, a fraction and an offset. It allocates nothing.
func ParseDate(text string) (float64, bool) {
	if !hasShape(text, "0000-00-00") {
		return 0, false
	}
	year, month, day := 100*twoDigits(text)+twoDigits(text[2:]), twoDigits(text[5:]), twoDigits(text[8:])
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	seconds, ok := parseClock(text[10:])
	if !ok || year < 1 || month < 1 || month > 12 || midnight.Day() != day {
		return 0, false
	}
	return float64(midnight.Unix() + int64(seconds)), true
}

// parseClock reads what follows the day, and returns the seconds since midnight.
func parseClock(text string) (int, bool) {
	if !hasShape(text, "T00:00") && !hasShape(text, " 00:00") {
		return 0, text == ""
	}
	hour, minute, second, rest := twoDigits(text[1:]), twoDigits(text[4:]), 0, text[6:]
	if hasShape(rest, ":00") {
		second, rest = twoDigits(rest[1:]), rest[3:]
		if hasShape(rest, ".0") {
			rest = strings.TrimLeft(rest[1:], "0123456789")
		}
	}
	return hour*secondsPerHour + minute*60 + second, hour < 24 && minute < 60 && second < 60 && isOffset(rest)
}

func isOffset(text string) bool {
	if text == "" || text == "Z" {
		return true
	}
	is := func(shape string) bool { return len(text[1:]) == len(shape) && hasShape(text[1:], shape) }
	return (text[0] == '+' || text[0] == '-') && (is("00") || is("0000") || is("00:00"))
}

// hasShape reports whether text starts as shape does, where 0 is any digit.
func hasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if text[i] != shape[i] && (shape[i] != '0' || text[i]-'0' > 9) {
			return false
		}
	}
	return true
}

func twoDigits(text string) int { return int(text[0]-'0')*10 + int(text[1]-'0') }

// applyToDates leaves it to [Op.Apply] to notice a missing date.
func (op Op) applyToDates(a, b float64) float64 {
	switch op {
	case OpYear:
		return float64(DateTime(a).Year())
	case OpMonth:
		return float64(DateTime(a).Month())
	case OpDay:
		return float64(DateTime(a).Day())
	case OpWeekday:
		return float64((DateTime(a).Weekday()+6)%7 + 1)
	case OpHour:
		return float64(DateTime(a).Hour())
	}
	return math.Floor(b/secondsPerDay) - math.Floor(a/secondsPerDay)
}
