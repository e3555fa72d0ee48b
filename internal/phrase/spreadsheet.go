package phrase

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// inertAfterSign matches what a spreadsheet leaves alone after a sign: a
// number, or a telephone number, whose spaces make it no valid formula.
var inertAfterSign = sync.OnceValue(func() *regexp.Regexp {
	const number, telephone = `\p{Sc}? ?[\d.,]+(e[+-]?\d+)? ?[%\p{Sc}]?|inf(inity)?`, `[\d ().-]*[\d)] +\d[\d ().-]*`
	return regexp.MustCompile(`(?i)^(` + number + `|` + telephone + `)\s*$`)
})

// SpreadsheetText returns a cell for a CSV file, with ' before it if a
// spreadsheet would take it for a formula.
func SpreadsheetText(cell string) string {
	text := strings.TrimLeftFunc(cell, func(r rune) bool { return r <= ' ' || r > '~' && (unicode.IsSpace(r) || !unicode.IsGraphic(r)) })
	first, size := utf8.DecodeRuneInString(text)
	rest := text[size:]
	switch first {
	case '+', '-', '\uff0b', '\uff0d':
		if strings.Trim(rest, "0123456789.") != "" && !inertAfterSign().MatchString(rest) {
			return "'" + cell
		}
	case '=', '@', '\uff1d', '\uff20':
		if rest != "" {
			return "'" + cell
		}
	}
	return cell
}
