package points

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

// costOfPairing comes on top of two tests. Together they are harder to read, and
// there are far more pairs to look good by chance.
const costOfPairing = 3.0

// Larger counts find more pairs, and take longer.
const (
	mostParents = 12 // tests whose rows a round searches for a second test
	mostSplits  = 16 // that a round offers
)

// A split is a second test that parts the rows of a first.
type split struct {
	parent, test *item
	gain         float64
}

// addPairs offers items of two tests: where the residuals show that a test
// matters more on one side of another, and next to the pairs that the model has.
func (p *pool) addPairs() {
	var splits []split
	residuals, curvature := p.sums(p.all, p.around.residuals), p.sums(p.all, p.around.curvature)
	for _, parent := range p.parents() {
		rows := p.rowsOf(parent)
		r, c := p.sums(rows, p.around.residuals), p.sums(rows, p.around.curvature)
		splits = append(splits, p.bestSplits(parent, r, c)...)
		splits = append(splits, p.bestSplits(p.opposite(parent), floats.SubTo(r, residuals, r), floats.SubTo(c, curvature, c))...)
	}
	slices.SortStableFunc(splits, func(a, b split) int { return cmp.Compare(b.gain, a.gain) })
	for _, found := range splits[:min(len(splits), mostSplits)] {
		p.offerPair(found.parent, found.test)
		p.offerPair(found.parent, p.opposite(found.test))
	}
	for _, it := range p.around.items {
		for i, part := range it.parts {
			for _, near := range p.neighbours(part) {
				p.offerPair(it.parts[1-i], near)
			}
		}
	}
}

// parents returns the tests of the model's weightiest items. To find columns
// that matter only together, spare places go to halves of untested columns.
func (p *pool) parents() (parents []*item) {
	m, weightiness := p.around, map[*item]float64{}
	for i, it := range m.items {
		share := sumOverBoth(it.rows, p.all, m.curvature) / floats.Sum(m.curvature)
		weightiness[it] = m.weights[i] * m.weights[i] * share * (1 - share)
	}
	for _, it := range slices.SortedStableFunc(slices.Values(m.items), func(a, b *item) int { return cmp.Compare(weightiness[b], weightiness[a]) }) {
		for _, test := range append([]*item{it}, it.parts...) {
			if len(test.conditions) == 1 && !slices.ContainsFunc(parents, test.same) {
				parents = append(parents, test)
			}
		}
	}
	for _, half := range p.halves() {
		if !slices.ContainsFunc(parents, func(parent *item) bool { return parent.column() == half.column() }) {
			parents = append(parents, half)
		}
	}
	return parents[:min(len(parents), mostParents)]
}

// bestSplits returns each other column's best split of a parent's rows, given
// their sums by item, unless it is far from paying.
func (p *pool) bestSplits(parent *item, residuals, curvature []float64) []split {
	fall := func(residual, curvature float64) float64 { return residual * residual / (curvature + ridge(0)) / 2 }
	best := make([]split, len(p.Columns))
	for at, it := range p.items {
		if len(it.conditions) != 1 || p.Columns[it.column()].Feature == p.Columns[parent.column()].Feature {
			continue
		}
		gain := fall(residuals[at], curvature[at]) + fall(residuals[0]-residuals[at], curvature[0]-curvature[at]) - fall(residuals[0], curvature[0])
		gain -= p.price * (it.cost + costOfPairing) / 2
		if gain > best[it.column()].gain {
			best[it.column()] = split{parent, it, gain}
		}
	}
	return slices.DeleteFunc(best, func(s split) bool { return s.test == nil })
}

// opposite returns the test that passes the other values. A missing value passes neither.
func (s *search) opposite(test *item) *item {
	c := test.conditions[0]
	c.Bins = encode.Span(0, s.Columns[c.Column].Missing()).Without(c.Bins)
	return &item{conditions: []encode.Condition{c}, amount: amount{s.countTests(c), test.cost}, columns: test.columns, sign: -test.sign}
}

// neighbours returns a test of a threshold at some of the cuts near its own.
func (s *search) neighbours(test *item) (near []*item) {
	c := test.conditions[0]
	column := &s.Columns[c.Column]
	if !column.Ordered || c.Bins.Has(column.Missing()) || c.Bins.Len() == column.Missing() {
		return nil
	}
	edges, below := c.Bins.Edges(nil), c.Bins.Has(0)
	edge := edges[0]
	if below {
		edge = edges[1]
	}
	for _, shift := range [...]int{-4, -2, -1, 1, 2, 4} {
		if cut := edge - 1 + shift; 0 <= cut && cut < len(column.Cuts) {
			near = append(near, s.step(c.Column, cut, below))
		}
	}
	return near
}

func (p *pool) offerPair(a, b *item) {
	if a.column() > b.column() {
		a, b = b, a
	}
	pair := &item{
		conditions: slices.Concat(a.conditions, b.conditions), parts: []*item{a, b},
		amount: amount{a.size + b.size, a.cost + b.cost + costOfPairing}, columns: slices.Concat(a.columns, b.columns), sign: cmp.Or(a.sign, b.sign),
	}
	if a.sign*b.sign >= 0 && !slices.ContainsFunc(p.items[1+len(p.steps):], pair.same) && sumOverBoth(p.rowsOf(pair), p.all, p.Examples.Weights) >= leastRows {
		p.items = append(p.items, pair)
	}
}
