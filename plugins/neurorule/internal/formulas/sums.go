package formulas

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/logistic"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

const (
	mostTerms    = 6  // a longer sum fits better, and nobody can read it
	mostOperands = 20 // the network's weightiest numbers, among which the terms are chosen
	mostBorders  = 6  // pairs of classes that get a sum
	mostUnits    = 3  // and hidden units

	trustInNetwork = 0.5 // the rest of a row's target is its label
	cheapTerm      = 2.0 // nats that a term must gain in the longer sum that is proposed
	dearTerm       = 4.0 // and in the shorter
	roundingSlack  = 0.5 // standard errors that a weight may move to be rounder
)

// A sumReader fits weighted sums to what a network has learned.
type sumReader struct {
	*encode.Examples
	net      *network.Network
	rows     encode.Rows
	operands []operand
}

// An operand is a number that the network reads.
type operand struct {
	column, feature int
	values          []float64 // standardised, with outliers drawn in and 0 for missing
	mean, deviation float64   // in the column's own unit
	influence       float64
}

// Numbers returns, by column, how much the network leans on each number that a
// sum may hold, directly or through a formula. It is 0 for other columns.
func Numbers(features []ruleset.Feature, n *network.Network, importance []float64) []float64 {
	influence := make([]float64, len(n.Columns))
	for _, linked := range n.Linked() {
		feature := n.Columns[linked].Feature
		read := append(features[feature].Operands(), feature)
		for c, column := range n.Columns {
			if isNumberInput(&features[column.Feature]) && slices.Contains(read, column.Feature) {
				influence[c] += importance[linked]
			}
		}
	}
	return influence
}

// Sums returns weighted sums that follow the network's borders between classes,
// and its hidden units. The rows are the examples as the network reads them.
func Sums(e *encode.Examples, n *network.Network, rows encode.Rows, numbers []float64) []Proposal {
	r := &sumReader{Examples: e, net: n, rows: rows}
	for c, influence := range numbers {
		if influence == 0 {
			continue
		}
		if o, usable := newOperand(e, &n.Columns[c]); usable {
			o.column, o.influence = c, influence
			r.operands = append(r.operands, o)
		}
	}
	if len(r.operands) < 2 {
		return nil
	}
	slices.SortStableFunc(r.operands, func(a, b operand) int { return cmp.Compare(b.influence, a.influence) })
	r.operands = r.operands[:min(len(r.operands), mostOperands)]
	regressions := append(r.borders(), r.units()...)
	found := make([][]Proposal, len(regressions))
	parallel.Each(len(found), func(i int) {
		for _, f := range bestSizes(regressions[i].path(mostTerms)) {
			if sum := r.round(f); sum.Formula != nil {
				found[i] = append(found[i], sum)
			}
		}
	})
	return slices.Concat(found...)
}

func newOperand(e *encode.Examples, c *encode.Column) (o operand, usable bool) {
	if !isNumberInput(&e.Features[c.Feature]) || len(c.Cuts) == 0 {
		return o, false
	}
	// A sum only needs to be far from its threshold where a value is far out.
	first, last := c.Cuts[0].Value, c.Cuts[len(c.Cuts)-1].Value
	margin := (last - first) / 4
	if len(c.Cuts) < 4 {
		margin = math.MaxFloat32
	}
	o = operand{feature: c.Feature, values: slices.Clone(e.Table.Columns[c.Feature].Numbers)}
	weights := slices.Clone(e.Weights)
	for row, x := range o.values {
		o.values[row] = max(first-margin, min(x, last+margin))
		if math.IsNaN(x) {
			o.values[row], weights[row] = 0, 0
		}
	}
	mean, deviation := stat.PopMeanStdDev(o.values, weights)
	for row, x := range o.values {
		o.values[row] = (x - mean) / deviation
		if weights[row] == 0 {
			o.values[row] = 0
		}
	}
	o.mean, o.deviation = mean, deviation
	return o, deviation > 0 && !math.IsInf(deviation, 0) && floats.Sum(weights) >= (1-mostMissing)*floats.Sum(e.Weights)
}

