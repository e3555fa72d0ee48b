package refine

import (
	"cmp"
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

// allowed is the most weight that the list may flag. It stays one standard
// error under the rate, so that the rate holds on other rows too.
func (r *run) allowed() float64 {
	weight, rate := sumOfWeights(r.space.all, r.space.weight), r.Goal.MaxRate
	return max(rate*weight/2, rate*weight-math.Sqrt(rate*(1-rate)*weight))
}

// beliefAtRate returns the least probability of a class among the given share
// of rows that are likeliest to have it.
func (e *evidence) beliefAtRate(class int, rate float64) float64 {
	const steps = 1000
	var weightAt [steps + 1]float64
	left := 0.0
	for row, w := range e.weights {
		weightAt[int(min(1, e.beliefOf(row)[class]/w)*steps)] += float64(w)
		left += rate * float64(w)
	}
	step := steps
	for left -= weightAt[step]; left > 0 && step > 0; left -= weightAt[step] {
		step--
	}
	return float64(step) / steps
}

// meetRate looks, by bisection, for the weight of the positive class at which
// the list flags as much as is allowed, and returns the list that catches most.
func (r *run) meetRate(l list, work int) list {
	const rounds = 8
	s, allowed := r.searchers[0], r.allowed()
	best, bestValue, bestWeight := list{defaultClass: l.defaultClass}, 0.0, r.classWeights[r.positive]
	for round, leap := 0, 4.0; round < rounds; round++ {
		weight, fitting := r.classWeights[r.positive], s.trim(l, r.positive, allowed)
		t := s.tallyOf(fitting, r.positive)
		charge := falseFlagCharge*(t.flagged-t.caught) + rateCharge*math.Sqrt(1+t.caught)*float64(fitting.size())/cmp.Or(r.Goal.Detail, 1)
		if value := t.caught - charge; value > bestValue {
			best, bestValue, bestWeight = fitting, value, weight
		}
		over := s.tallyOf(l, r.positive).flagged > allowed
		if over == (leap > 1) && round > 0 {
			leap = math.Sqrt(leap)
		}
		if over == (leap > 1) {
			leap = 1 / leap
		}
		r.weighPositive(weight * leap)
		r.reprice(l)
		l = r.bestOfChains(func(s *searcher, _, price int) list {
			return s.explore(s.build(s.sweep(l, price), price, firstPatience, nil), price, work/rounds)
		})
	}
	// From here on the rate itself holds the list back, and need not a low weight.
	r.classWeights[r.positive] = max(1, bestWeight)
	r.price = r.classWeights[r.positive] * rateCharge * math.Sqrt(1+bestValue)
	return best
}

// What is charged, in rows caught, when lists that meet the rate are compared.
const (
	rateCharge      = 0.1  // for a condition, times the root of the catch
	falseFlagCharge = 0.01 // so that of two lists that catch alike, the precise one wins
)

// A catch is the weight of some rows, and of the positive ones among them.
type catch struct{ flagged, caught float64 }

// trim narrows the positive rules until they flag no more than is allowed,
// losing as little of the catch as it can.
func (s *searcher) trim(l list, positive int, allowed float64) list {
	for {
		excess := s.tallyOf(l, positive).flagged - allowed
		if excess <= 0 {
			return l
		}
		best, leastLoss := l, math.Inf(1)
		offer := func(trimmed list, lost catch) {
			// A step that falls short is judged as if it went on alike.
			if loss := (lost.caught + 1e-6) * max(1, excess/max(lost.flagged, 1e-9)); loss < leastLoss && s.caps.admit(trimmed) {
				best, leastLoss = trimmed, loss
			}
		}
		for at, r := range l.rules {
			if r.class == positive {
				s.offerTrims(l, at, excess, offer)
			}
		}
		l = best
	}
}

// offerTrims offers the list without one rule, and with each test that would
// take the excess off that rule.
func (s *searcher) offerTrims(l list, at int, excess float64, offer func(list, catch)) {
	r, rest := l.rules[at], l.without(at)
	s.decide(rest, at)
	byBin, total := make([]catch, s.bins), catch{}
	for class, rows := range s.outcome.classes() {
		rows.Keep(r.covers)
		if class == r.class {
			continue
		}
		for row := range rows.Rows() {
			flagged, caught := float64(s.weight[row]), float64(s.labelled[r.class][row])
			total = catch{total.flagged + flagged, total.caught + caught}
			for c, bin := range s.rows.Row(row) {
				cell := &byBin[s.columns[c].first+int(bin)]
				*cell = catch{cell.flagged + flagged, cell.caught + caught}
			}
		}
	}
	offer(rest, total)
	for c := range s.columns {
		column := &s.columns[c]
		cells := byBin[column.first:][:column.Bins()]
		narrowed, tests := encode.Condition{Column: c, Bins: encode.Span(0, column.Missing())}, slices.Clone(r.tests)
		if i := slices.IndexFunc(tests, func(t test) bool { return t.Column == c }); i >= 0 {
			narrowed = tests[i].Condition
			tests = slices.Delete(tests, i, i+1)
		}
		for _, order := range sheddingOrders(column, cells) {
			condition, lost := narrowed, catch{}
			for _, bin := range order {
				if lost.flagged < excess && (condition.Bins.Has(bin) || bin == column.Missing()) && (column.Ordered || cells[bin].flagged > 0 || bin == column.Missing()) {
					condition.Bins.Remove(bin)
					lost = catch{lost.flagged + cells[bin].flagged, lost.caught + cells[bin].caught}
				}
			}
			if excess <= lost.flagged && lost.flagged < total.flagged && !s.closed[c] && column.Admits(condition.Bins, r.class) {
				offer(rest.with(at, s.newRule(sortTests(append(slices.Clone(tests), s.newTest(condition))), r.class)), lost)
			}
		}
	}
}

// sheddingOrders lists the orders in which a test may give up bins: missing
// first, then a number's from either end, or a category's least precise first.
func sheddingOrders(c *column, cells []catch) [][]int {
	up := make([]int, c.Missing())
	for bin := range up {
		up[bin] = bin
	}
	missing := []int{c.Missing()}
	if !c.Ordered {
		precision := func(bin int) float64 { return cells[bin].caught / max(cells[bin].flagged, 1e-9) }
		slices.SortStableFunc(up, func(a, b int) int { return cmp.Compare(precision(a), precision(b)) })
		return [][]int{slices.Concat(missing, up)}
	}
	down := slices.Clone(up)
	slices.Reverse(down)
	return [][]int{slices.Concat(missing, up), slices.Concat(missing, down)}
}
