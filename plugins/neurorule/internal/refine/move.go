package refine

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

// A test that keeps many rows out is first judged on a sample of them. The
// sample only rules changes out; a change that is made is judged on all its rows.
const (
	sampledRows = 64
	clearLoss   = 2 // typical rows of the sample
)

// A move is the best single change to a rule's tests.
type move struct {
	value int    // of the tests before the change
	tests []test // after it; nil if no change pays
}

// A choice keeps the best change seen so far to a rule's tests.
type choice struct {
	*searcher
	terms
	tests      []test
	size, cost int

	value   int
	dropped int // the test that the change removes, or -1
	added   *encode.Condition
}

// An exclusion is the rows that fail one test and no other.
type exclusion struct {
	gains   []rowGain
	sampled bool // the gains are a sample's, scaled up, with losses cut by a quarter to err on the hopeful side
}

func (s *searcher) bestMove(tests []test, t terms) move {
	c := choice{searcher: s, terms: t, tests: tests}
	c.size, c.cost = totals(tests)
	s.findChunks(t.class)
	clear(s.inner)
	s.tally(s.inner, s.listGains(s.gains, within(s.inside), 1, t))
	now := costUnit*sumOf(s.columns[0].cellsOf(s.inner)) - t.price*c.cost
	c.value = now

	for column := range c.untested {
		c.try(s.inner, column, -1)
	}
	s.exclusions = s.exclusions[:0]
	free := s.excluded
	for i := range tests {
		e := c.exclusionOf(i, free)
		s.exclusions, free = append(s.exclusions, e), free[len(e.gains):]
		c.tryMoving(i)
	}
	// Swapping a test for one on another column takes far longer to judge, so
	// it comes last, and not for a rule that is still growing round its row.
	for i := 0; i < len(tests) && c.value == now && t.anchor == noAnchor; i++ {
		c.trySwapping(i)
	}
	if c.value == now {
		return move{value: now}
	}
	changed := append(make([]test, 0, len(tests)+1), tests...)
	if c.dropped >= 0 {
		changed = slices.Delete(changed, c.dropped, c.dropped+1)
	}
	if c.added != nil {
		changed = sortTests(append(changed, s.newTest(*c.added)))
	}
	return move{value: now, tests: changed}
}

func (c *choice) exclusionOf(test int, room []rowGain) exclusion {
	failing := outside(c.passes[test])
	const fewestChunks = 4
	stride := min(c.countRows(failing)/sampledRows, len(c.chunks)/fewestChunks)
	if stride < 3 {
		return exclusion{gains: c.listGains(room, failing, 1, c.terms)}
	}
	sample := c.listGains(room, failing, stride, c.terms)
	for i, g := range sample {
		sample[i].gain = int32(stride) * max(g.gain, g.gain/4*3)
	}
	return exclusion{sample, true}
}

// tryMoving tries another test on the same column in place of one, and none.
func (c *choice) tryMoving(test int) {
	own, e := &c.tests[test], c.exclusions[test]
	column := &c.columns[own.Column]
	cells, gains := column.cellsOf(c.outer), e.gains
	var hopeless encode.BinSet
	if e.sampled {
		clear(cells)
		c.tallyColumn(c.outer, own.Column, e.gains)
		hopeless = column.hopelessBins(own.Bins, cells, clearLoss*typicalGain(e.gains))
		others := encode.Condition{Column: own.Column, Bins: encode.Span(0, len(cells)).Without(hopeless).Without(own.Bins)}
		c.index.Passing(&others, c.scratch)
		gains = c.listGains(c.gains, within(c.scratch), 1, c.terms)
	}
	copy(cells, column.cellsOf(c.inner))
	c.tallyColumn(c.outer, own.Column, gains)
	for bin := range hopeless.All {
		cells[bin] = -math.MaxInt32
	}
	if value := costUnit*sumOf(cells) - c.price*(c.cost-own.cost); value > c.value && len(c.tests) > 1 {
		c.value, c.dropped, c.added = value, test, nil
	}
	c.try(c.outer, own.Column, test)
}

func typicalGain(gains []rowGain) (size int) {
	for _, g := range gains {
		size += int(max(g.gain, -g.gain))
	}
	return size / max(1, len(gains))
}

// hopelessBins returns the bins that a test could take in only at more than
// the given loss. An interval can reach a bin only through those on the way.
func (c *column) hopelessBins(passing encode.BinSet, gains []int32, loss int) (hopeless encode.BinSet) {
	first, missing := 0, c.Missing()
	var room [4]int
	if edges := passing.And(encode.Span(0, missing)).Edges(room[:0]); c.Ordered && len(edges) > 0 {
		reach := func(from, end, step int) (last int) {
			sum, last := 0, from-step
			for bin := from; bin != end; bin += step {
				if sum >= -loss {
					last = bin
				}
				sum += int(gains[bin])
			}
			return last
		}
		hopeless = encode.Span(0, missing).Without(encode.Span(reach(edges[0]-1, -1, -1), reach(edges[1], missing, 1)+1))
		first = missing
	}
	for bin := first; bin <= missing; bin++ {
		if int(gains[bin]) < -loss {
			hopeless.Add(bin)
		}
	}
	return hopeless
}

// trySwapping tries a test on another column in place of one: on each or,
// after a sample, on the most promising.
func (c *choice) trySwapping(test int) {
	e := c.exclusions[test]
	copy(c.outer, c.inner)
	c.tally(c.outer, e.gains)
	best, most := -1, c.value
	for column := range c.untested {
		if !e.sampled {
			c.try(c.outer, column, test)
		} else if hope := c.hope(c.outer, column, test); hope > most {
			best, most = column, hope
		}
	}
	if best >= 0 {
		copy(c.columns[best].cellsOf(c.outer), c.columns[best].cellsOf(c.inner))
		c.tallyColumn(c.outer, best, c.listGains(c.gains, outside(c.passes[test]), 1, c.terms))
		c.try(c.outer, best, test)
	}
}

// untested yields the columns that may get a new test.
func (c *choice) untested(yield func(int) bool) {
	tested := c.tests
	for column := range c.columns {
		if len(tested) > 0 && tested[0].Column == column {
			tested = tested[1:]
		} else if !c.closed[column] && !yield(column) {
			return
		}
	}
}

// without returns the rule's size and cost without a test, if any, and with a column's penalty.
func (c *choice) without(dropped, column int) (size, cost int) {
	size, cost = c.size, c.cost+c.columns[column].penalty
	if dropped >= 0 {
		size, cost = size-c.tests[dropped].size, cost-c.tests[dropped].cost
	}
	return size, cost
}

// hope bounds the rule's value with a test on a column in place of the dropped one.
func (c *choice) hope(h histogram, column, dropped int) int {
	_, cost := c.without(dropped, column)
	return costUnit*c.columns[column].mostGain(h) - c.price*(cost+costUnit)
}

// try scans a column of a histogram for a test to stand in place of the dropped one.
func (c *choice) try(h histogram, index, dropped int) {
	if c.hope(h, index, dropped) <= c.value {
		return
	}
	column := &c.columns[index]
	size, cost := c.without(dropped, index)
	c.work += 4 * column.Bins()
	sc := scan{column: column, gains: column.cellsOf(h), class: c.class, price: c.price, room: c.room - size, anchor: noAnchor}
	if c.anchor != noAnchor {
		sc.anchor = int(c.rows.Row(c.anchor)[index])
	}
	if sc.run(c.value + c.price*cost) {
		c.found = encode.Condition{Column: index, Bins: sc.bins}
		c.value, c.dropped, c.added = sc.value-c.price*cost, dropped, &c.found
	}
}
