package points

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
	"github.com/neurorule/nrhost/ruleset"
)

// What an item costs, in plain conditions.
const (
	costOfFineness = 0.2  // for each grade of a threshold
	costOfChoice   = 0.3  // for each nat that it takes to say which categories a set holds
	costOfSpecial  = 0.5  // for a special value's own points, which a reviewer expects
	costOfPrior    = 0.15 // for each condition of an expert's item
)

// leastRows is the weight that a test must leave on either side.
const leastRows = 5.0

// An item is a term of the model: 1 for the rows that pass its tests.
type item struct {
	conditions []encode.Condition // nil for a given item
	parts      []*item            // the two tests of a pair
	given      *ruleset.Item      // tests that are stated on the values, not on bins

	amount
	columns []int   // that it tests
	side    float64 // of a step: 1 if it passes the values above its cut, and -1 if those below
	sign    float64 // that its weight must have, or 0 for either

	from, to int        // its run of a pool's bins; empty unless it is one run
	rows     rowset.Set // nil until rowsOf is asked
}

// column is that of an item with one condition.
func (it *item) column() int { return it.columns[0] }

func (it *item) same(other *item) bool { return slices.Equal(it.conditions, other.conditions) }

func (s *search) rowsOf(it *item) rowset.Set {
	if it.rows == nil {
		it.rows = slices.Clone(s.all)
		passing := rowset.New(s.Rows.Len())
		for i := range it.conditions {
			s.index.Passing(&it.conditions[i], passing)
			it.rows.Keep(passing)
		}
	}
	return it.rows
}

// sumOverBoth adds up the values of the rows that are in both sets.
func sumOverBoth(a, b rowset.Set, values []float64) (sum float64) {
	for i, word := range b[:len(a)] {
		for word &= a[i]; word != 0; word &= word - 1 {
			sum += values[64*i+bits.TrailingZeros64(word)]
		}
	}
	return sum
}

// stepItems returns a test for each cut of each number, for each special value, and for each
// column that has missing values. Where the rows cannot say what a missing value
// should get, tests point away from the median, so that it gets the same.
func (s *search) stepItems() (items []*item) {
	for c := range s.Columns {
		column, sizes := &s.Columns[c], s.binsOf(s.sizes, c)
		if s.Trends[column.Feature] == Untested {
			continue
		}
		missing, below := sizes[column.Missing()], 0.0
		hasMissing := missing >= leastRows && !column.MasksSpecialValues() // a special value without an item needs 0 to be usual too
		if s.divides(missing) && hasMissing {
			items = append(items, s.run(c, column.Missing(), column.Bins()))
		}
		for bin := range column.Special {
			if column.HoldsSpecialValues() && s.divides(sizes[bin]) {
				it := s.run(c, bin, bin+1)
				it.cost = costOfSpecial
				items = append(items, it)
			}
		}
		for cut := range column.Cuts {
			below += sizes[cut]
			above := s.total - missing - below
			if s.divides(below) && (below < above || hasMissing) {
				items = append(items, s.step(c, cut, true))
			}
			if s.divides(above) && (below >= above || hasMissing) {
				items = append(items, s.step(c, cut, false))
			}
		}
	}
	return items
}

// divides reports whether a test that passes so many rows leaves enough on each side.
func (s *search) divides(passing float64) bool { return min(passing, s.total-passing) >= leastRows }

// run returns the test for a column's bins from one up to another.
func (s *search) run(column, from, to int) *item {
	condition := encode.Condition{Column: column, Bins: encode.Span(from, to)}
	return &item{
		conditions: []encode.Condition{condition},
		amount:     amount{s.countTests(condition), 1}, columns: []int{column}, from: s.offsets[column] + from, to: s.offsets[column] + to,
	}
}

// countTests is 2 for a condition that must exclude special values, and otherwise 1.
func (s *search) countTests(c encode.Condition) int {
	if column := &s.Columns[c.Column]; column.MasksSpecialValues() {
		return len(column.ListTests(c.Bins))
	}
	return 1
}

// step returns the test for the values below one of a column's cuts, or above it.
func (s *search) step(c, cut int, below bool) *item {
	column := &s.Columns[c]
	from, to, side := cut+1, column.Missing(), 1.0
	if below {
		from, to, side = 0, cut+1, -1
	}
	it := s.run(c, from, to)
	it.cost += costOfFineness * column.Cuts[cut].Fine
	it.side, it.sign = side, side*float64(s.Trends[column.Feature])
	return it
}

func (s *search) tests(it *item) (tests []ruleset.Test) {
	if it.given != nil {
		return it.given.When
	}
	for _, c := range it.conditions {
		tests = append(tests, s.Columns[c.Column].ListTests(c.Bins)...)
	}
	return tests
}

func (s *search) write(it *item, points int) ruleset.Item {
	written := ruleset.Item{When: s.tests(it), Add: points}
	if it.given != nil {
		written.ID, written.Reason = it.given.ID, it.given.Reason
	}
	return written
}

// compareItems puts the items on one column first, by column and then from low values to high.
func compareItems(a, b ruleset.Item) int {
	place := func(t ruleset.Test) float64 {
		switch {
		case t.Kind == ruleset.Within && t.Low.Limits():
			return t.Low.Value
		case t.Kind == ruleset.Within:
			return t.High.Value
		case len(t.Numbers) > 0:
			return t.Numbers[0]
		case t.OrMissing:
			return math.Inf(1)
		}
		return 0
	}
	countColumns := func(tests []ruleset.Test) int {
		return len(slices.CompactFunc(slices.Clone(tests), func(p, q ruleset.Test) bool { return p.Feature == q.Feature }))
	}
	return cmp.Or(cmp.Compare(countColumns(a.When), countColumns(b.When)), slices.CompareFunc(a.When, b.When, func(a, b ruleset.Test) int {
		return cmp.Or(cmp.Compare(a.Feature, b.Feature), cmp.Compare(place(a), place(b)))
	}))
}

// halves returns for each column the step, or the one category, that parts the
// rows most evenly.
func (s *search) halves() (halves []*item) {
	for c := range s.Columns {
		column, sizes := &s.Columns[c], s.binsOf(s.sizes, c)
		var best *item
		below, smaller := 0.0, leastRows
		for bin, size := range sizes[:column.Missing()-1] {
			below += size
			switch {
			case s.Trends[column.Feature] == Untested:
			case column.Ordered && min(below, s.total-below) > smaller:
				best, smaller = s.step(c, bin, true), min(below, s.total-below)
			case !column.Ordered && min(size, s.total-size) > smaller:
				best, smaller = s.run(c, bin, bin+1), min(size, s.total-size)
			}
		}
		if best != nil {
			halves = append(halves, best)
		}
	}
	return halves
}
