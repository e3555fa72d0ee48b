package refine

import (
	"math/bits"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// terms are the conditions under which one rule is improved.
type terms struct {
	class      int
	price      int
	room       int // the most conditions that the rule may have
	anchor     int // a row that the rule must keep, or noAnchor
	lossWeight int // losses count this many times, which favours precise rules
}

// improve changes the tests, the best change first, until none pays, and
// returns them with their value. The searcher's outcome says which rows reach
// the rule, and what each would get without it.
func (s *searcher) improve(tests []test, t terms) ([]test, int) {
	for {
		key := s.findNear(tests, t)
		m, known := s.moves[key]
		if !known {
			m = s.bestMove(tests, t)
			s.moves[key] = m
		}
		if m.tests == nil {
			return tests, m.value
		}
		tests = m.tests
	}
}

// findNear finds the rows that pass every test, and those that fail just one.
// No other row can matter to a single change, so it returns a hash of these,
// with all else that the best move depends on.
func (s *searcher) findNear(tests []test, t terms) (key uint64) {
	mix := func(x uint64) {
		high, low := bits.Mul64(key^x, 0x9e3779b97f4a7c15)
		key = high ^ low + 1
	}
	for _, x := range [...]int{t.class, t.price, min(t.room, 64), t.anchor, t.lossWeight} {
		mix(uint64(x))
	}
	inside, near := s.inside, s.near[:len(s.inside)]
	copy(inside, s.all)
	clear(near)
	for len(s.passes) < len(tests) {
		s.passes = append(s.passes, rowset.New(s.rows.Len()))
	}
	for i := range tests {
		mix(uint64(tests[i].Column))
		for _, word := range tests[i].Bins {
			mix(word)
		}
		s.index.Passing(&tests[i].Condition, s.passes[i])
		for w, pass := range s.passes[i][:len(inside)] {
			near[w], inside[w] = near[w]&pass|inside[w]&^pass, inside[w]&pass
		}
	}
	for class, rows := range s.outcome.classes() {
		if class == t.class {
			continue
		}
		var sum uint64
		for w, word := range rows[:len(inside)] {
			high, low := bits.Mul64(word&(inside[w]|near[w]), uint64(2*w+1)*0xbf58476d1ce4e5b9)
			sum += high ^ low
		}
		mix(sum)
	}
	s.work += len(inside) * (3*len(tests) + len(s.utility))
	return key
}
