package refine

import (
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// How a new rule is grown.
const (
	drawsPerPick       = 3   // of wrong rows; the worst is taken
	cautiousChance     = 0.3 // that losses first count cautiousLossWeight times
	cautiousLossWeight = 3
	unaidedChance      = 0.2 // that it starts from no test, not from the network's
)

// fill adds rules at rows that the list gets wrong, until so many tries in a
// row have found none that pays. It looks first among the rows in focus, if any.
func (s *searcher) fill(l list, price, patience int, focus rowset.Set) list {
	for _, prior := range s.priors {
		if !slices.Contains(l.rules, prior) && s.allows(prior) {
			if at, value := s.place(l, prior, len(l.rules), price); value > 0 && s.caps.admit(l.with(at, prior)) {
				l = l.with(at, prior)
			}
		}
	}
	s.findWrong(l)
	for failures := 0; failures < patience && s.ctx.Err() == nil; failures++ {
		if len(l.rules) >= s.caps.rules || l.size() >= s.caps.conditions {
			break
		}
		if failures > patience/2 {
			focus = nil
		}
		r, near := s.grow(l, price, focus)
		if r == nil {
			continue
		}
		if at, value := s.place(l, r, near, price); value > 0 && s.caps.admit(l.with(at, r)) && !slices.Contains(l.rules, r) {
			l, failures = l.with(at, r), -1
			s.findWrong(l)
		}
	}
	return l
}

func (s *searcher) findWrong(l list) {
	s.decide(l, 0)
	copy(s.wrong, s.all)
	for class, rows := range s.outcome.classes() {
		rows.Keep(s.bestClass[class])
		s.wrong.Remove(rows)
	}
}

// grow makes a rule for some row that the list gets wrong, to stand just above
// the rule that takes the row now. It returns nil if the rule does not pay.
func (s *searcher) grow(l list, price int, focus rowset.Set) (r *rule, at int) {
	row, class, at := s.pickWrong(l, focus)
	if row < 0 {
		return nil, 0
	}
	t := terms{class: class, price: price, room: s.caps.conditions - l.size(), anchor: row, lossWeight: 1}
	tests := s.candidate(row, class, t.room)
	s.decide(l, at)
	if s.random.Float64() < cautiousChance {
		t.lossWeight = cautiousLossWeight
	}
	tests, _ = s.improve(tests, t)
	t.anchor, t.lossWeight = noAnchor, 1
	tests, value := s.improve(tests, t)
	if value <= 0 || len(tests) == 0 {
		return nil, 0
	}
	return s.newRule(tests, class), at
}

// pickWrong draws a few wrong rows and returns the one that loses most, its
// best class, and the position of the rule that takes it. The row is -1 if
// none is wrong.
func (s *searcher) pickWrong(l list, focus rowset.Set) (row, class, at int) {
	among := s.wrong
	if focus != nil {
		copy(s.inside, focus)
		s.inside.Keep(s.wrong)
		if s.inside.Len() > 0 {
			among = s.inside
		}
	}
	row, worst := -1, int32(0)
	for range drawsPerPick {
		drawn := among.Pick(s.random)
		if drawn < 0 {
			break
		}
		taker, given := slices.IndexFunc(l.rules, func(r *rule) bool { return r.covers.Has(drawn) }), l.defaultClass
		if taker < 0 {
			taker = len(l.rules)
		} else {
			given = l.rules[taker].class
		}
		bestClass := slices.IndexFunc(s.bestClass, func(rows rowset.Set) bool { return rows.Has(drawn) })
		if loss := s.utility[bestClass][drawn] - s.utility[given][drawn]; loss > worst {
			row, class, at, worst = drawn, bestClass, taker, loss
		}
	}
	return row, class, at
}

// candidate returns the two to six tests that matter most to the network
// around a row. Now and then it returns none, to start from the data alone.
func (s *searcher) candidate(row, class, room int) []test {
	if s.teacher == nil || s.random.Float64() < unaidedChance {
		return nil
	}
	conditions, known := s.candidates[[2]int{row, class}]
	if !known {
		conditions = s.teacher.Candidate(s.rows.Row(row), class)
		s.candidates[[2]int{row, class}] = conditions
		s.work += 10_000
	}
	var kept []encode.Condition
	for _, c := range conditions[:min(len(conditions), 2+s.random.IntN(5))] {
		if s.closed[c.Column] || !s.columns[c.Column].Admits(c.Bins, class) {
			continue
		}
		room -= s.newTest(c).size
		if room >= 0 {
			kept = append(kept, c)
		}
	}
	return s.newTests(kept)
}
