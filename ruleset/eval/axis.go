package eval

import (
	"slices"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/ruleset"
)

// A cell is a set of one feature's values that no test tells apart.
type cell int32

const (
	missingCell cell = iota
	otherCell        // the lowest numbers, or any text that the file does not name
	falseCell
	trueCell
)

// An axis cuts one feature's values into cells.
type axis struct {
	column string
	kind   ruleset.Type

	// Cell c holds the numbers from edges[c-1] up to the next edge.
	edges []float64
	coded []bool // by cell, whether it is a missing code; nil without codes

	missingDays []float64 // the dates at which a time.Time is missing

	spellings textTable // with the aliases, and the texts that stand for missing
	texts     []string  // by cell
	listed    bool      // the file has `values`, so otherCell is unseen

	feature  int   // in the rule set
	position int   // among the axes
	register int32 // where a frame keeps its number; 0 if nothing reads that
}

// newAxes returns an axis for each feature that is needed: the inputs, and
// then the derived features in order.
func newAxes(rules *ruleset.RuleSet) (all, inputs []axis) {
	tests, used := rules.Tests(), rules.Used()
	derived := slices.DeleteFunc(rules.Needed(), func(i int) bool { return !rules.Features[i].Derived() })
	for position, feature := range slices.Concat(used, derived) {
		f := &rules.Features[feature]
		a := axis{column: f.Column, kind: f.Type, feature: feature, position: position}
		cellOf := map[string]cell{"": missingCell}
		for _, text := range f.Missing {
			cellOf[text] = missingCell
		}
		if f.Type == ruleset.Number || f.Type == ruleset.Date {
			a.cutNumbers(f, tests[feature])
		} else {
			a.listTexts(f, tests[feature], cellOf)
		}
		a.spellings = newTextTable(cellOf)
		all = append(all, a)
	}
	return all, all[:len(used)]
}

func (a *axis) cutNumbers(f *ruleset.Feature, tests []ruleset.Test) {
	for _, day := range f.MissingDays() {
		date, _ := ruleset.ParseDate(day)
		a.missingDays = append(a.missingDays, date)
	}
	codes := f.MissingCodes()
	a.edges = cells.Edges(tests, codes...)
	if codes != nil {
		a.coded = make([]bool, a.cells())
		for _, code := range codes {
			a.coded[cells.CountUpTo(a.edges, code)] = true
		}
	}
}

func (a *axis) listTexts(f *ruleset.Feature, tests []ruleset.Test, cellOf map[string]cell) {
	a.texts, a.listed = make([]string, otherCell+1), len(f.Values) > 0
	for _, text := range cells.Texts(f, tests) {
		cellOf[text] = cell(len(a.texts))
		a.texts = append(a.texts, text)
	}
	for _, alias := range f.Aliases {
		cellOf[alias.Spelling] = cellOf[alias.Value]
	}
}

func (a *axis) cells() int { return max(len(a.edges)+1, len(a.texts)) }

// numberCell gives missingCell for NaN, which is at or above no edge.
func (a *axis) numberCell(x float64) cell {
	c := cells.CountUpTo(a.edges, x)
	if c < len(a.coded) && a.coded[c] {
		return missingCell
	}
	return cell(c)
}

func (a *axis) textCell(text string) cell { return a.spellings.cell(text) }

func (a *axis) cell(v ruleset.Value) cell {
	switch {
	case !v.Present:
		return missingCell
	case a.edges != nil:
		return a.numberCell(v.Number)
	}
	return a.textCell(v.Text)
}
