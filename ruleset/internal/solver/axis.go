package solver

import (
	"math"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/arith"
)

// A Cell is values of a column, as a table spells them, that no test tells
// apart: a run of numbers, or one text.
type Cell struct {
	cells.Run
	Text string
}

// The first cells of an axis.
const (
	MissingCell = 0
	FirstNumber = 1
)

// An Axis is one feature, cut into cells: missing, then runs of numbers in
// order, then texts. The last text stands for all that nobody lists.
type Axis struct {
	ruleset.Feature // as the first file that uses it declares it
	uses            []use

	Index     int // among the axes
	Cells     []Cell
	edges     []float64 // the least number of each run
	FirstText int
	ByText    map[string]int
	at        int // where the axis starts in a region

	// All leaves out the cells that some file refuses to read, and those that
	// every file reads as another: a missing code, or an alias.
	All, Refused Set

	declared    Set   // the texts that a file lists or, if it lists none, tests
	listsValues bool  // some file has `values`
	Scale       Scale // of its numbers

	Inputs []int  // the axes of the inputs behind it; an input is behind itself
	Items  []Item // of points: Feature.Points, and then the base

	node    arith.Node // its value in the space's formulas, if it has a number
	leaves  []int      // the axes of the variables that its node is worked from
	coupled bool       // it is derived, or some other axis is derived from it
}

// A use is one file's declaration of a feature, with its tests on it.
type use struct {
	list    *List
	feature int
	tests   []ruleset.Test
}

func (u use) declared() *ruleset.Feature { return &u.list.Rules.Features[u.feature] }

// Declaration returns the first rule set that has the axis's feature, and its index there.
func (a *Axis) Declaration() (*ruleset.RuleSet, int) { return a.uses[0].list.Rules, a.uses[0].feature }

// Shared reports whether more than one rule set has the feature.
func (a *Axis) Shared() bool { return a.uses[0].list != a.uses[len(a.uses)-1].list }

func newAxis(uses []use) *Axis {
	a := &Axis{Feature: *uses[0].declared(), uses: uses, Cells: []Cell{MissingCell: {}}, ByText: map[string]int{}}
	var tests []ruleset.Test
	var declared, others []string
	for _, u := range uses {
		f := u.declared()
		tests = append(tests, u.tests...)
		a.listsValues = a.listsValues || len(f.Values) > 0
		declared = append(declared, f.Values...)
		if f.Type == ruleset.Boolean {
			declared = append(declared, ruleset.False, ruleset.True)
		}
		for _, t := range u.tests {
			if len(f.Values) == 0 {
				declared = append(declared, t.Texts...)
			} else {
				others = append(others, t.Texts...)
			}
		}
		for _, alias := range f.Aliases {
			declared, others = append(declared, alias.Value), append(others, alias.Spelling)
		}
		others = append(others, f.Missing...)
	}
	named := slices.Concat(declared, others)
	numeric := func(u use) bool { return u.declared().Type == ruleset.Number || u.declared().Type == ruleset.Date }
	if i := slices.IndexFunc(uses, numeric); i >= 0 {
		a.Feature, a.Scale = *uses[i].declared(), newScale(uses[i].declared(), tests)
		a.cutNumbers(tests, named)
	}
	a.FirstText = len(a.Cells)
	a.addTexts(named)

	a.All, a.Refused, a.declared = NewSet(len(a.Cells)), NewSet(len(a.Cells)), NewSet(len(a.Cells))
	for _, text := range declared {
		if i, ok := a.ByText[text]; ok {
			a.declared.Add(i)
		}
	}
	return a
}

// cutNumbers gives a cell of its own to each special value, and each text that reads as a number.
func (a *Axis) cutNumbers(tests []ruleset.Test, texts []string) {
	points := slices.Clone(a.Special)
	for _, text := range texts {
		if x, ok := parseNumber(text); ok && a.Type == ruleset.Number {
			points = append(points, x)
		}
	}
	for _, run := range cells.Numbers(tests, points...) {
		a.Cells, a.edges = append(a.Cells, Cell{Run: run}), append(a.edges, run.Least())
	}
}

func (a *Axis) addTexts(texts []string) {
	for _, text := range texts {
		x, isNumber := parseNumber(text)
		hasCell := isNumber && a.Type == ruleset.Number && phrase.Number(x) == text
		if _, listed := a.ByText[text]; !listed && !hasCell && text != "" {
			a.ByText[text] = len(a.Cells)
			a.Cells = append(a.Cells, Cell{Text: text})
		}
	}
	unseen := "other"
	for n := 2; a.ByText[unseen] != 0; n++ {
		unseen = "other " + strconv.Itoa(n)
	}
	a.Cells = append(a.Cells, Cell{Text: unseen})
}

func parseNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// UnseenCell is the cell of all texts that nobody lists.
func (a *Axis) UnseenCell() int { return len(a.Cells) - 1 }

// HoldsNumbers reports whether a cell is a run of numbers.
func (a *Axis) HoldsNumbers(i int) bool { return FirstNumber <= i && i < a.FirstText }

// IsSpecialCell reports whether a cell is one of the feature's special values.
func (a *Axis) IsSpecialCell(i int) bool { return a.HoldsNumbers(i) && a.IsSpecial(a.Cells[i].Least()) }

// Usual reports whether people expect a text cell's values: it is declared, or
// the column declares none.
func (a *Axis) Usual(cell int) bool {
	return a.declared.Has(cell) || cell == a.UnseenCell() && !a.listsValues
}

// Of returns the region's cells on the axis.
func (a *Axis) Of(r Region) Set { return Set(r[a.at:])[:len(a.All)] }

// numberCell returns the cell that holds x.
func (a *Axis) numberCell(x float64) int {
	return cells.CountUpTo(a.edges, x)
}

// Locate returns the cell of a record's value.
func (a *Axis) Locate(v ruleset.Value) int {
	switch {
	case !v.Present:
		return MissingCell
	case v.Text == "":
		return a.numberCell(v.Number)
	}
	if i, listed := a.ByText[v.Text]; listed {
		return i
	}
	return a.UnseenCell()
}
