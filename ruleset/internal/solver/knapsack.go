package solver

import (
	"cmp"
	"slices"
)

// A partialChange is offers for some axes that move a sum by gain.
type partialChange struct {
	gain   int
	cost   Cost
	axis   int
	offer  *Offer
	parent *partialChange
}

// relaxSum returns the cheapest offers of r whose gains, as [Solver.bounds] overestimates them, take
// a sum as far towards one end as r asks. That is a multiple-choice knapsack, and its cost is a lower
// bound for r. Where each item tests one input, it is exact. The Offers are nil unless it beats limit.
func (s *Solver) relaxSum(m *Menu, r Region, u *sum, end int, limit Cost) Choice {
	b, required, start := s.bounds(r, u), u.wanted(r), s.byCells(m, r)
	surplus := [2]float64{lowEnd: required.High - float64(b.ends[lowEnd]), highEnd: float64(b.ends[highEnd]) - required.Low}[end]
	inputs := slices.DeleteFunc(b.open, func(o openAxis) bool { return o.Derived() }) // a formula gets its best cell for nothing
	getGain := func(o openAxis, offer *Offer) int {
		gains := s.gain(end, o.Axis)
		return gains[offer.Cell] - gains[start.Offers[o.Index].Cell]
	}
	remaining := 0 // the most that the axes still to come can gain
	for _, o := range inputs {
		remaining += o.best[end] - s.gain(end, o.Axis)[start.Offers[o.Index].Cell]
	}
	needed := int(max(0, float64(remaining)-surplus))

	frontier := []*partialChange{{cost: start.Cost}} // by falling gain and falling cost
	for _, o := range inputs {
		current := start.Offers[o.Index]
		remaining -= o.best[end] - s.gain(end, o.Axis)[current.Cell]
		previous, bestGain := frontier, 0
		for i := range m.Offers[o.Index] { // cheapest first
			offer := &m.Offers[o.Index][i]
			if !o.Of(r).Has(offer.Cell) || getGain(o, offer) <= bestGain {
				continue
			}
			bestGain = getGain(o, offer)
			extra := offer.Cost.Plus(Cost{-current.Cost.Columns, -current.Cost.Distance})
			frontier = mergeFrontiers(frontier, previous, needed-remaining, limit, func(p *partialChange) partialChange {
				return partialChange{min(needed, p.gain+bestGain), p.cost.Plus(extra), o.Index, offer, p}
			})
			if !s.Spend(10 * (len(frontier) + len(previous))) {
				return Choice{}
			}
		}
	}
	if len(frontier) == 0 || frontier[0].gain < needed || frontier[0].cost.Compare(limit) >= 0 {
		return Choice{}
	}
	start.Cost = frontier[0].cost
	for p := frontier[0]; p.parent != nil; p = p.parent {
		start.Offers[p.axis] = *p.offer
	}
	return start
}

// mergeFrontiers returns the Pareto frontier of kept and the extensions of bases, without
// what gains less than minGain or does not beat limit. Both lists are by falling gain.
func mergeFrontiers(kept, bases []*partialChange, minGain int, limit Cost, extend func(*partialChange) partialChange) (merged []*partialChange) {
	for len(kept)+len(bases) > 0 {
		var next *partialChange
		var extended partialChange
		if len(bases) > 0 {
			extended = extend(bases[0])
		}
		if len(bases) == 0 || len(kept) > 0 && cmp.Or(extended.gain-kept[0].gain, kept[0].cost.Compare(extended.cost)) <= 0 {
			next, kept = kept[0], kept[1:]
		} else if bases = bases[1:]; extended.cost.Compare(limit) < 0 {
			next = new(extended)
		}
		if next == nil || next.gain < minGain || next.cost.Compare(limit) >= 0 {
			continue
		}
		if last := len(merged) - 1; last >= 0 && merged[last].gain == next.gain {
			merged = merged[:last]
		}
		merged, limit = append(merged, next), next.cost
	}
	return merged
}
