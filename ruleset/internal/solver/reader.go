package solver

import (
	"slices"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A reader is what an axis's cells mean to one file. Two files may differ in a
// column's type, aliases and missing codes, and so read one cell differently.
type reader struct {
	axis             *Axis
	meanings         []ruleset.Value
	missing, present Set // a cell in neither is one that the file refuses
	byMeaning        map[ruleset.Value][]int
}

func newReader(a *Axis, f *ruleset.Feature) *reader {
	r := &reader{
		axis: a, meanings: make([]ruleset.Value, len(a.Cells)),
		missing: NewSet(len(a.Cells)), present: NewSet(len(a.Cells)), byMeaning: map[ruleset.Value][]int{},
	}
	for i := range a.Cells {
		switch v, ok := a.read(f, i); {
		case !ok:
		case v.Present:
			r.present.Add(i)
			r.meanings[i], r.byMeaning[v] = v, append(r.byMeaning[v], i)
		default:
			r.missing.Add(i)
		}
	}
	return r
}

// read returns what a cell means in a feature, unless the feature refuses it.
func (a *Axis) read(f *ruleset.Feature, i int) (ruleset.Value, bool) {
	c := a.Cells[i]
	if a.HoldsNumbers(i) {
		if f.Type == ruleset.Number || f.Type == ruleset.Date {
			return f.Number(c.Least()), true
		}
		c.Text = phrase.Number(c.Least()) // a number that the category lists has a cell to itself
	}
	v := f.Text(c.Text)
	switch {
	case !v.Present || f.Type == ruleset.Category:
		return v, true
	case f.Type == ruleset.Boolean:
		return v, v.Text == ruleset.True || v.Text == ruleset.False
	}
	x, ok := parseNumber(c.Text)
	return f.Number(x), ok && f.Type == ruleset.Number
}

func (r *reader) reads(cell int) bool { return r.missing.Has(cell) || r.present.Has(cell) }

// keepDistinct sets a.All and a.Refused, once every file has read the axis.
func (a *Axis) keepDistinct(readers []*reader) {
	for i := range a.Cells {
		if slices.ContainsFunc(readers, func(r *reader) bool { return !r.reads(i) }) {
			a.Refused.Add(i)
			continue
		}
		same := a.Locate(readers[0].meanings[i])
		alike := !slices.ContainsFunc(readers, func(r *reader) bool { return !r.reads(same) || r.meanings[i] != r.meanings[same] })
		if (same == i || !alike) && (i != MissingCell || a.Points == nil) {
			a.All.Add(i)
		}
	}
}

// passing returns the cells that pass a test.
func (r *reader) passing(t ruleset.Test) Set {
	a := r.axis
	passed := NewSet(len(a.Cells))
	if t.Kind == ruleset.Within {
		run := cells.Run{Low: t.Low, High: t.High}
		passed.addRun(a.numberCell(run.Least()), a.numberCell(run.Greatest())+1)
		for i := a.FirstText; i < len(a.Cells); i++ {
			if t.Passes(r.meanings[i]) {
				passed.Add(i)
			}
		}
	}
	mark := passed.Add
	if t.Kind == ruleset.NotIn {
		passed.Unite(r.present)
		mark = passed.Drop
	}
	for _, x := range t.Numbers {
		for _, i := range r.byMeaning[ruleset.Value{Present: true, Number: x}] {
			mark(i)
		}
	}
	for _, text := range t.Texts {
		for _, i := range r.byMeaning[ruleset.Value{Present: true, Text: text}] {
			mark(i)
		}
	}
	passed.Intersect(r.present)
	if t.OrMissing {
		passed.Unite(r.missing)
	}
	passed.Intersect(a.All)
	return passed
}
