package refine

import (
	"cmp"
	"math"
)

// caps limit a list's rules, and the conditions in them.
type caps struct{ rules, conditions int }

var uncapped = caps{math.MaxInt32, math.MaxInt32}

func (c caps) admit(l list) bool { return len(l.rules) <= c.rules && l.size() <= c.conditions }

// meetCaps cuts the list down to the goal's caps, then searches among the lists
// that keep to them. A formula's columns count towards the cap, so it also
// tries the list with ever fewer formulas. The searchers stay under the caps.
func (r *run) meetCaps(l list, work int) list {
	s := r.searchers[0]
	var best list
	var bestFormulas []int
	for bestValue := math.MinInt; ; {
		formulas := r.space.formulasOf(l)
		limits := r.limitTo(formulas)
		if limits.admit(l) && bestValue == math.MinInt {
			return l
		}
		if limits.conditions > 0 {
			trial := r.bestOfChains(func(s *searcher, _, price int) list {
				s.caps = uncapped
				start := s.shrink(l, price, limits)
				s.caps = limits
				return s.explore(s.sweep(start, price), price, work)
			})
			if value := s.value(trial, r.intPrice()); value > bestValue {
				best, bestFormulas, bestValue = trial, formulas, value
			}
		}
		if len(formulas) == 0 {
			r.limitTo(bestFormulas)
			return best
		}
		s.caps = uncapped
		l = s.withoutFormula(l, formulas[0], r.intPrice())
	}
}

// limitTo allows the searchers only the given formulas, and the conditions that
// those leave under the goal's cap.
func (r *run) limitTo(formulas []int) caps {
	limits := caps{cmp.Or(r.Goal.MaxRules, uncapped.rules), cmp.Or(r.Goal.MaxConditions, uncapped.conditions)}
	for _, c := range formulas {
		if r.Goal.MaxConditions > 0 {
			limits.conditions -= r.Columns[c].Size
		}
	}
	for _, s := range r.searchers {
		s.caps = limits
		s.allowOnly(formulas)
	}
	return limits
}
