package exporters

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// uniqueNames gives each feature a name of its own, none of them reserved. A
// feature that prefers its column's name has it before the others.
func uniqueNames(features []*lower.Feature, preferred func(*lower.Feature) string, reserved ...string) map[*lower.Feature]string {
	names, taken, suffix := map[*lower.Feature]string{}, map[string]bool{}, map[string]int{}
	for _, name := range reserved {
		taken[name] = true
	}
	for _, first := range []bool{true, false} {
		for _, f := range features {
			stem := preferred(f)
			if first != (stem == f.Column) {
				continue
			}
			name := stem
			for taken[name] {
				suffix[stem]++
				name = stem + "_" + strconv.Itoa(suffix[stem]+1)
			}
			names[f], taken[name] = name, true
		}
	}
	return names
}

// columnsBy returns the inputs' columns by their names in a format.
func (p *printer) columnsBy(name func(*lower.Feature) string) map[string]string {
	columns := map[string]string{}
	for _, f := range p.Inputs {
		columns[name(f)] = f.Column
	}
	return columns
}

// upperCamel joins the words of a name, each with a capital: credit_score and
// CREDIT_SCORE give CreditScore. Characters past the last are left out.
func upperCamel(name string, last rune) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r > last })
	if len(words) == 0 || strings.IndexFunc(words[0], unicode.IsDigit) == 0 {
		words = slices.Insert(words, 0, "column")
	}
	for i, word := range words {
		if word == strings.ToUpper(word) {
			word = strings.ToLower(word)
		}
		words[i] = capital(word)
	}
	return strings.Join(words, "")
}

// variable names a feature's value in a Prolog clause or a CLIPS rule.
func variable(f *lower.Feature) string { return upperCamel(f.Name, unicode.MaxASCII) }

func capital(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

func isWordOf(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// plainName is a feature's name in ASCII letters, digits and underscores.
func plainName(f *lower.Feature) string {
	name := strings.Join(strings.FieldsFunc(f.Name, func(r rune) bool { return r == '_' || r > unicode.MaxASCII }), "_")
	if name == "" || unicode.IsDigit(rune(name[0])) {
		return strings.TrimSuffix("column_"+name, "_")
	}
	return name
}

func isDate(f *lower.Feature) bool { return f.Type == ruleset.Date }
