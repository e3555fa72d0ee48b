// Package figure writes counts and shares for people, alike in every command and page.
package figure

import (
	"math"
	"strconv"
	"strings"
)

// A Number is a count of things, which weights can make a fraction.
type Number interface{ int | int64 | float64 }

// Count writes a number with commas between the thousands.
func Count[N Number](n N) string {
	x := float64(n)
	if x != math.Trunc(x) && x < 100 {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	digits := strconv.FormatFloat(x, 'f', 0, 64)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Of writes a count with its noun, such as "1 row" or "1,200 rows".
func Of[N Number](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Percent writes a share with one decimal, or with as many more as keep it
// from rounding to 0% or 100%.
func Percent(share float64) string {
	for decimals := 1; ; decimals++ {
		text := strconv.FormatFloat(100*share, 'f', decimals, 64)
		if shown, _ := strconv.ParseFloat(text, 64); (shown == 100) == (share == 1) && (shown == 0) == (share == 0) || decimals == 8 {
			return text + "%"
		}
	}
}

// FormatOptionalPercent is [Percent], or a dash for nil.
func FormatOptionalPercent(fraction *float64) string {
	if fraction == nil {
		return "-"
	}
	return Percent(*fraction)
}

// WithInterval writes a fraction and its interval, such as "94.1% (92.9 to 95.0)".
func WithInterval(fraction float64, interval [2]float64) string {
	return Percent(fraction) + " (" + strings.TrimSuffix(Percent(interval[0]), "%") + " to " + strings.TrimSuffix(Percent(interval[1]), "%") + ")"
}
