package solver

import (
	"cmp"
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/arith"
)

// A Cost counts columns first, and distance only between equals.
type Cost struct {
	Columns  int
	Distance float64
}

// Compare is negative if c is the cheaper.
func (c Cost) Compare(other Cost) int {
	return cmp.Or(c.Columns-other.Columns, cmp.Compare(c.Distance, other.Distance))
}

// Plus returns the cost of both.
func (c Cost) Plus(other Cost) Cost {
	return Cost{c.Columns + other.Columns, c.Distance + other.Distance}
}

// An Offer is a value that an axis may take, at a cost.
type Offer struct {
	Cell  int
	Value ruleset.Value
	Cost  Cost
}

// A Menu prices the values of the inputs: as examples, or as changes to a record.
type Menu struct {
	Offers [][]Offer // by axis, cheapest first; one for each cell

	own     []ruleset.Value // by axis, the record to change; nil for examples
	wishes  []wish          // by axis
	changes map[string]*groupChange
}

// Sort puts the cheapest offers first.
func (m *Menu) Sort() {
	for _, offers := range m.Offers {
		slices.SortStableFunc(offers, func(p, q Offer) int { return p.Cost.Compare(q.Cost) })
	}
}

// Offer returns a value in a cell, for a number the nearest to from, and
// whether it is one that people expect: known, declared, not special, in range and on a step.
func (a *Axis) Offer(cell int, sc Scale, from float64) (o Offer, ordinary bool) {
	o = Offer{Cell: cell, Value: ruleset.Value{Present: cell != MissingCell, Text: a.Cells[cell].Text}}
	if a.HoldsNumbers(cell) {
		o.Value.Number, ordinary = sc.Pick(a.Cells[cell].Run, from)
		o.Cost.Distance = sc.Distance(o.Value.Number, from)
		return o, ordinary && !a.IsSpecialCell(cell)
	}
	return o, a.Usual(cell)
}

// Examples is the menu on which a believable record is cheap: one with few
// missing values, then few odd ones, then with numbers near their middles.
func (sp *Space) Examples() *Menu {
	m := &Menu{Offers: make([][]Offer, len(sp.Axes))}
	for i, a := range sp.Axes {
		m.wishes = append(m.wishes, wish{a.Scale.Middle, a.Scale})
		for cell := range a.All.Cells() {
			o, ordinary := a.Offer(cell, a.Scale, a.Scale.Middle)
			m.Offers[i] = append(m.Offers[i], m.priced(a, o, ordinary))
		}
	}
	m.Sort()
	return m
}

// Changes prices each value that a record has or could be given, and returns
// the region of them. It limits the solver to that region. Own holds the record
// by axis, and the inputs that are fixed stay as they are.
func (s *Solver) Changes(own []ruleset.Value, fixed []int) (*Menu, Region) {
	m := &Menu{Offers: make([][]Offer, len(s.Axes)), own: own, wishes: make([]wish, len(s.Axes)), changes: map[string]*groupChange{}}
	allowed := s.All.Clone()
	for i, a := range s.Axes {
		if a.Derived() {
			continue
		}
		m.Offers[i], m.wishes[i] = []Offer{{Cell: a.Locate(own[i]), Value: own[i]}}, wish{a.Scale.Middle, a.Scale}
		s.Fix(allowed, a, own[i])
		if slices.Contains(fixed, i) {
			continue
		}
		if startsFrom(own[i]) {
			m.wishes[i] = wish{own[i].Number, a.Scale.AsFineAs(own[i].Number)}
		}
		domain := []arith.Interval{a.Scale.Usual()}
		if own[i].Present && !domain[0].Has(own[i].Number) {
			domain = append(domain, arith.Point(own[i].Number))
			slices.SortFunc(domain, func(v, w arith.Interval) int { return cmp.Compare(v.Low, w.Low) })
		}
		s.Limit(a, domain...)
		for cell := range a.All.Cells() {
			if o, ordinary := a.Offer(cell, m.wishes[i].scale, m.wishes[i].near); ordinary && cell != m.Offers[i][0].Cell {
				m.Offers[i] = append(m.Offers[i], m.priced(a, o, ordinary))
				a.Of(allowed).Add(cell)
			}
		}
	}
	m.Sort()
	return m, allowed
}

// startsFrom reports whether distances can be measured from a value. Without a
// number to start from, a column is a whole range away.
func startsFrom(v ruleset.Value) bool { return v.Present && v.Text == "" && !math.IsInf(v.Number, 0) }

// priced completes the cost of an offer, which holds the distance from the wish.
func (m *Menu) priced(a *Axis, o Offer, ordinary bool) Offer {
	switch {
	case m.own == nil && !o.Value.Present:
		o.Cost.Columns = 2
	case m.own == nil && !ordinary:
		o.Cost.Columns = 1
	case m.own == nil:
	case o.Value == m.own[a.Index]:
		o.Cost = Cost{}
	case startsFrom(m.own[a.Index]):
		o.Cost.Columns = 1
	default:
		o.Cost = Cost{1, o.Cost.Distance + 1}
	}
	return o
}

// offerOf prices a number, or NaN for missing.
func (m *Menu) offerOf(a *Axis, x float64) Offer {
	o, w := offerAt(a, x), m.wishes[a.Index]
	if o.Value.Present {
		o.Cost.Distance = w.scale.Distance(x, w.near)
	}
	return m.priced(a, o, w.scale.Usual().Has(x))
}

func offerAt(a *Axis, x float64) Offer {
	if math.IsNaN(x) {
		return Offer{}
	}
	return Offer{Cell: a.numberCell(x), Value: ruleset.Value{Present: true, Number: x + 0}} // adding 0 turns -0 into 0
}

func (o *Offer) number() float64 {
	if !o.Value.Present || o.Value.Text != "" {
		return math.NaN()
	}
	return o.Value.Number
}