// newRegression takes the rows that have weight.
func (r *sumReader) newRegression(targets, weights []float64) *regression {
	rows := make([]int, 0, len(weights))
	for row, w := range weights {
		if w > 0 {
			rows = append(rows, row)
		}
	}
	taken := func(values []float64) []float64 {
		if len(rows) == len(values) {
			return values
		}
		return table.Pick(values, rows)
	}
	g := &regression{targets: taken(targets), weights: taken(weights)}
	for _, o := range r.operands {
		g.columns = append(g.columns, taken(o.values))
	}
	return g
}

// borders returns a regression for each of the pairs of classes that the network
// confuses most. A row's target is part its label and part the network's answer.
func (r *sumReader) borders() (regressions []*regression) {
	outputs := r.net.Predictor().Outputs(r.rows)
	confusion := map[[2]int32]float64{}
	var pairs [][2]int32
	for row, label := range r.Labels {
		own := outputs[row*r.Classes:][:r.Classes]
		kept := own[label]
		own[label] = 0
		other := network.Best(own)
		own[label] = kept
		pair := [2]int32{min(label, other), max(label, other)}
		if confusion[pair] == 0 {
			pairs = append(pairs, pair)
		}
		confusion[pair] += r.Weights[row] * float64(own[other]/(kept+own[other]))
	}
	slices.SortStableFunc(pairs, func(a, b [2]int32) int { return cmp.Compare(confusion[b], confusion[a]) })
	for _, pair := range pairs[:min(len(pairs), mostBorders)] {
		targets, weights := make([]float64, len(r.Labels)), make([]float64, len(r.Labels))
		for row, label := range r.Labels {
			if label != pair[0] && label != pair[1] {
				continue
			}
			first, second := outputs[row*r.Classes+int(pair[0])], outputs[row*r.Classes+int(pair[1])]
			targets[row], weights[row] = trustInNetwork*float64(second/(first+second)), r.Weights[row]
			if label == pair[1] {
				targets[row] += 1 - trustInNetwork
			}
		}
		regressions = append(regressions, r.newRegression(targets, weights))
	}
	return regressions
}

// units returns a regression for each of the weightiest hidden units that mix
// several numbers. Its target is the unit's activation from those numbers alone.
// Units find the sums that hold in only part of the table.
func (r *sumReader) units() (regressions []*regression) {
	const leastMix = 0.1 // of a unit's variance, from its second number
	shapes, variances := make([][]network.Vector, len(r.operands)), make([]network.Vector, len(r.operands))
	for i, o := range r.operands {
		shapes[i] = r.net.Shape(o.column)
		for bin, share := range r.net.Shares[o.column] {
			for u, x := range &shapes[i][bin] {
				variances[i][u] += float32(share) * x * x
			}
		}
	}
	var units []int
	var influence [network.Units]float32
	for u := range network.Units {
		var first, total float32
		for _, v := range variances {
			first, total = max(first, v[u]), total+v[u]
		}
		for _, links := range r.net.Output {
			influence[u] += links[u] * links[u] * min(1, total-first)
		}
		if total-first > leastMix*total && influence[u] > 0.1 {
			units = append(units, u)
		}
	}
	slices.SortStableFunc(units, func(a, b int) int { return cmp.Compare(influence[b], influence[a]) })
	for _, u := range units[:min(len(units), mostUnits)] {
		targets, curve := make([]float64, r.rows.Len()), logistic.Shared()
		for row := range targets {
			bins, sum := r.rows.Row(row), r.net.Bias[u]
			for i := range shapes {
				sum += shapes[i][bins[r.operands[i].column]][u]
			}
			targets[row], _ = curve.At(2 * float64(sum)) // (1 + tanh) / 2
		}
		regressions = append(regressions, r.newRegression(targets, r.Weights))
	}
	return regressions
}

// bestSizes picks from a path the best fit when a term is cheap, and when it is
// dear. A single term is no formula.
func bestSizes(path []*fit) (chosen []*fit) {
	if len(path) < 2 {
		return nil
	}
	gain := path[len(path)-1].loss - path[0].loss
	for _, price := range []float64{cheapTerm + gain/100, dearTerm + gain/8} {
		best := slices.MinFunc(path, func(a, b *fit) int {
			return cmp.Compare(a.loss+price*float64(len(a.terms)), b.loss+price*float64(len(b.terms)))
		})
		if len(best.terms) > 1 && !slices.Contains(chosen, best) {
			chosen = append(chosen, best)
		}
	}
	return chosen
}
