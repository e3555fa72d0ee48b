package solver

import (
	"context"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/arith"
)

// A Space is every record that some rule sets can be given, with an axis for
// each feature that they need. It does not change once it is in use.
type Space struct {
	Axes  []*Axis // a derived feature's comes after those of its operands
	All   Region
	Lists []*List // one for each rule set

	system *arith.System // the formulas
	links  []link
	sums   []*sum
}

// A List is a rule set in a space.
type List struct {
	Rules   *ruleset.RuleSet
	Boxes   []*Box    // by position, the default last
	readers []*reader // by feature; nil for one that is not needed
}

// stepsPerWord prices memory, so that a work limit bounds it too.
const stepsPerWord = 32

// New cuts up the features that the rule sets need. They share an input by its
// column, and a derived feature by its definition. The extra tests, on the first
// rule set's features, cut them too. New returns nil if that alone passes the
// limit, or if a formula's column has another type in another rule set.
func New(ctx context.Context, limit int64, extra []ruleset.Test, files ...*ruleset.RuleSet) *Solver {
	s := (&Space{All: Region{}, system: arith.NewSystem()}).Solver(ctx, limit)
	for _, uses := range s.gather(extra, files) {
		a := newAxis(uses)
		a.Index, a.at = len(s.Axes), len(s.All)
		var readers []*reader
		for _, u := range uses {
			f := u.declared()
			if !s.Spend(len(u.tests)*len(a.All)*stepsPerWord + len(a.Cells)*(len(f.Missing)+len(f.Aliases))) {
				return nil
			}
			u.list.readers[u.feature] = newReader(a, f)
			readers = append(readers, u.list.readers[u.feature])
		}
		a.keepDistinct(readers)
		s.Axes, s.All = append(s.Axes, a), append(s.All, a.All...)
		if !s.derive(a) {
			return nil
		}
	}
	s.addDifferences()
	for _, l := range s.Lists {
		for position := range len(l.Rules.Rules) + 1 {
			l.Boxes = append(l.Boxes, l.Box(position, l.Rules.Rule(position).When))
		}
	}
	return s
}

// gather makes the lists, and returns the uses of each axis: inputs first.
func (sp *Space) gather(extra []ruleset.Test, files []*ruleset.RuleSet) [][]use {
	var inputs, derived [][]use
	columns, definitions, meanings := map[string]int{}, map[string]int{}, map[string]int{}
	for _, rules := range files {
		l := &List{Rules: rules, readers: make([]*reader, len(rules.Features))}
		sp.Lists = append(sp.Lists, l)
		extended := *rules
		extended.Rules, extra = append(slices.Clip(rules.Rules), ruleset.Rule{When: extra}), nil
		tests, meaning := extended.Tests(), make([]int, len(rules.Features))
		for _, i := range extended.Needed() {
			f := &rules.Features[i]
			key := definition(f, meaning)
			meaning[i] = number(meanings, key)
			if f.Derived() {
				derived = addUse(derived, number(definitions, key), use{l, i, tests[i]})
			} else {
				inputs = addUse(inputs, number(columns, f.Column), use{l, i, tests[i]})
			}
		}
	}
	return append(inputs, derived...)
}

// number gives each key the next number when it is first seen.
func number(numbers map[string]int, key string) int {
	if _, seen := numbers[key]; !seen {
		numbers[key] = len(numbers)
	}
	return numbers[key]
}

// addUse appends a use to those of an axis, which may be the next new one.
func addUse(uses [][]use, at int, u use) [][]use {
	if at == len(uses) {
		uses = append(uses, nil)
	}
	uses[at] = append(uses[at], u)
	return uses
}

// definition is the same for features that have the same value in every record,
// whatever their names. Each operand goes by the number of its own definition.
func definition(f *ruleset.Feature, operands []int) string {
	if !f.Derived() {
		return fmt.Sprintf("%q %s %q %q", f.Column, f.Type, f.Missing, f.Aliases)
	}
	c := f.Renumbered(func(i int) int { return operands[i] })
	if c.Formula != nil {
		return fmt.Sprint(c.Decimals, formulaKey(c.Formula))
	}
	items := make([]string, len(c.Points))
	for i, item := range c.Points {
		items[i] = fmt.Sprintf("%d %#v", item.Add, item.When)
	}
	slices.Sort(items)
	return fmt.Sprint(c.Base, items)
}

func formulaKey(f *ruleset.Formula) string {
	var args []string
	for _, arg := range f.Args {
		args = append(args, formulaKey(arg))
	}
	return fmt.Sprint(int(f.Op), f.Feature, f.Number, args)
}

// Axis returns a feature's axis, or nil if it is not needed.
func (l *List) Axis(feature int) *Axis {
	if l.readers[feature] == nil {
		return nil
	}
	return l.readers[feature].axis
}

// Literal returns the cells that pass a test.
func (l *List) Literal(t ruleset.Test) Literal {
	r := l.readers[t.Feature]
	return Literal{Axis: r.axis.Index, at: r.axis.at, Cells: r.passing(t)}
}

// Box returns the box of the rule at a position, were these its tests.
func (l *List) Box(position int, tests []ruleset.Test) *Box {
	b := &Box{Position: position, Class: l.Rules.Rule(position).Then}
	for _, t := range tests {
		next := l.Literal(t)
		if same := b.On(next.Axis); same != nil {
			same.Cells.Intersect(next.Cells)
		} else {
			b.Literals = append(b.Literals, next)
		}
	}
	return b
}

// Record returns the inputs of a choice, as the list's rule set reads them.
func (l *List) Record(c Choice) ruleset.Record {
	record := make(ruleset.Record, len(l.readers))
	for feature, r := range l.readers {
		if r == nil || r.axis.Derived() {
			continue
		}
		o := c.Offers[r.axis.Index]
		record[feature] = r.meanings[o.Cell]
		if v := &record[feature]; v.Present && v.Text == "" && r.axis.HoldsNumbers(o.Cell) {
			v.Number = o.Value.Number
		}
	}
	return record
}

// IDs returns the ids of the rules of some boxes.
func (l *List) IDs(boxes []*Box) []string {
	ids := make([]string, len(boxes))
	for i, b := range boxes {
		ids[i] = l.Rules.Rule(b.Position).ID
	}
	return ids
}

// Pin narrows the region to one cell of an axis.
func (a *Axis) Pin(r Region, cell int) {
	clear(a.Of(r))
	a.Of(r).Add(cell)
}
