// Package stagetest makes small problems for the tests of each stage.
package stagetest

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Target is that of every problem.
var Target = ruleset.Target{Column: "class", Classes: []string{"no", "yes"}, Positive: "yes"}

// A Problem is encoded rows of whole numbers from 0 to 9, named x0, x1 and so on.
type Problem struct {
	Examples *encode.Examples
	Columns  []encode.Column
	Rows     encode.Rows
	Random   *rand.Rand
}

// New draws the rows, and labels each by its values.
func New(rows, columns int, isYes func(x []float64, random *rand.Rand) bool) *Problem {
	e := &encode.Examples{
		Table: &table.Table{Rows: rows, Columns: make([]table.Column, columns)}, Classes: 2,
		Labels: make([]int32, rows), Weights: slices.Repeat([]float64{1}, rows), Repeats: slices.Repeat([]int32{1}, rows),
	}
	p := &Problem{Examples: e, Random: rand.New(rand.NewPCG(3, 3))}
	var features []int
	for c := range columns {
		name := "x" + strconv.Itoa(c)
		e.Features, features = append(e.Features, ruleset.Feature{Name: name, Column: name, Type: ruleset.Number}), append(features, c)
	}
	x := make([]float64, columns)
	for row := range rows {
		for c := range x {
			x[c] = float64(p.Random.IntN(10))
			e.Table.Columns[c].Numbers = append(e.Table.Columns[c].Numbers, x[c])
		}
		if isYes(x, p.Random) {
			e.Labels[row] = 1
		}
	}
	p.Columns = encode.Fit(e, features, encode.Settings{Cuts: 62})
	p.Rows = encode.Apply(p.Columns, e.Table)
	return p
}

// Penalty is what Train uses.
var Penalty = network.Penalty{Bounded: 0.3, Square: 0.1, Absolute: 0.5}

// Train returns a network with so many hidden units, and the data that it learned.
func (p *Problem) Train(ctx context.Context, hidden int) (*network.Network, *network.Data) {
	data := network.NewData(p.Rows, p.Examples.Labels, p.Examples.Weights, p.Random)
	n := network.New(p.Columns, p.Examples.Classes, hidden, data, p.Random)
	n.Train(ctx, data, Penalty, network.Schedule{Steps: 600, Batch: 128, Rate: 0.2}, p.Random)
	return n, data
}
