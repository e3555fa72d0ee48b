package cases

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// Write writes the cases of [For] as CSV: the columns that the rules use, the
// expected decision under the target's name, and the expected rule id under
// `expected_rule`. A missing value is an empty field. Cases with a carriage
// return in a value are left out, since CSV readers take it for a line end.
//
// Text that a spreadsheet would run as a formula gets a ' before it, and the
// expected answer is the one for the text as it is then written.
func Write(w io.Writer, rules *ruleset.RuleSet) error { return write(w, rules, phrase.SpreadsheetText) }

// WriteRaw is [Write] with every text as it is, for a file that only programs read.
func WriteRaw(w io.Writer, rules *ruleset.RuleSet) error {
	return write(w, rules, func(text string) string { return text })
}

func write(w io.Writer, rules *ruleset.RuleSet, guard func(string) string) error {
	used, record := rules.Used(), make(ruleset.Record, len(rules.Features))
	var header []string
	for _, feature := range used {
		header = append(header, rules.Features[feature].Column)
	}
	header = append(header, rules.Target.Column)
	ruleColumn := "expected_rule"
	for slices.Contains(header, ruleColumn) {
		ruleColumn += "_"
	}
	out := csv.NewWriter(w)
	line := func(cells ...string) {
		for i := range cells {
			cells[i] = guard(cells[i])
		}
		_ = out.Write(cells) // Error reports any failure
	}
	line(append(header, ruleColumn)...)
	for _, c := range For(rules) {
		var row []string
		for _, feature := range used {
			f := &rules.Features[feature]
			value := c.Values[f.Column]
			if text, ok := value.(string); ok && f.Type == ruleset.Category {
				value = guard(text)
			} else if ok && guard(text) != text {
				value = nil // one of the texts that stand for missing
			}
			row, record[feature] = append(row, field(value)), meaning(f, value)
		}
		if rule := rules.Rule(rules.Match(record)); !slices.ContainsFunc(row, hasReturn) {
			line(append(row, rule.Then, rule.ID)...)
		}
	}
	out.Flush()
	return out.Error()
}

func hasReturn(text string) bool { return strings.Contains(text, "\r") }

// field spells the infinities in the one way that Go, Java, Python and the
// databases all read.
func field(value any) string {
	switch value {
	case nil:
		return ""
	case math.Inf(1):
		return "Infinity"
	case math.Inf(-1):
		return "-Infinity"
	}
	if x, ok := value.(float64); ok {
		return phrase.Number(x)
	}
	return fmt.Sprint(value)
}
