package exporters

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"unicode"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

func doubleQuoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func lowerASCII(name string) string {
	return strings.Map(func(r rune) rune { return pick(r <= unicode.MaxASCII, unicode.ToLower(r), r) }, name)
}

// joinedString is for databases without escapes, given their function from a
// code to a character. Left raw, a line break could change with the file's line ends.
func joinedString(function string) func(string) string {
	return func(text string) string {
		return quoted(text, '\'', func(r rune) string {
			if r < ' ' {
				return fmt.Sprintf("' || %s(%d) || '", function, r)
			}
			return pick(r == '\'', "''", string(r))
		})
	}
}

func controlEscape(r rune) string {
	if r < ' ' {
		return fmt.Sprintf(`\u%04x`, r)
	}
	return ""
}

// postgresString means the same whatever standard_conforming_strings says.
func postgresString(text string) string {
	literal := quoted(text, '\'', func(r rune) string { return pick(r == '\'', "''", controlEscape(r)) })
	return pick(strings.Contains(literal, `\`), "E", "") + literal
}

func sparkString(text string) string {
	return strings.ReplaceAll(quoted(text, '\'', controlEscape), "${", `$\u007b`)
}

// suffixed writes numbers with the mark that makes a fraction a double.
func suffixed(mark string) func(float64) string {
	return func(x float64) string {
		text := phrase.Number(x)
		if strings.Contains(text, ".") && !strings.Contains(text, "e") {
			return text + mark
		}
		return text
	}
}

// alwaysSuffixed makes a whole number a double too.
func alwaysSuffixed(mark string) func(float64) string {
	return func(x float64) string {
		text := phrase.Number(x)
		return text + pick(strings.Contains(text, "e"), "", mark)
	}
}

func sqliteFloat(x float64) string {
	text := sqliteNumber(x)
	return text + pick(strings.ContainsAny(text, ".("), "", ".0")
}

// sqliteBoolean avoids TRUE, which would name a column called true.
func sqliteBoolean(truth string) string { return pick(truth == ruleset.True, "1", "0") }

// sqliteNumber writes x in decimal where that is safe. SQLite does not always
// round a decimal to the nearest float, so the rest are written as a whole
// number scaled by powers of two, which is exact.
func sqliteNumber(x float64) string {
	text := phrase.Number(x)
	if isShortDecimal(x) && !isNearlyHalfWay(text, x) {
		return text
	}
	const mantissaBits, longestShift = 53, 62
	fraction, exponent := math.Frexp(x)
	operator, shift := "*", exponent-mantissaBits
	if shift < 0 {
		operator, shift = "/", -shift
	}
	exact := fmt.Sprintf("CAST(%d AS REAL)", int64(math.Ldexp(fraction, mantissaBits)))
	for ; shift > 0; shift -= longestShift {
		exact += fmt.Sprintf(" %s (1 << %d)", operator, min(shift, longestShift))
	}
	return "/* " + text + " */ (" + exact + ")"
}

// isNearlyHalfWay reports whether a decimal lies so near the middle between
// two floats that rounding it in two steps might not give x.
func isNearlyHalfWay(decimal string, x float64) bool {
	const bits = 61 // a few less than the x87's 64
	wide, _, _ := big.ParseFloat(decimal, 10, bits, big.ToZero)
	below, _ := wide.Float64()
	wide, _, _ = big.ParseFloat(decimal, 10, bits, big.AwayFromZero)
	above, _ := wide.Float64()
	return below != x || above != x
}
