package cell

import (
	"strings"
	"unsafe"
)

// groupMarks may part thousands. Only the first two may be the decimal mark.
const groupMarks = ".,' \u2019\u00a0\u202f\u2009"

// ungroup reads an unsigned number with any decimal mark and thousands.
func ungroup(text string) (float64, Form) {
	whole, fraction, decimal := text, "", byte(0)
	if at := strings.LastIndexAny(text, ".,"); at >= 0 && strings.IndexByte(text, text[at]) == at {
		whole, fraction, decimal = text[:at], text[at+1:], text[at]
	}
	var buffer [64]byte
	plain, group, ok := appendDigits(buffer[:0], whole)
	if !ok || decimal == ',' && (whole == "" || fraction == "") {
		return 0, 0
	}
	if decimal != 0 {
		plain = append(append(plain, '.'), fraction...)
	}
	x, form := Plain(unsafe.String(unsafe.SliceData(plain), len(plain)))
	switch {
	case form == 0:
		return 0, 0
	case decimal == ',' && form == PointOrGroup:
		return x, CommaOrGroup
	case decimal == ',' || group == '.':
		return x, Comma
	case group == ',':
		return x, Point
	}
	return x, form
}

// appendDigits appends the digits of a whole number, and returns the mark that
// groups them. Groups are threes, or the twos and a three of Indian usage.
func appendDigits(digits []byte, whole string) (_ []byte, mark rune, ok bool) {
	run := 0
	for _, r := range whole {
		switch {
		case '0' <= r && r <= '9':
			digits = append(digits, byte(r))
			run++
			continue
		case mark == 0 && 0 < run && run <= 3 && digits[0] != '0' && strings.ContainsRune(groupMarks, r):
			mark = r
		case mark != 0 && r == mark && (run == 3 || run == 2 && mark == ','):
		default:
			return nil, 0, false
		}
		run = 0
	}
	return digits, mark, mark == 0 || run == 3
}
