package refine

import (
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

const (
	refillPatience   = 4   // failures that end the filling of a ruined list
	newDefaultChance = 0.1 // that a ruin hands the default to another class
)

// build grows a list at a reduced price, then tightens it at the full one.
func (s *searcher) build(l list, price, patience int, focus rowset.Set) list {
	cheap := price * 2 / 3
	if s.caps != uncapped {
		// Under a cap the first rules must leave room for the later ones.
		cheap = price << s.random.IntN(7) / 2
	}
	return s.sweep(s.fill(l, cheap, patience, focus), price)
}

// explore is an iterated local search: it takes part of the list away, builds
// it up again, and goes on from the result unless that is clearly worse. It
// returns the best list met, once the work is spent or nothing has improved
// for long.
func (s *searcher) explore(l list, price, work int) list {
	best, bestValue := l, s.value(l, price)
	value, end := bestValue, s.work+work
	focus := rowset.New(s.rows.Len())
	for stalled := 0; stalled < 4*(2+len(best.rules)) && s.work < end && s.ctx.Err() == nil; stalled++ {
		s.findWrong(l)
		copy(focus, s.all)
		focus.Remove(s.wrong)
		trial := s.build(s.ruin(l), price, refillPatience, focus)
		trialValue := s.value(trial, price)
		if trialValue >= bestValue-price*costUnit/2 {
			l, value = trial, trialValue
		}
		if value > bestValue {
			best, bestValue, stalled = l, value, 0
		}
	}
	return best
}

// ruin removes a few rules that overlap or, now and then, hands the default
// to another class.
func (s *searcher) ruin(l list) list {
	if len(l.rules) == 0 {
		return l
	}
	at := s.random.IntN(len(l.rules))
	first := l.rules[at]
	if s.random.Float64() < newDefaultChance && first.class != s.neverDefault {
		kept := slices.DeleteFunc(slices.Clone(l.rules), func(r *rule) bool { return r.class == first.class })
		return list{kept, first.class}
	}
	l = l.without(at)
	for range min(len(l.rules), s.random.IntN(3)) {
		a, b := s.random.IntN(len(l.rules)), s.random.IntN(len(l.rules))
		if sharedColumns(first, l.rules[b]) > sharedColumns(first, l.rules[a]) {
			a = b
		}
		l = l.without(a)
	}
	return l
}

// sharedColumns counts the columns that two rules both test.
func sharedColumns(a, b *rule) (shared int) {
	for i := range a.tests {
		for j := range b.tests {
			if a.tests[i].Column == b.tests[j].Column {
				shared++
			}
		}
	}
	return shared
}

// shrink raises the price until the list fits the caps.
func (s *searcher) shrink(l list, price int, limits caps) list {
	for !limits.admit(l) {
		weakest, least := 0, 0
		for at, r := range l.rules {
			_, value := s.place(l.without(at), r, at, price)
			if l.size() > limits.conditions {
				value /= r.size
			}
			if at == 0 || value < least {
				weakest, least = at, value
			}
		}
		if l.size() > limits.conditions {
			price += max(1, min(price/2, least/costUnit))
			if tightened := s.sweep(l, price); tightened.size() < l.size() {
				l = tightened
				continue
			}
			if least > costUnit*price/4 && s.ctx.Err() == nil {
				continue
			}
		}
		l = s.sweep(l.without(weakest), price)
	}
	return l
}
