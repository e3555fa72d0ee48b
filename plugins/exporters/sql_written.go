package exporters

import (
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// The branches here read text as the training table wrote it. They are in the
// notation of [query.converted], and leave columns of other types alone.

// trimmed drops the spaces, tabs and no-break spaces round a text.
func (q *query) trimmed(text string) string {
	return fmt.Sprintf(q.trim, text, q.text(" \t\u00a0"))
}

// holds tests for a run of characters and classes, which GLOB and regular expressions share.
func (q *query) holds(text, pattern string) string { return fmt.Sprintf(q.search, text, pattern) }

// writtenNumber returns the branches that parse a number's text.
func (q *query) writtenNumber(f *lower.Feature) []string {
	var refusals []string
	w, plain := f.Written, "$text"
	replace := func(old, with string) {
		plain = "replace(" + plain + ", " + strings.ReplaceAll(q.text(old), "$", "$$") + ", " + q.text(with) + ")"
	}
	for _, unit := range w.Units {
		replace(unit, "")
	}
	for _, mark := range w.Thousands {
		replace(mark, "")
		if mark == "." || mark == "," { // elsewhere it could be a decimal mark
			refusals = append(refusals, fmt.Sprintf("WHEN %s AND %s AND NOT %s THEN CAST(CAST($fail AS %s) AS %s)", q.isText,
				q.holds("$text", "["+mark+"]"), q.holds("($text || ' ')", "["+mark+"][0-9][0-9][0-9][^0-9]"), q.textType, q.floatType))
		}
	}
	if w.Decimal != "" {
		replace(w.Decimal, ".")
	}
	for _, minus := range w.Minus {
		if minus != "()" && minus != "trailing" {
			replace(minus, "-")
		}
	}
	if slices.Contains(w.Minus, "()") {
		replace("(", "-")
		replace(")", "")
	}
	if len(w.Units) > 0 { // as in "- $ 12"
		replace("- ", "-")
	}
	plain = q.trimmed(plain)
	if slices.Contains(w.Minus, "trailing") {
		plain = fmt.Sprintf("CASE WHEN %[1]s LIKE '%%-' THEN '-' || replace(%[1]s, '-', '') ELSE %[1]s END", plain)
	}
	if f.Percent == ruleset.Fraction { // moving the point is exact, where dividing is not
		plain += " || CASE WHEN " + q.holds("$text", "[%]") + " THEN 'e-2' ELSE '' END"
	}
	plain = "(CASE WHEN " + q.isText + " THEN " + plain + " ELSE $text END)"
	return append(refusals, each(q.parseNumber, strings.NewReplacer("$text", plain, "$given", plain).Replace)...)
}

// writtenDate returns the branches for a date in digits, with its parts in an order.
func (q *query) writtenDate(order string) []string {
	date := func(year, month, day, hour string) string {
		whole := func(text string) string { return "CAST(" + text + " AS integer)" }
		year = fmt.Sprintf("CASE WHEN %[1]s < 100 THEN (%[1]s + 50) %% 100 + 1950 ELSE %[1]s END", whole(year))
		return fmt.Sprintf(q.makeDate, strings.Join([]string{year, whole(month), whole(day), whole(hour)}, ",\n        "))
	}
	part := func(n int) string { return fmt.Sprintf(q.datePart, "($text || ' 0')", n+1) }
	at := func(letter string) string { return part(strings.Index(order, letter)) }
	separated := fmt.Sprintf("WHEN %s AND NOT %s AND (%s OR %s)", q.isText,
		q.holds("$text", "[^0-9/.: -]"), q.holds("$text", "[/.-][0-9][/.-]"), q.holds("$text", "[/.-][0-9][0-9][/.-]"))
	if order != "ymd" { // a year in front is ISO 8601
		return []string{separated + " AND " + q.holds("substr($text, 1, 3)", "[/.-]") + " THEN " + date(at("y"), at("m"), at("d"), part(3))}
	}
	return []string{
		separated + " THEN " + date(at("y"), at("m"), at("d"), part(3)),
		"WHEN length($text) = 8 AND NOT " + q.holds("$text", "[^0-9]") + " THEN " + date("substr($text, 1, 4)", "substr($text, 5, 2)", "substr($text, 7, 2)", "0"),
	}
}
