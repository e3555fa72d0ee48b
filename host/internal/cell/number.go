package cell

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Form is what the way a number is written says of its column's decimal mark.
// Each form is a bit, so forms make a set. Zero is not a number.
type Form uint8

// The forms of a number.
const (
	Whole        Form = 1 << iota // 12, or 1 234: says nothing
	Point                         // 1.5, or 1,234,567
	Comma                         // 1,5, or 1.234.567
	PointOrGroup                  // 1.234: a decimal point, or thousands
	CommaOrGroup                  // 1,234: a decimal comma, or thousands
)

// A Number is a cell read as a number.
type Number struct {
	Value float64 // with a doubtful mark taken as the decimal one
	Form  Form
	Unit  string // a currency or per cent sign that stood beside it
}

// Grouped returns the value with a doubtful mark taken to part thousands.
func (n Number) Grouped() float64 { return math.Round(n.Value * 1000) }

// exactPowers are the powers of ten that divide a mantissa without error.
var exactPowers = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Plain reads a number as programs write it: a sign, digits, a point and an
// exponent. The value is the nearest float64, and never a negative zero.
func Plain(text string) (float64, Form) {
	start := 0
	if text != "" && (text[0] == '-' || text[0] == '+') {
		start = 1
	}
	var mantissa int64
	at := start
	for ; at < len(text) && text[at]-'0' < 10; at++ {
		mantissa = mantissa*10 + int64(text[at]-'0')
	}
	whole, decimals, form := at-start, 0, Whole
	if at < len(text) && text[at] == '.' {
		for at++; at < len(text) && text[at]-'0' < 10; at++ {
			mantissa = mantissa*10 + int64(text[at]-'0')
		}
		decimals, form = at-start-whole-1, Point
		if decimals == 3 && 0 < whole && whole <= 3 && text[start] != '0' && at == len(text) {
			form = PointOrGroup
		}
	}
	switch {
	case whole+decimals == 0, at < len(text) && text[at]|0x20 != 'e':
		return 0, 0
	case at < len(text) || whole+decimals >= len(exactPowers):
		return longNumber(text, form)
	case text[0] == '-':
		mantissa = -mantissa
	}
	return float64(mantissa) / exactPowers[decimals], form
}

// longNumber reads what one exact division cannot.
func longNumber(text string, form Form) (float64, Form) {
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || strings.Contains(text, "_"):
		return 0, 0
	case x == 0:
		return 0, form
	}
	return x, form
}

// Parse reads a number as people write it: also with spaces round it, a
// decimal comma, thousands, a currency or per cent sign, or an accountant's minus.
func Parse(text string) Number {
	text = Trim(text)
	if x, form := Plain(text); form != 0 {
		return Number{Value: x, Form: form}
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r >= '\uff00' }) {
		text = width.Fold.String(text)
	}
	text, negative := cutSign(text)
	text, unit := cutUnit(text)
	if unit != "" && !negative {
		text, negative = cutSign(text)
	}
	n := Number{Value: math.Inf(1), Form: Whole, Unit: unit}
	if !isOneOf(text, "inf", "infinity", "∞") {
		n.Value, n.Form = ungroup(text)
	}
	if n.Form == CommaOrGroup && (unit == "$" || unit == "£") {
		n.Value, n.Form = n.Grouped(), Point
	}
	if negative {
		n.Value = 0 - n.Value
	}
	return n
}

func cutSign(text string) (rest string, negative bool) {
	if len(text) > 2 && text[0] == '(' && text[len(text)-1] == ')' {
		return text[1 : len(text)-1], true
	}
	for _, minus := range [...]string{"-", "\u2212", "\u2013"} {
		if rest, found := strings.CutPrefix(text, minus); found {
			return rest, true
		}
	}
	if rest, found := strings.CutSuffix(text, "-"); found {
		return rest, true
	}
	return strings.TrimPrefix(text, "+"), false
}

var currencyNames = [...]string{
	"US$", "R$", "A$", "C$", "USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD",
	"BRL", "SEK", "NOK", "DKK", "PLN", "CZK", "kr", "zł", "Kč",
}

func cutUnit(text string) (rest, unit string) {
	first, firstSize := utf8.DecodeRuneInString(text)
	last, lastSize := utf8.DecodeLastRuneInString(text)
	if unicode.IsDigit(first) && unicode.IsDigit(last) {
		return text, ""
	}
	for _, name := range currencyNames {
		if rest, found := strings.CutPrefix(text, name); found {
			return Trim(rest), name
		}
		if rest, found := strings.CutSuffix(text, name); found {
			return Trim(rest), name
		}
	}
	switch {
	case unicode.Is(unicode.Sc, first):
		return Trim(text[firstSize:]), text[:firstSize]
	case last == '%' || unicode.Is(unicode.Sc, last):
		return Trim(text[:len(text)-lastSize]), text[len(text)-lastSize:]
	}
	return text, ""
}

// IsCode reports whether a trimmed text is digits with a leading zero, which
// reading it as a number would lose.
func IsCode(text string) bool { return len(text) > 1 && text[0] == '0' && isDigits(text) }

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || '9' < r })
}
