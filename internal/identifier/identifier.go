// Package identifier says which names a `when` can hold, and makes such names of columns.
package identifier

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var exprKeywords = []string{
	"and", "contains", "else", "endsWith", "false", "if", "in", "let",
	"matches", "nil", "not", "or", "startsWith", "true",
}

// ForColumns derives a unique identifier from each column name. A column
// whose name is already an identifier keeps it.
func ForColumns(columns []string) []string {
	names := make([]string, len(columns))
	taken := map[string]bool{}
	for i, column := range columns {
		if Valid(column) && !taken[column] {
			names[i], taken[column] = column, true
		}
	}
	suffix := map[string]int{}
	for i, column := range columns {
		if names[i] != "" {
			continue
		}
		stem := From(column)
		name := stem
		for taken[name] {
			suffix[stem]++
			name = stem + "_" + strconv.Itoa(suffix[stem]+1)
		}
		names[i], taken[name] = name, true
	}
	return names
}

// From returns the identifier that is nearest to a name.
func From(column string) string {
	name := strings.Join(strings.FieldsFunc(column, isNotNameRune), "_")
	switch {
	case name == "":
		return "column"
	case slices.Contains(exprKeywords, name):
		return name + "_"
	case !Valid(name):
		return "_" + name
	}
	return name
}

// Valid reports whether expr reads the name as one identifier.
func Valid(name string) bool {
	return name != "" &&
		!strings.ContainsFunc(name, isNotNameRune) &&
		strings.IndexFunc(name, unicode.IsDigit) != 0 &&
		!slices.Contains(exprKeywords, name)
}

func isNotNameRune(r rune) bool {
	return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}
