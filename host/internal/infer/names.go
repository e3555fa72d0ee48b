package infer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A nameIndex finds names as they are written or, failing that, by ever
// looser spellings.
type nameIndex [len(nameForms)]map[string][]int

var nameForms = [...]func(string) string{cell.Trim, cell.Key, cell.NameKey}

func newNameIndex(names []string) *nameIndex {
	var index nameIndex
	for level, form := range nameForms {
		index[level] = make(map[string][]int, len(names))
		for i, name := range names {
			key := form(name)
			index[level][key] = append(index[level][key], i)
		}
	}
	return &index
}

// find returns the places of the names that match most closely.
func (index *nameIndex) find(name string) []int {
	for level, form := range nameForms {
		if found := index[level][form(name)]; found != nil {
			return found
		}
	}
	return nil
}

// FeatureColumns returns the columns that match each feature. A column that is
// exactly one feature's is never a loose match for another.
func (t *Table) FeatureColumns(features []ruleset.Feature) [][]int {
	owners := map[string]int{}
	for i, f := range features {
		owners[cell.Trim(f.Column)] = i
	}
	columns := make([][]int, len(features))
	for i, f := range features {
		if f.Derived() {
			continue
		}
		found := t.Find(f.Column)
		if found == nil {
			found = t.names[0][f.Name]
		}
		for _, column := range found {
			if owner, owned := owners[t.Columns[column]]; !owned || features[owner].Column == f.Column {
				columns[i] = append(columns[i], column)
			}
		}
	}
	return columns
}

// FindFeature returns the index of the feature whose column or name was typed,
// in any spelling that a table's header may have.
func FindFeature(features []ruleset.Feature, typed string) (int, error) {
	columns := make([]string, len(features))
	for i, f := range features {
		columns[i] = f.Column
	}
	if cell.Trim(typed) == "" {
		return 0, errors.New("a column's name is empty")
	}
	if i := slices.Index(columns, typed); i >= 0 {
		return i, nil
	}
	if i := slices.IndexFunc(features, func(f ruleset.Feature) bool { return f.Name == typed }); i >= 0 {
		return i, nil
	}
	switch found := newNameIndex(columns).find(typed); len(found) {
	case 0:
		return 0, fmt.Errorf("the rules have no column %s%s", cell.Quote(typed), phrase.DidYouMean(typed, columns))
	case 1:
		return found[0], nil
	default:
		return 0, fmt.Errorf("%s could be the column %s or %s", cell.Quote(typed), cell.Quote(columns[found[0]]), cell.Quote(columns[found[1]]))
	}
}
