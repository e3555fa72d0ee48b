package refine

import (
	"math"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

// costUnit is the cost of one plain condition, so that costs can be integers.
// The search maximises costUnit × utility − price × cost.
const costUnit = 256

const (
	costOfRule     = costUnit / 8  // of two lists with as many conditions, the one with fewer rules wins
	costOfTurn     = costUnit / 16 // from one class to another, down the list: rules of one class read more easily
	costOfFineness = 0.25          // of a condition, for each grade of a threshold
	costOfValue    = 0.3           // of a condition, for each further value of a set
)

// A complexityCost is what the conditions on one column cost.
type complexityCost struct {
	cut     []int // by the bin just above the cut
	value   int   // of each further category in a set
	named   []int // by bin: of naming all its categories
	penalty int   // on any test
	deposit int   // the part of that which is paid towards a formula's charge
}

func newComplexityCost(c *encode.Column) complexityCost {
	// Among many categories, some will look good by chance.
	choice := max(1, math.Log2(float64(min(c.Categories, encode.MaxBins)))/4)
	t := complexityCost{cut: make([]int, len(c.Cuts)+1), value: int(costUnit * costOfValue * choice)}
	for i, cut := range c.Cuts {
		t.cut[i+1] = int(costUnit * (1 + costOfFineness*cut.Fine))
	}
	for _, levels := range c.Levels {
		t.named = append(t.named, t.value*len(levels))
	}
	return t
}

// A test is a condition with its size, as users count it, and its cost.
type test struct {
	encode.Condition
	size, cost int
}

func (s *space) newTest(c encode.Condition) test {
	t := s.columns[c.Column].plainTest(c)
	t.cost += s.columns[c.Column].penalty
	return t
}

// plainTest is a test at the cost that a scan gives it.
func (column *column) plainTest(c encode.Condition) test {
	t := test{Condition: c}
	present := c.Bins.And(encode.Span(0, column.Missing()))
	switch count := present.Len(); {
	case count == 0:
		t.size, t.cost = 1, costUnit
		return t
	case count == column.Missing():
		t.size, t.cost = 1, costUnit
	case column.Ordered:
		var room [4]int
		for _, edge := range present.Edges(room[:0]) {
			if 0 < edge && edge < column.Missing() {
				t.size, t.cost = t.size+1, t.cost+column.cut[edge]
			}
		}
	default:
		negated := present.Has(column.Other())
		t.size, t.cost = 1, costUnit-column.value
		if negated {
			t.cost += negationCost
		}
		for bin, cost := range column.named {
			if present.Has(bin) != negated {
				t.cost += cost
			}
		}
	}
	if c.Bins.Has(column.Missing()) {
		t.size, t.cost = t.size+1, t.cost+costUnit
	}
	return t
}

// negationCost only breaks ties: `==` reads better than `!=`.
const negationCost = 1
