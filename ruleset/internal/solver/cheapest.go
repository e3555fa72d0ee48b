package solver

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset/internal/arith"
)

// A Choice is a record: an offer for each axis. That of a derived axis is its
// true value, and costs nothing.
type Choice struct {
	Offers  []Offer
	Cost    Cost
	Decider *Box
}

// AtMost returns a choice that any with so many columns will beat.
func AtMost(columns int) Choice { return Choice{Cost: Cost{columns, math.Inf(1)}} }

func (c *Choice) passes(b *Box) bool {
	return !slices.ContainsFunc(b.Literals, func(l Literal) bool { return !l.Cells.Has(c.Offers[l.Axis].Cell) })
}

// byCells returns the cheapest cell of r on each input, whatever the formulas need.
func (s *Solver) byCells(m *Menu, r Region) Choice {
	c := Choice{Offers: make([]Offer, len(s.Axes))}
	for i, a := range s.Axes {
		if a.Derived() {
			break
		}
		k := slices.IndexFunc(m.Offers[i], func(o Offer) bool { return a.Of(r).Has(o.Cell) })
		c.Offers[i] = m.Offers[i][k]
		c.Cost = c.Cost.Plus(c.Offers[i].Cost)
		s.Spend(k + 4)
	}
	return c
}

// Cheapest returns the cheapest record that it can find in a region, whose
// cells must all be on the menu. Its sums of points may lie outside the region,
// unless [Solver.Escape] returned that. Its Offers are nil if there is none.
func (s *Solver) Cheapest(m *Menu, r Region) Choice { return s.cheapest(m, r, math.MaxInt) }

func (s *Solver) cheapest(m *Menu, r Region, mostColumns int) Choice {
	c := s.byCells(m, r)
	for _, g := range s.groups(r) {
		constraints := s.constraints(r, g)
		if s.system.Holds(constraints, s.numbers(c.Offers, g, constraints)) {
			continue
		}
		rest := c.Cost
		for _, leaf := range g.leaves {
			rest = rest.Plus(Cost{-c.Offers[leaf].Cost.Columns, -c.Offers[leaf].Cost.Distance})
		}
		var values []float64
		if m.own == nil {
			values = s.usualValues(m, g, constraints)
		} else {
			values = s.leastChange(m, g, constraints, mostColumns-rest.Columns)
		}
		if values == nil {
			return Choice{}
		}
		c.Cost = rest.Plus(s.take(m, g, values, c.Offers))
	}
	s.Derive(c.Offers)
	return c
}

// take sets the offers of a group's inputs to its solution, and returns their cost.
func (s *Solver) take(m *Menu, g group, values []float64, offers []Offer) Cost {
	var cost Cost
	for _, leaf := range g.leaves {
		if a := s.Axes[leaf]; !a.Derived() {
			offers[leaf] = m.offerOf(a, values[a.node])
			cost = cost.Plus(offers[leaf].Cost)
		}
	}
	return cost
}

// numbers evaluates a group's formulas on the offers, by node. A sum of points
// among its variables is taken to be settled.
func (s *Solver) numbers(offers []Offer, g group, constraints []arith.Constraint) []float64 {
	values := make([]float64, s.system.Len())
	for i, leaf := range g.leaves {
		a := s.Axes[leaf]
		values[a.node] = offers[leaf].number()
		if a.Derived() && constraints[i].Ranges != nil {
			values[a.node] = constraints[i].Ranges[0].Low
		}
	}
	s.system.Evaluate(values)
	s.Spend(5 * len(values))
	return values
}

// Derive works out the offers of the derived axes from those of the inputs.
func (s *Solver) Derive(offers []Offer) {
	values, stale := make([]float64, s.system.Len()), true
	for i, a := range s.Axes {
		switch {
		case a.Formula != nil && stale:
			s.system.Evaluate(values)
			s.Spend(5 * len(values))
			stale = false
			fallthrough
		case a.Formula != nil:
			offers[i] = offerAt(a, values[a.node])
		case a.Points != nil:
			total, c := 0, Choice{Offers: offers}
			for _, item := range a.Items {
				if c.passes(item.Box) {
					total += item.Add
				}
			}
			s.Spend(3 * len(a.Items))
			offers[i] = offerAt(a, float64(total))
		}
		if a.Formula == nil && a.leaves != nil {
			values[a.node], stale = offers[i].number(), true
		}
	}
}

// wishesOf returns the menu's wishes for a group, by node.
func (s *Solver) wishesOf(m *Menu, g group) []wish {
	wishes := make([]wish, s.system.Len())
	for _, leaf := range g.leaves {
		wishes[s.Axes[leaf].node] = m.wishes[leaf]
	}
	return wishes
}

// usualValues solves a group with each input in its range if that is easy, and otherwise anyhow.
func (s *Solver) usualValues(m *Menu, g group, constraints []arith.Constraint) []float64 {
	const allowance, fallback = 300_000, 250_000_000
	usual := slices.Clone(constraints)
	for i, leaf := range g.leaves {
		if within := clip(usual[i].Ranges, s.Axes[leaf].Scale.Usual()); within != nil {
			usual[i].Ranges = within
		}
	}
	var result arith.Result
	s.Spend(int(s.Aside(fallback, func() {
		result = s.system.Solve(s.problem(usual, s.wishesOf(m, g), allowance))
		s.Spend(result.Steps)
		if result.Values == nil {
			result = s.solve(g, constraints, true)
		}
	})))
	return result.Values
}
