// Package points learns a scorecard: items that each add whole-number points
// to a record's score, and bands of that score.
//
// The items are the terms of a logistic model. Each round of the search expands
// the model's loss to second order, picks the best items for that least-squares
// problem, and refits their weights on the true loss.
package points

import (
	"context"
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/ruleset"
)

// A Trend says how the score may move when a feature rises.
type Trend int8

// The trends. Rising and Falling are also the signs of the moves.
const (
	Free     Trend = 0
	Rising   Trend = 1
	Falling  Trend = -1
	Untested Trend = 2 // any test of the feature could break a monotone goal
)

// A Problem is encoded rows, and what is wanted of their scorecard.
type Problem struct {
	Examples *encode.Examples
	Columns  []encode.Column
	Rows     encode.Rows
	Positive int // the class that a higher score makes more likely
	Goal     plugins.Goal

	Teacher []float64      // by row: the network's probability of Positive; may be nil
	Trends  []Trend        // by feature
	Priors  []ruleset.Item // to keep while the data bears out the sign of their Add

	FoundFormulas []int // features that a card may test only for a clear gain on held-out rows
}

// A Card is a scorecard. Without items it has one band.
type Card struct {
	Items []ruleset.Item // only those from Priors have an id
	Bands []Band         // from the highest scores down

	Calibration ruleset.Calibration

	// Odds are the model's odds of the positive class at the cut-off, or 0 if there is none.
	Odds float64
}

// Learn returns the best card that it finds before ctx ends.
func Learn(ctx context.Context, p *Problem) Card {
	s := newSearch(p)
	best := candidate{s, s.findModel(ctx)}.dropWeakFormulas(ctx)
	s, m := best.search, best.model
	if !s.beatsChance(m) {
		m = s.fit(m.only(s.priors))
	}
	m = s.calibrate(m)
	card := Card{Calibration: ruleset.Calibration{Intercept: m.intercept, Slope: 1 / s.pointsPerLogit()}}
	for i, it := range m.items {
		card.Items = append(card.Items, s.write(it, int(math.Round(m.weights[i]*s.pointsPerLogit()))))
	}
	slices.SortStableFunc(card.Items, compareItems)
	card.Bands = s.bands(m)
	for _, band := range card.Bands[:len(card.Bands)-1] {
		if band.Class == p.Positive {
			card.Odds = math.Exp(card.Calibration.LogOdds(float64(band.From)))
		}
	}
	if len(card.Bands) == 1 {
		card.Items = nil
	}
	return card
}
