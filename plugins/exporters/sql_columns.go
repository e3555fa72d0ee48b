package exporters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// converted gives a column, whose type the export cannot know, its feature's
// type. A value that has no such meaning stops the query.
func (q *query) converted(f *lower.Feature) string {
	column := q.column(f)
	if q.typed && f.Type != ruleset.Date {
		return pick(f.Type == ruleset.Number, "CAST("+column+" AS "+q.floatType+")", column)
	}
	// Each template names the column $x, its text $text, and an error $fail.
	// $given is the column, or its text if that had to be cleaned, and $$ a $.
	given := column
	text := "CAST(" + column + " AS " + q.textType + ")" + q.exactly
	fail := fmt.Sprintf(q.fail, q.text(commentText(f.Column)+" must be a "+string(f.Type)+", not ")+" || "+text)
	written := cmp.Or(f.Written, &ruleset.Written{})
	if written.Padded && f.Type != ruleset.Category {
		text = q.trimmed(text)
		given = text
	}
	blank := "WHEN $x IS NULL OR $text IN ($missing) THEN NULL"
	var branches []string
	switch f.Type {
	case ruleset.Number:
		parse := q.parseNumber
		if len(written.Units)+len(written.Thousands)+len(written.Minus) > 0 || written.Decimal != "" {
			parse = q.writtenNumber(f)
		}
		branches = append([]string{q.nativeNumber, blank}, parse...)
	case ruleset.Category:
		branches = q.category
	case ruleset.Boolean:
		branches = append(slices.Clone(q.nativeBoolean), blank,
			"WHEN lower($text) IN ('true', '1') THEN "+q.boolean(ruleset.True),
			"WHEN lower($text) IN ('false', '0') THEN "+q.boolean(ruleset.False),
			"ELSE $fail")
	case ruleset.Date:
		branches = []string{blank}
		if isWordOf("dmy mdy ymd", written.Date) {
			branches = append(branches, q.writtenDate(written.Date)...)
		}
		for _, day := range f.MissingDays() {
			branches = append(branches, "WHEN NOT "+q.isText+" AND CASE "+strings.Join(q.parseDate, "\n        ")+" END = '"+day+" 00:00:00' THEN NULL")
		}
		branches = append(branches, q.parseDate...)
	}
	missing := commas(each(append([]string{""}, f.Missing...), q.text))
	return strings.NewReplacer("$$", "$", "$x", column, "$text", text, "$given", given, "$fail", fail, "$missing", missing).
		Replace("CASE\n      " + strings.Join(branches, "\n      ") + "\n    END")
}

// resolved turns the values of x that stand for missing into NULL, and aliases
// into their categories. Empty text is among them if asked for.
func (q *query) resolved(f *lower.Feature, x string, emptyText bool) string {
	var missing []string
	switch f.Type {
	case ruleset.Number:
		missing = slices.Concat(pick(q.typed, nil, q.nan), each(f.Codes, q.number))
	case ruleset.Category:
		missing = each(slices.Concat(pick(emptyText, []string{""}, nil), f.Missing), q.text)
	case ruleset.Boolean, ruleset.Date:
	}
	branches := each(missing, func(value string) string { return "WHEN " + value + " THEN NULL" })
	for _, alias := range f.Aliases {
		branches = append(branches, "WHEN "+q.text(alias.Spelling)+" THEN "+q.text(alias.Value))
	}
	switch {
	case len(branches) == 0:
		return x
	case len(branches) == 1 && len(missing) == 1:
		return "NULLIF(" + x + ", " + missing[0] + ")"
	}
	return fmt.Sprintf("CASE %s\n      %s\n      ELSE %[1]s\n    END", x, strings.Join(branches, "\n      "))
}
