// Package phrase writes numbers and users' text alike in every message and file.
package phrase

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Number returns the shortest text that reads back as exactly x, in a form
// that expr accepts.
func Number(x float64) string {
	if size := math.Abs(x); size == 0 || 1e-6 <= size && size < 1e15 {
		return strconv.FormatFloat(x+0, 'f', -1, 64) // adding 0 turns -0 into 0
	}
	return strconv.FormatFloat(x, 'e', -1, 64)
}

// Printable returns a user's text as it is, or quoted when it holds a line
// break or anything else that a terminal would act on or hide.
func Printable(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
