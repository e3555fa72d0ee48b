package table

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// Derive fills the column of each derived feature from those before it, and
// first lengthens Columns to one for each feature.
func (t *Table) Derive(features []ruleset.Feature) {
	t.Columns = append(slices.Clip(t.Columns), make([]Column, max(0, len(features)-len(t.Columns)))...)
	for i := range features {
		if features[i].Derived() {
			t.Columns[i] = Column{Numbers: t.Compute(&features[i])}
		}
	}
}

// Compute returns a derived feature's value in each row, with NaN for missing.
// The table must have the columns of its operands.
func (t *Table) Compute(f *ruleset.Feature) []float64 {
	values := make([]float64, t.Rows)
	if f.Formula == nil {
		fill(values, float64(f.Base))
		for i := range f.Points {
			t.addPoints(&f.Points[i], values)
		}
		return values
	}
	// Rows go a block at a time, so that the steps' results stay in cache.
	const blockRows = 1024
	var spare [][]float64
	for from := 0; from < t.Rows; from += blockRows {
		block := values[from:min(from+blockRows, t.Rows)]
		spare = t.evaluate(f.Formula, from, block, spare)
		for row, x := range block {
			block[row] = ruleset.Round(x, f.Decimals)
		}
	}
	return values
}

// evaluate fills out with a formula's values in the rows that start at from.
// It takes and returns spare blocks for the results of steps.
func (t *Table) evaluate(f *ruleset.Formula, from int, out []float64, spare [][]float64) [][]float64 {
	switch {
	case f.Op == ruleset.OpNumber:
		fill(out, f.Number)
	case f.Op == ruleset.OpFeature && len(t.Columns[f.Feature].Numbers) == 0:
		fill(out, math.NaN())
	case f.Op == ruleset.OpFeature:
		copy(out, t.Columns[f.Feature].Numbers[from:])
	case len(f.Args) == 1:
		spare = t.evaluate(f.Args[0], from, out, spare)
		for row, a := range out {
			out[row] = f.Op.Apply(a, 0)
		}
	default:
		spare = t.evaluate(f.Args[0], from, out, spare)
		if len(spare) == 0 {
			spare = append(spare, make([]float64, len(out)))
		}
		right := spare[len(spare)-1][:len(out)]
		spare = append(t.evaluate(f.Args[1], from, right, spare[:len(spare)-1]), right)
		for row, a := range out {
			out[row] = f.Op.Apply(a, right[row])
		}
	}
	return spare
}

func fill(values []float64, x float64) {
	for i := range values {
		values[i] = x
	}
}

func (t *Table) addPoints(item *ruleset.Item, sums []float64) {
	for row := range sums {
		passes := true
		for i := 0; passes && i < len(item.When); i++ {
			test := &item.When[i]
			passes = test.Passes(t.Columns[test.Feature].Value(row))
		}
		if passes {
			sums[row] += float64(item.Add)
		}
	}
}
