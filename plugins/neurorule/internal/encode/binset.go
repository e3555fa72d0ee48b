package encode

import (
	"math"
	"math/bits"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
	"github.com/neurorule/nrhost/ruleset"
)

// A BinSet holds the bins of one column that pass a test.
type BinSet [MaxBins / 64]uint64

// Span returns the bins from low up to, but without, high.
func Span(low, high int) (s BinSet) {
	for word := range s {
		below := func(bin int) uint64 { return 1<<max(0, min(64, bin-64*word)) - 1 }
		s[word] = below(high) &^ below(low)
	}
	return s
}

// Has reports whether a bin is in the set.
func (s *BinSet) Has(bin int) bool { return s[bin/64]>>(bin%64)&1 != 0 }

// Add puts a bin in the set.
func (s *BinSet) Add(bin int) { s[bin/64] |= 1 << (bin % 64) }

// Remove takes a bin out of the set.
func (s *BinSet) Remove(bin int) { s[bin/64] &^= 1 << (bin % 64) }

// And returns the bins that are in both sets.
func (s BinSet) And(other BinSet) BinSet {
	for word := range s {
		s[word] &= other[word]
	}
	return s
}

// Or returns the bins that are in either set.
func (s BinSet) Or(other BinSet) BinSet {
	for word := range s {
		s[word] |= other[word]
	}
	return s
}

// Without returns the bins that are not in other.
func (s BinSet) Without(other BinSet) BinSet {
	for word := range s {
		s[word] &^= other[word]
	}
	return s
}

// Len is the number of bins in the set.
func (s BinSet) Len() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// All yields the bins in order.
func (s BinSet) All(yield func(int) bool) { rowset.Set(s[:]).Rows()(yield) }

// Edges appends to found each bin at which a run of the set's bins starts,
// and each bin just after one ends.
func (s BinSet) Edges(found []int) []int {
	var carry uint64
	for i, word := range s {
		for edges := word ^ (word<<1 | carry); edges != 0; edges &= edges - 1 {
			found = append(found, 64*i+bits.TrailingZeros64(edges))
		}
		carry = word >> 63
	}
	if carry != 0 {
		found = append(found, MaxBins)
	}
	return found
}

// A Condition is a test in terms of bins.
type Condition struct {
	Column int
	Bins   BinSet
}

// Test writes a set of the column's bins as a test of the rule model. Apart
// from the missing bin, an ordered column's bins must be one run.
func (c *Column) Test(bins BinSet) ruleset.Test {
	t := ruleset.Test{Feature: c.Feature, Kind: ruleset.In, OrMissing: bins.Has(c.Missing())}
	present := bins.And(Span(0, c.Missing()))
	switch {
	case present == BinSet{}:
	case present == Span(0, c.Missing()):
		t.Kind = ruleset.NotIn
	case c.Ordered:
		edges := present.Edges(nil)
		t.Kind, t.Low, t.High = ruleset.Within, ruleset.Bound{Value: math.Inf(-1)}, ruleset.Bound{Value: math.Inf(1)}
		if low := edges[0]; low > 0 {
			t.Low = ruleset.Bound{Value: c.Cuts[low-1].Value, Open: c.Cuts[low-1].Strict}
		}
		if high := edges[1]; high < c.Missing() {
			t.High = ruleset.Bound{Value: c.Cuts[high-1].Value, Open: !c.Cuts[high-1].Strict}
		}
	default:
		// A boolean has no other values, so it can always name those that pass.
		nameable := c.Boolean && len(c.Levels) == 2 && present.Len() > 1
		negated := bins.Has(c.Other()) && !nameable
		if negated {
			t.Kind = ruleset.NotIn
		}
		for bin, levels := range c.Levels {
			switch {
			case bins.Has(bin) == negated:
			case c.Special != nil:
				t.Numbers = append(t.Numbers, c.Special[bin])
			default:
				t.Texts = append(t.Texts, levels...)
			}
		}
		if c.Capped {
			slices.Sort(t.Texts)
		}
	}
	return t
}

// Passing returns the bins that pass a test of the column's feature, judging
// each by its least value.
func (c *Column) Passing(t ruleset.Test) (bins BinSet) {
	for bin := range c.Bins() {
		value := ruleset.Value{Present: bin != c.Missing(), Number: math.Inf(-1)}
		switch {
		case !value.Present:
		case c.Ordered && bin > 0:
			value.Number = c.Cuts[bin-1].Least()
		case bin < len(c.Levels):
			value.Text = c.Levels[bin][0]
		}
		if t.Passes(value) {
			bins.Add(bin)
		}
	}
	return bins
}

// Conditions turns an expert's tests into one condition for each column.
func Conditions(columns []Column, tests []ruleset.Test) (conditions []Condition) {
	for i := range columns {
		bins, tested := Span(0, columns[i].Bins()), false
		for _, t := range tests {
			if t.Feature == columns[i].Feature {
				bins, tested = bins.And(columns[i].Passing(t)), true
			}
		}
		if tested {
			conditions = append(conditions, Condition{i, bins})
		}
	}
	return conditions
}
