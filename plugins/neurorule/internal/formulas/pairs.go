package formulas

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Larger counts find more formulas, and take longer.
const (
	mostNumbers     = 48 // the most telling columns, whose pairs are looked at
	jointPairs      = 24 // tried for telling more together than apart
	correlatedPairs = 12 // tried for moving together, since a coarse grid misses what parts them
	mostPairs       = 6  // proposed

	leastCorrelation = 0.6
	leastGain        = 8    // nats beyond the better operand
	leastOfGrid      = 0.9  // of what both numbers tell on a grid: with less, plain tests will do
	strongOfGrid     = 1.15 // and with more, the network gets the formula
	likeSpread       = 5    // numbers are added or subtracted only if neither spreads so many times as far
)

// A Pair is a formula on two numbers.
type Pair struct {
	Proposal
	Strong bool // it tells clearly more than both numbers do on a grid, so the network needs it too
	gain   float64
}

// A number is one column of the sample.
type number struct {
	feature     int
	values      []float64
	cells       []uint8
	ranks       []float64 // the first cells, centred and of length 1
	information float64

	spread, median float64
	negative       bool
	zeros          float64 // their share
}

// newNumber gives no cells to a column that no formula should use.
func (s *sample) newNumber(e *encode.Examples, feature int) (n number) {
	const correlatedRows = 256
	n = number{feature: feature, values: table.Pick(e.Table.Columns[feature].Numbers, s.rows)}
	var probes []float64
	var missing float64
	for row, x := range n.values {
		switch {
		case math.IsNaN(x) || math.IsInf(x, 0):
			missing++
			continue
		case x == 0:
			n.zeros += 1 / float64(len(n.values))
		case x < 0:
			n.negative = true
		}
		if row%(1+len(n.values)/correlatedRows) == 0 {
			probes = append(probes, x)
		}
	}
	slices.Sort(probes)
	if missing > mostMissing*float64(len(n.values)) || len(slices.Compact(slices.Clone(probes))) <= 2 {
		return n
	}
	n.cells, n.spread, n.median = quantize(n.values), stat.StdDev(probes, nil), probes[len(probes)/2]
	n.information = s.information(n.cells)
	for row := 0; row < len(n.cells); row += 1 + len(n.cells)/correlatedRows {
		n.ranks = append(n.ranks, float64(n.cells[row]))
	}
	floats.AddConst(-stat.Mean(n.ranks, nil), n.ranks)
	floats.Scale(1/max(floats.Norm(n.ranks, 2), 1e-9), n.ranks)
	return n
}

// A couple is two numbers, and how they relate.
type couple struct {
	a, b        *number
	grid        float64 // the information in both, each cut in four
	correlation float64
}

func (c *couple) jointGain() float64 { return c.grid - max(c.a.information, c.b.information) }

// Pairs returns the ratios, differences, sums and products of two of the given
// features that tell most beyond either of the two, the best first.
func Pairs(e *encode.Examples, features []int) []Pair {
	s := newSample(e)
	numbers := make([]number, len(features))
	parallel.Each(len(features), func(i int) {
		if isNumberInput(&e.Features[features[i]]) {
			numbers[i] = s.newNumber(e, features[i])
		}
	})
	numbers = slices.DeleteFunc(numbers, func(n number) bool { return n.cells == nil })
	slices.SortStableFunc(numbers, func(a, b number) int { return cmp.Compare(b.information, a.information) })
	couples := s.promisingCouples(numbers)
	pairs := make([]Pair, len(couples))
	parallel.Each(len(couples), func(i int) { pairs[i] = s.bestPair(couples[i]) })
	pairs = slices.DeleteFunc(pairs, func(p Pair) bool { return !(p.gain > leastGain) })
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(b.gain, a.gain) })
	return pairs[:min(len(pairs), mostPairs)]
}

// promisingCouples takes numbers in falling order of information.
func (s *sample) promisingCouples(numbers []number) []couple {
	var joint, correlated []couple
	for i := range numbers {
		for j := range i {
			c := couple{a: &numbers[j], b: &numbers[i], correlation: math.Abs(floats.Dot(numbers[i].ranks, numbers[j].ranks))}
			switch {
			case c.correlation > leastCorrelation:
				correlated = append(correlated, c)
			case i < mostNumbers && j < mostNumbers/4:
				c.grid = s.gridInformation(c)
				joint = append(joint, c)
			}
		}
	}
	slices.SortStableFunc(correlated, func(a, b couple) int { return cmp.Compare(b.correlation, a.correlation) })
	closest := min(len(correlated), correlatedPairs)
	for i := range correlated[:min(len(correlated), mostNumbers*mostNumbers/4)] {
		correlated[i].grid = s.gridInformation(correlated[i])
		if i >= closest {
			joint = append(joint, correlated[i])
		}
	}
	slices.SortStableFunc(joint, func(a, b couple) int { return cmp.Compare(b.jointGain(), a.jointGain()) })
	return slices.Concat(joint[:min(len(joint), jointPairs)], correlated[:closest])
}

func (s *sample) gridInformation(c couple) float64 {
	grid := make([]uint8, len(s.rows))
	for row, cell := range c.a.cells {
		grid[row] = cell/4*5 + c.b.cells[row]/4
	}
	return s.information(grid)
}

// bestPair tries each formula that makes sense for a couple.
func (s *sample) bestPair(c couple) (best Pair) {
	values, alone := make([]float64, len(s.rows)), max(c.a.information, c.b.information)
	try := func(op ruleset.Op, a, b *number) {
		for row, x := range a.values {
			values[row] = op.Apply(x, b.values[row])
		}
		information := s.information(quantize(values))
		if information-alone > best.gain && information > leastOfGrid*c.grid {
			formula := ruleset.Call(op, ruleset.Ref(a.feature), ruleset.Ref(b.feature))
			best = Pair{Proposal{Formula: formula}, information > strongOfGrid*max(c.grid, alone)+leastGain, information - alone}
		}
	}
	large, small := c.a, c.b
	if large.median < small.median {
		large, small = small, large
	}
	if large.spread < likeSpread*small.spread && small.spread < likeSpread*large.spread {
		try(ruleset.OpAdd, large, small)
		try(ruleset.OpSubtract, large, small)
	}
	if !large.negative && !small.negative {
		try(ruleset.OpMultiply, large, small)
	}
	// The ratio reads best as a share, unless that would divide by zero.
	switch {
	case !large.negative && large.zeros <= min(small.zeros, mostMissing) || small.negative && !large.negative && large.zeros <= mostMissing:
		try(ruleset.OpDivide, small, large)
	case !small.negative && small.zeros <= mostMissing:
		try(ruleset.OpDivide, large, small)
	}
	return best
}
