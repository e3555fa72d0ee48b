package points

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Stricter values let fewer tables of noise through, and lose weak signals.
const (
	chanceMargin = 4.0   // nats that an item must gain beyond its length
	chanceLevel  = 0.002 // of the test of all columns together
)

// beatsChance reports whether the labels hold more than a search through noise
// would find, either in one item or thinly spread over the columns.
func (s *search) beatsChance(m *model) bool {
	return s.newPool(m, m.items).someItemStandsOut() || s.tellTogether(s.halves())
}

// someItemStandsOut reports whether an item shortens the description of the
// labels by clearly more than it takes to name the item.
func (p *pool) someItemStandsOut() bool {
	rows := p.sums(p.all, p.Examples.Weights)
	positives := p.sums(p.all, floats.MulTo(make([]float64, len(p.labels)), p.labels, p.Examples.Weights))
	for at, it := range p.items {
		gain := mergingLoss(tally{rows[at], positives[at]}, tally{rows[0] - rows[at], positives[0] - positives[at]})
		if gain > chanceMargin && gain > chanceMargin+p.length(it) {
			return true
		}
	}
	return false
}

// length is the nats that it takes to name an item.
func (s *search) length(it *item) (nats float64) {
	features := len(s.Examples.Features)
	if it.given != nil {
		return math.Log(float64(features))
	}
	for _, c := range it.conditions {
		nats += s.Columns[c.Column].Length(c.Bins, features)
	}
	return nats
}

// tellTogether is the likelihood-ratio test of items that were chosen without a
// look at the labels.
func (s *search) tellTogether(items []*item) bool {
	items = slices.DeleteFunc(items, func(it *item) bool { return s.Examples.Features[s.Columns[it.column()].Feature].Derived() })
	if len(items) == 0 {
		return false
	}
	plain := s.onLabels()
	empty := plain.emptyModel()
	full := plain.newton(plain.evaluate(&model{items: items, weights: make([]float64, len(items)), intercept: empty.intercept}))
	return distuv.ChiSquared{K: float64(len(items))}.Survival(2*(empty.loss-full.loss)) < chanceLevel
}
