package points

import (
	"context"
	"math"
	"slices"
)

// mostItems bounds the search, whatever the detail that is asked for.
const mostItems = 300

// A selection chooses among a pool's items by local search.
type selection struct {
	*pool
	sweep
	ridges []float64 // by item
	prices []float64 // by item, without its columns'; infinite for a term
	bill   *bill
}

// A move drops a term, adds an item, or does both.
type move struct {
	drop int // a term; 0, which is the intercept, for none
	add  int // an item; likewise
	gain float64
}

func newSelection(p *pool) *selection {
	sel := &selection{pool: p, bill: p.billFor(nil), ridges: make([]float64, len(p.items)), prices: make([]float64, len(p.items))}
	for at, it := range p.items[1:] {
		sel.ridges[at+1], sel.prices[at+1] = ridge(0), p.price*it.cost
	}
	for i, it := range p.around.items {
		sel.ridges[slices.Index(p.items, it)] = ridge(p.around.weights[i])
	}
	sel.variances, sel.covariances = p.sums(p.all, p.around.curvature), p.sums(p.all, p.responses)
	for at, stiffness := range sel.ridges {
		sel.variances[at] += stiffness
	}
	sel.enter(0)
	for _, at := range p.start {
		sel.enter(at)
	}
	return sel
}

func (s *selection) enter(at int) {
	products := s.sums(s.rowsOf(s.items[at]), s.around.curvature)
	products[at] += s.ridges[at]
	s.add(at, products)
	s.prices[at] = math.Inf(1)
	s.bill.count(s.items[at], 1)
}

func (s *selection) leave(index int) {
	at := s.terms[index].at
	s.drop(index)
	s.prices[at] = s.price * s.items[at].cost
	s.bill.count(s.items[at], -1)
}

// apply makes a move, and reports whether it was one.
func (s *selection) apply(m move) bool {
	if m.drop > 0 {
		s.leave(m.drop)
	}
	if m.add > 0 {
		s.enter(m.add)
	}
	return m.drop > 0 || m.add > 0
}

// improve adds items while they pay, then drops or exchanges each in turn, and
// repeats that until nothing changes.
func (s *selection) improve(ctx context.Context) *model {
	const mostPasses = 8
	s.repair()
	for pass, changed := 0, true; changed && pass < mostPasses; pass++ {
		for added := true; added && len(s.terms) <= mostItems; {
			added = s.apply(s.bestMove(0))
		}
		changed = false
		for index := len(s.terms) - 1; index > 0 && ctx.Err() == nil; index-- {
			changed = s.apply(s.bestMove(index)) || changed
		}
	}
	return s.modelWithout(0)
}

// modelWithout returns the terms as a model, but for one of them.
func (s *selection) modelWithout(drop int) *model {
	m := &model{intercept: s.terms[0].weight, items: make([]*item, 0, len(s.terms)), weights: make([]float64, 0, len(s.terms))}
	for i, t := range s.terms {
		if i != 0 && i != drop {
			m.items, m.weights = append(m.items, s.items[t.at]), append(m.weights, t.weight)
		}
	}
	return m
}

// repair drops the terms whose weights have a forbidden sign, and then the
// weakest until the rest fit the cap.
func (s *selection) repair() {
	for {
		index := slices.IndexFunc(s.terms, func(t term) bool { return t.weight*s.items[t.at].sign < 0 })
		if index < 0 && s.bill.size <= s.room {
			return
		}
		if index < 0 {
			index = 1
			for other := 2; other < len(s.terms); other++ {
				if s.worth(other) < s.worth(index) {
					index = other
				}
			}
		}
		s.leave(index)
	}
}

// bestMove returns the move that gains most among those that drop the given
// term, or the zero move if none gains.
func (s *selection) bestMove(drop int) move {
	const leastGain = 0.02 // of the price
	best := move{gain: leastGain * s.price}
	dropped := &s.terms[drop]
	others := s.modelWithout(drop)
	var lost, spread, shift float64
	if drop > 0 {
		lost = s.worth(drop) - s.price*bendCost(s.items[dropped.at], dropped.weight, others.items, others.weights)
		spread = 1 / dropped.inverse[drop]
		shift = dropped.weight * spread
	}
	consider := func(add int, weight, fall float64) {
		total := s.bill.after(s.items[dropped.at], s.items[add])
		m := move{drop, add, fall - lost - s.price*(total.cost-s.bill.cost+bendCost(s.items[add], weight, others.items, others.weights))}
		if m.gain > best.gain && total.size <= s.room && s.keepsSigns(m, weight) && !s.repeats(m) {
			best = m
		}
	}
	consider(0, 0, 0)
	freed := s.price*(s.bill.cost-s.bill.after(s.items[dropped.at], s.items[0]).cost) - lost
	for at, load := range dropped.loads {
		covariance, variance := s.covariances[at]+load*shift, s.variances[at]+load*load*spread
		if covariance*covariance > 2*variance*(best.gain-freed+s.prices[at]) && variance > 1e-6 {
			consider(at, covariance/variance, covariance*covariance/variance/2)
		}
	}
	return best
}

// repeats reports whether a move adds an item that parts the rows just as a
// term does. Only the ridge would gain by that, from sharing out the weight.
func (s *selection) repeats(m move) bool {
	if m.add == 0 || s.variances[m.add] > 2*ridge(0) {
		return false
	}
	rows := s.rowsOf(s.items[m.add])
	others := slices.Clone(s.all)
	others.Remove(rows)
	return slices.ContainsFunc(s.modelWithout(m.drop).items, func(it *item) bool { return slices.Equal(it.rows, rows) || slices.Equal(it.rows, others) })
}

// keepsSigns reports whether a move that gives its item this weight leaves
// every weight its proper sign.
func (s *selection) keepsSigns(m move, weight float64) bool {
	dropped := &s.terms[m.drop]
	if s.items[m.add].sign*weight < 0 {
		return false
	}
	var released float64
	if m.drop > 0 {
		released = (dropped.weight - weight*dropped.loads[m.add]) / dropped.inverse[m.drop]
	}
	for i := range s.terms {
		t := &s.terms[i]
		if sign := s.items[t.at].sign; sign != 0 && i != m.drop && sign*(t.weight-weight*t.loads[m.add]-released*t.inverse[m.drop]) < 0 {
			return false
		}
	}
	return true
}
