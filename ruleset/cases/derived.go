package cases

import (
	"math"

	"github.com/neurorule/nrhost/ruleset"
)

var (
	// A zero divisor, whole numbers that divide with a rest, decimals whose sums
	// are not exact in floats, and sizes whose products and quotients overflow.
	operandNumbers = []any{nil, 0.0, 1.0, -1.0, 3.0, 7.0, -7.0, 0.1, 0.2, 1e200, -1e200, 1e-200, math.MaxFloat64}

	// Leap days and their absence, year ends, a Sunday and a Monday, both ends
	// of a day, days before 1970, and offsets that would change the day.
	operandDates = []any{
		nil, "2024-02-29", "2024-03-01", "2023-02-28T23:59:59", "2000-02-29T12:00:00", "1900-03-01", "2100-02-28",
		"2023-12-31T23:30:00", "2024-01-01", "2021-01-03T00:00:00", "1969-12-31T18:00:00",
		"2024-12-31T23:30:00-08:00", "2025-01-01T00:30:00+09:00", "2025-03-30T02:30:00Z", "2025-07-15 09:05",
	}
)

// lastPlaces returns each threshold of a test on a derived feature, and the
// nearest values on either side that the feature can have.
func lastPlaces(f *ruleset.Feature, t ruleset.Test) []float64 {
	var values []float64
	for _, x := range thresholds(t) {
		for _, places := range []float64{0, -1, 1} {
			values = append(values, ruleset.Round(x+places*math.Pow10(-f.Decimals), f.Decimals))
		}
		values = append(values, math.Floor(x-1), math.Ceil(x+1)) // for a formula of whole numbers
	}
	return values
}

// derivedEdges returns tests that give each of the lastPlaces a cell of its own.
func derivedEdges(rules *ruleset.RuleSet) []ruleset.Test {
	var edges []ruleset.Test
	for feature, tests := range rules.Tests() {
		for _, t := range tests {
			if f := &rules.Features[feature]; f.Derived() {
				edges = append(edges, ruleset.Test{Feature: feature, Kind: ruleset.In, Numbers: lastPlaces(f, t)})
			}
		}
	}
	return edges
}

// operands returns the values on which engines tend to work a tested formula wrongly.
func (p *prober) operands(t ruleset.Test) []probe {
	if p.rules.Features[t.Feature].Formula == nil {
		return nil
	}
	var all []probe
	for _, input := range p.rules.Inputs(t.Feature) {
		f := &p.rules.Features[input]
		values := map[ruleset.Type][]any{ruleset.Number: operandNumbers, ruleset.Date: operandDates}[f.Type]
		all = append(append(all, probes(input, t.Feature, values)...), probes(input, t.Feature, spellingsOf(f))...)
	}
	return all
}
