package points

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
	"github.com/neurorule/nrhost/ruleset"
)

// givenItem returns the item for tests that are stated on the values.
func (s *search) givenItem(given ruleset.Item) *item {
	it := &item{given: &given, rows: rowset.New(s.Rows.Len())}
	for _, t := range given.When {
		it.size += t.Conditions()
		if c := slices.IndexFunc(s.Columns, func(c encode.Column) bool { return c.Feature == t.Feature }); c >= 0 {
			it.columns = append(it.columns, c)
		}
	}
	for row := range s.Rows.Len() {
		if !slices.ContainsFunc(given.When, func(t ruleset.Test) bool { return !t.Passes(s.Examples.Table.Columns[t.Feature].Value(row)) }) {
			it.rows.Add(row)
		}
	}
	it.cost = float64(it.size)
	return it
}

// priorItems returns those of the prior's items that keep to the trends. They
// cost next to nothing, but their points cannot change sign, which would make
// their reasons untrue.
func (s *search) priorItems() (items []*item) {
	for _, prior := range s.Priors {
		sign := math.Copysign(1, float64(prior.Add))
		if slices.ContainsFunc(prior.When, func(t ruleset.Test) bool { return !s.isOutsideOrder(t) && !s.Trends[t.Feature].allows(t, sign) }) {
			continue
		}
		for _, t := range prior.When {
			if t.Kind == ruleset.Within {
				prior.When = encode.ExcludeSpecialValues(prior.When, t.Feature, s.Examples.Features[t.Feature].Special)
			}
		}
		it := s.givenItem(prior)
		it.sign, it.cost = sign, costOfPrior*it.cost
		items = append(items, it)
	}
	return items
}

// isOutsideOrder reports whether a test lists only special values, and so treats all ordinary ones alike.
func (s *search) isOutsideOrder(t ruleset.Test) bool {
	f := &s.Examples.Features[t.Feature]
	return len(t.Numbers) > 0 && !slices.ContainsFunc(t.Numbers, func(x float64) bool { return !f.IsSpecial(x) })
}

// allows reports whether points of the given sign on a test keep to the trend.
func (trend Trend) allows(t ruleset.Test, sign float64) bool {
	switch {
	case trend == Free:
		return true
	case trend == Untested:
		return false
	case t.Kind != ruleset.Within:
		return t.Listed() == 0
	case sign == float64(trend):
		return !t.High.Limits()
	}
	return !t.Low.Limits()
}
