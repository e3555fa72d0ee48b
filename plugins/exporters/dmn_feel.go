package exporters

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// feelReserved holds FEEL's keywords, and the functions that the export calls,
// which an input of the same name would hide.
const feelReserved = `and between else every external false for function if in instance not null of or
	return satisfies some then true decimal string`

// feelName returns a column's name if it is words that FEEL takes as they are,
// and otherwise joins its letters and digits with underscores.
func feelName(column string) string {
	words := strings.FieldsFunc(column, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := strings.Join(words, "_")
	reserved := func(word string) bool { return isWordOf(feelReserved, word) }
	switch {
	case name == "":
		return "column"
	case strings.IndexFunc(name, unicode.IsDigit) == 0:
		return "_" + name
	case reserved(name):
		return name + "_"
	case strings.Join(words, " ") == column && !slices.ContainsFunc(words, reserved):
		return column
	}
	return name
}

func feelType(f *lower.Feature) string {
	return pick(f.Type == ruleset.Category, "string", string(f.Type))
}

// feelString leaves raw what XML can hold, since Camunda does not read \u.
func feelString(text string) string {
	return quoted(text, '"', func(r rune) string {
		if isNotXML(r) {
			return unicodeEscape(r)
		}
		return map[rune]string{'\n': `\n`, '\r': `\r`, '\t': `\t`}[r]
	})
}

func feelMissingTexts(f *lower.Feature) string {
	return commas(each(append([]string{""}, f.Missing...), feelString))
}

// feelCheck is true when an input is missing or of its feature's type.
func feelCheck(f *lower.Feature, name string) string {
	if f.Type == ruleset.Category {
		return fmt.Sprintf("(if %[1]s instance of number then %[1]s = decimal(%[1]s, 0) else %[1]s = null or %[1]s instance of string)", name)
	}
	if isDate(f) {
		return fmt.Sprintf("(if %[1]s = null then true else string(%[1]s) in (%[2]s) or %[3]s)", name, feelMissingTexts(f), feelISO(name))
	}
	return fmt.Sprintf("(if %[1]s instance of string then %[1]s in (%[2]s) else %[1]s = null or %[1]s instance of %[3]s)", name, feelMissingTexts(f), f.Type)
}

// feelValue is an input as the rules test it.
func feelValue(f *lower.Feature, name string) string {
	if f.Type != ruleset.Category {
		value := name
		if f.Codes != nil {
			value = fmt.Sprintf("(if %s in (%s) then null else %[1]s)", name, commas(each(f.Codes, feelEqual)))
		}
		return fmt.Sprintf("if %s instance of %s then %s else null", name, f.Type, value)
	}
	text := fmt.Sprintf("if %[1]s instance of number then string(decimal(%[1]s, 0)) else if %[1]s instance of string then %[1]s else null", name)
	meant := "text"
	if len(f.Aliases) > 0 {
		pairs := each(f.Aliases, func(a ruleset.Alias) string {
			return fmt.Sprintf("{spelling: %s, category: %s}", feelString(a.Spelling), feelString(a.Value))
		})
		text += ", meant: [" + commas(pairs) + "][item.spelling = text].category"
		meant = "if meant = [] then text else meant[1]"
	}
	return fmt.Sprintf("{text: %s, value: if text in (null, %s) then null else %s}.value", text, feelMissingTexts(f), meant)
}

// unaryTests is the cell for a merged test.
func unaryTests(t lower.Test) string {
	tests := each(t.Values, literals{number: feelEqual, text: feelString, boolean: feelTruth}.literal)
	if len(t.Bounds) > 0 {
		tests = feelRanges(t)
	} else if !t.Only {
		if !t.OrMissing {
			tests = append(tests, "null")
		}
		return pick(len(tests) == 0, "-", "not("+commas(tests)+")")
	}
	if t.OrMissing {
		tests = slices.Insert(tests, 0, "null")
	}
	return commas(tests)
}

// feelTruth is no bare `true`, which in Camunda passes null too.
func feelTruth(truth string) string { return "? = " + truth }

// feelRanges splits a test's range at each value that it excludes.
func feelRanges(t lower.Test) []string {
	low, high := lower.Bound{Operator: ">=", Threshold: math.Inf(-1)}, lower.Bound{Operator: "<=", Threshold: math.Inf(1)}
	for _, b := range t.Bounds {
		*pick(b.IsLower(), &low, &high) = b
	}
	var ranges []string
	for _, x := range slices.Sorted(slices.Values(each(t.Values, func(x any) float64 { return x.(float64) }))) {
		if x > low.Threshold {
			ranges = append(ranges, feelRange(low, lower.Bound{Operator: "<", Threshold: x}))
		}
		low = lower.Bound{Operator: ">", Threshold: x}
	}
	if low.Threshold < high.Threshold || ranges == nil {
		ranges = append(ranges, feelRange(low, high))
	}
	return ranges
}

func feelEqual(x float64) string {
	if isShortDecimal(x) {
		return feelNumber(x)
	}
	return feelRange(lower.Bound{Operator: ">=", Threshold: x}, lower.Bound{Operator: "<=", Threshold: x})
}

// feelRange takes an infinity for an end that limits nothing.
func feelRange(low, high lower.Bound) string {
	from, openLow := feelEnd(low)
	to, openHigh := feelEnd(high)
	switch {
	case math.IsInf(low.Threshold, 0):
		return pick(openHigh, "< ", "<= ") + to
	case math.IsInf(high.Threshold, 0):
		return pick(openLow, "> ", ">= ") + from
	}
	return pick(openLow, "(", "[") + from + ".." + to + pick(openHigh, ")", "]")
}

// feelEnd writes the end of a range. FEEL's numbers are decimals, and callers
// differ in which decimal they make of a long or extreme float. For those the
// end is moved to half-way between two floats, which gives every such decimal
// the same answer.
func feelEnd(b lower.Bound) (number string, open bool) {
	if isShortDecimal(b.Threshold) {
		return feelNumber(b.Threshold), b.IsOpen()
	}
	outward := math.Inf(pick(b.IsLower(), -1, 1))
	inside, outside := b.Threshold, math.Nextafter(b.Threshold, outward)
	if b.IsOpen() {
		inside, outside = math.Nextafter(b.Threshold, -outward), b.Threshold
	}
	exact := func(x float64) *big.Float {
		if math.IsInf(x, 0) { // where the next float would be
			return new(big.Float).SetMantExp(big.NewFloat(math.Copysign(1, x)), 1024)
		}
		return big.NewFloat(x)
	}
	half := new(big.Float).SetPrec(64).Add(exact(inside), exact(outside))
	half.SetMantExp(half, -1)
	tieGoesOutside := math.Float64bits(inside)%2 == 1
	rounded, _ := new(big.Rat).SetString(half.Text('g', 25))
	places, _ := rounded.FloatPrec()
	return rounded.FloatString(places), tieGoesOutside
}

// isShortDecimal reports whether every sound way of printing x gives the same
// number.
func isShortDecimal(x float64) bool {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 14, 64), 64)
	size := math.Abs(x)
	return x == 0 || rounded == x && 1e-6 <= size && size < 1e15
}
