package rulesettest

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Table returns the records as a table.
func Table(rules *ruleset.RuleSet, records []ruleset.Record) *table.Table {
	t := &table.Table{Rows: len(records), Columns: make([]table.Column, len(rules.Features))}
	for i, f := range rules.Features {
		column, codes := &t.Columns[i], map[string]int32{}
		numeric := f.Type == ruleset.Number || f.Type == ruleset.Date
		for _, record := range records {
			switch v := record[i]; {
			case numeric && v.Present:
				column.Numbers = append(column.Numbers, v.Number)
			case numeric:
				column.Numbers = append(column.Numbers, math.NaN())
			case v.Present:
				if _, listed := codes[v.Text]; !listed {
					codes[v.Text] = int32(len(column.Levels))
					column.Levels = append(column.Levels, v.Text)
				}
				column.Codes = append(column.Codes, codes[v.Text])
			default:
				column.Codes = append(column.Codes, table.Missing)
			}
		}
	}
	return t
}

// Map returns the record's inputs keyed by column, as float64, string, bool and
// nil. A date is ISO text.
func Map(rules *ruleset.RuleSet, record ruleset.Record) map[string]any {
	values := make(map[string]any, len(record))
	for i, f := range rules.Features {
		switch v := record[i]; {
		case f.Derived():
		case !v.Present:
			values[f.Column] = nil
		case f.Type == ruleset.Date:
			values[f.Column] = ruleset.FormatDate(v.Number)
		case f.Type == ruleset.Number:
			values[f.Column] = v.Number
		case f.Type == ruleset.Boolean:
			values[f.Column] = v.Text == ruleset.True
		default:
			values[f.Column] = v.Text
		}
	}
	return values
}

// Respelled is [Map] with the same meaning in other words: a category may be
// one of its aliases, a date may have an offset, and a missing value
// NaN, empty text or a missing code.
func Respelled(seed uint64, rules *ruleset.RuleSet, record ruleset.Record) map[string]any {
	random := rand.New(rand.NewPCG(seed, 3))
	values := Map(rules, record)
	for i, f := range rules.Features {
		if f.Derived() {
			continue
		}
		spellings := []any{values[f.Column]}
		switch v := record[i]; {
		case v.Present && f.Type == ruleset.Date:
			clock := ruleset.DateTime(v.Number).Format("2006-01-02T15:04:05")
			spellings = append(spellings, clock+"Z", clock+".250-08:00", strings.Replace(clock, "T", " ", 1))
		case v.Present:
			for _, alias := range f.Aliases {
				if alias.Value == v.Text {
					spellings = append(spellings, alias.Spelling)
				}
			}
		case f.Type == ruleset.Number:
			spellings = append(spellings, math.NaN())
			for _, code := range f.MissingCodes() {
				spellings = append(spellings, code)
			}
		case f.Type != ruleset.Boolean:
			spellings = append(spellings, "")
			for _, text := range f.Missing {
				spellings = append(spellings, text)
			}
		}
		values[f.Column] = pick(random, spellings)
	}
	return values
}
