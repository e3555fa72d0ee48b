package analysis

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// An Example is a record, keyed by column, as a decision request spells it:
// with float64, string, bool, and nil for missing. A date is ISO 8601 text. An
// infinity, which JSON lacks, is the text "+Inf" or "-Inf".
type Example map[string]any

// Set gives the record a feature's value.
func (e Example) Set(f *ruleset.Feature, v ruleset.Value) {
	switch {
	case !v.Present:
		e[f.Column] = nil
	case f.Type == ruleset.Boolean && (v.Text == ruleset.True || v.Text == ruleset.False):
		e[f.Column] = v.Text == ruleset.True
	case f.Type == ruleset.Date:
		e[f.Column] = ruleset.FormatDate(v.Number)
	case v.Text != "":
		e[f.Column] = v.Text
	case math.IsInf(v.Number, 0):
		e[f.Column] = phrase.Number(v.Number)
	default:
		e[f.Column] = v.Number
	}
}

// String returns the record as COLUMN=VALUE words, ready for `nrhost explain`.
func (e Example) String() string {
	var words []string
	for _, column := range slices.Sorted(maps.Keys(e)) {
		word := phrase.Printable(column) + "="
		switch v := e[column].(type) {
		case float64:
			word += phrase.Number(v)
		case bool:
			word += strconv.FormatBool(v)
		case string:
			word += phrase.Printable(v)
		}
		if strings.ContainsFunc(word, needsQuotes) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+.,:/=", r)
}

// example returns a believable record of r outside the boxes, as the witness's
// are. It is nil unless each rule set itself decides it by the given rule.
func example(s *solver.Solver, m *solver.Menu, r solver.Region, avoid []*solver.Box, witness solver.Region, positions ...int) Example {
	record, best := Example{}, s.Believable(m, r, avoid, witness)
	for i, l := range s.Lists {
		if best.Offers == nil || l.Rules.Match(l.Record(best)) != positions[i] {
			return nil
		}
	}
	for i, a := range s.Axes {
		if !a.Derived() {
			record.Set(&a.Feature, best.Offers[i].Value)
		}
	}
	return record
}
