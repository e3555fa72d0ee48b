// Package infer works out what a table's cells mean: the type and the role of
// each column, the spellings of its categories, and the value of one text.
package infer

import (
	"slices"
	"strings"
	"unicode"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
)

// Limits on a column. See package source for those on a file.
const (
	MaxCategories    = 10_000
	MaxCategoryBytes = 1_000
)

// A Table finds the columns of a source by the names that users give them.
type Table struct {
	*source.Table
	Missing [][]string // by column: the texts that the user said are missing

	names *nameIndex
}

// NewTable indexes the names of a table's columns.
func NewTable(t *source.Table) *Table {
	titles := make([]string, len(t.Columns))
	for column := range titles {
		titles[column] = t.Title(column)
	}
	return &Table{Table: t, Missing: make([][]string, len(titles)), names: newNameIndex(titles)}
}

// Find returns the columns whose names match one most closely.
func (t *Table) Find(name string) []int { return t.names.find(name) }

// AssignMissing gives the columns their missing texts, each TEXT or COLUMN=TEXT.
func (t *Table) AssignMissing(texts []string) error {
	for _, given := range texts {
		name, text, hasName := strings.Cut(given, "=")
		if hasName && name != "" && (t.Find(name) != nil || phrase.DidYouMean(name, t.Columns) != "") {
			column, err := t.Column(name, setting.Missing)
			if err != nil {
				return err
			}
			t.Missing[column] = addText(t.Missing[column], cell.Trim(text))
			continue
		}
		for column := range t.Missing {
			t.Missing[column] = addText(t.Missing[column], cell.Trim(given))
		}
	}
	return nil
}

// addText appends a text unless it is empty or there already.
func addText(texts []string, text string) []string {
	if text == "" || slices.Contains(texts, text) {
		return texts
	}
	return append(slices.Clip(texts), text)
}

// Column finds the one column that has a name. An error says who asked for it.
func (t *Table) Column(name, asker string) (int, error) {
	return t.OneOf(t.Find(name), name, asker)
}

// OneOf is Column, given what Find returned.
func (t *Table) OneOf(found []int, name, asker string) (int, error) {
	switch len(found) {
	case 0:
		hint := phrase.DidYouMean(name, t.Columns)
		if hint == "" {
			hint = "; the columns are " + cell.List(t.Columns)
		}
		return 0, t.Errorf("there is no column %s for %s%s", cell.Quote(name), asker, hint)
	case 1:
		return found[0], nil
	}
	return 0, t.Errorf("columns %d and %d are both named %s; rename one", found[0]+1, found[1]+1, cell.Quote(name))
}

// FormatSetting names a setting and its value, quoted so that it can be pasted into a shell.
func FormatSetting(mark, value string) string {
	if strings.ContainsAny(value, `,"`) { // a list flag reads its value as CSV
		value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
	}
	if strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.=/", r)
	}) {
		value = "'" + strings.ReplaceAll(phrase.Printable(value), "'", `'\''`) + "'"
	}
	return setting.With(mark, value)
}

// MissingHint offers --missing for a cell, unless it is too long to be a code.
func (t *Table) MissingHint(column int, text string) string {
	const longest = 40
	if len(text) > longest {
		return "correct it"
	}
	return "correct it, or pass " + FormatSetting(setting.Missing, t.Title(column)+"="+text) + " if it stands for a missing value"
}

// RefuseUnitsRow refuses a first row that has no number, and words above the
// columns of numbers. A single such word is left to be reported as a stray.
func (t *Table) RefuseUnitsRow(isText func(column int) bool) error {
	head := t.Head()
	const fewestRows = 3
	if head.Rows() < fewestRows {
		return nil
	}
	var units []int
	filled := 0
	for column := range t.Columns {
		text := cell.Trim(head.Cell(0, column))
		switch {
		case cell.Parse(text).Form != 0:
			return nil
		case text == "" || cell.NoNumber(text) || slices.Contains(t.Missing[column], text):
			continue
		case !isText(column) && holdsNumbers(head, column, 1):
			units = append(units, column)
		}
		filled++
	}
	if len(units) == 0 || len(units) == 1 && (filled > 1 || len(t.Columns) == 1) {
		return nil
	}
	unit := head.Example(0, units[0])
	return t.CellError(unit.Line, units[0], "%s stands above numbers, so this looks like a row of units or of more names; pass %s to pass over it, or %s to take the names from it",
		cell.Quote(unit.Text), setting.With(setting.SkipLines, unit.Line), setting.With(setting.Header, unit.Line))
}

// holdsNumbers reports whether a column, from some row on, has numbers and no words.
func holdsNumbers(b *source.Block, column, from int) bool {
	found := false
	for row := from; row < b.Rows(); row++ {
		switch text := b.Cell(row, column); kindOf(text) {
		case numeral:
			found = true
		case word, code:
			return false
		}
	}
	return found
}
