package points

import "math"

// costOfColumn is paid for each column that a card tests. It keeps out columns
// of noise, which seldom earn more than one item.
const costOfColumn = 0.5

// An amount is a size in conditions, as users count them, and a cost in plain conditions.
type amount struct {
	size int
	cost float64
}

// A bill totals a changing set of items, with what the first use of each column adds.
type bill struct {
	amount
	opening []amount // by column
	uses    []int    // by column
}

func (s *search) billFor(items []*item) *bill {
	b := &bill{opening: make([]amount, len(s.Columns)), uses: make([]int, len(s.Columns))}
	for c := range s.Columns {
		b.opening[c] = amount{s.Columns[c].Size, costOfColumn + s.Columns[c].Charge}
		if s.Columns[c].HoldsSpecialValues() {
			b.opening[c].cost = 0
		}
	}
	for _, prior := range s.priors {
		for _, c := range prior.columns {
			b.opening[c].cost = 0
		}
	}
	for _, it := range items {
		b.count(it, 1)
	}
	return b
}

// count adds an item, or with a change of -1 takes it away.
func (b *bill) count(it *item, change int) {
	add := func(a amount) { b.size, b.cost = b.size+change*a.size, b.cost+float64(change)*a.cost }
	add(it.amount)
	for _, c := range it.columns {
		b.uses[c] += change
		if b.uses[c] == max(0, change) {
			add(b.opening[c])
		}
	}
}

// after returns the total if one item were exchanged for another.
func (b *bill) after(dropped, added *item) amount {
	before := b.amount
	b.count(dropped, -1)
	b.count(added, 1)
	total := b.amount
	b.count(added, -1)
	b.count(dropped, 1)
	b.amount = before
	return total
}

// costOfBend is paid for a step against the way that a column's other steps go.
// Most true effects go one way, and a reader expects that.
const costOfBend = 3.0

// bendCost is what an item with a weight pays for joining the others.
func bendCost(it *item, weight float64, others []*item, weights []float64) float64 {
	against := 0.0
	for i, other := range others {
		if it.side*other.side != 0 && other.column() == it.column() {
			against -= math.Copysign(1, it.side*weight*other.side*weights[i])
		}
	}
	if against > 0 {
		return costOfBend
	}
	return 0
}
