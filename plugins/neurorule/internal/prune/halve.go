// Package prune cuts the links that a trained network can do without.
package prune

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
)

// What a column or a link must save, in summed cross-entropy. Higher values
// keep noise out of the rules, and lose weak effects.
const (
	leastColumnGain   = 10
	gainPerNoise      = 0.3  // more for a column, times the root of the error
	baseLinkPrice     = 0.12 // at a thousand rows
	linkPriceExponent = 0.3  // how that grows with the rows
	gentleLinkPrice   = 0.1  // of the usual one
)

// A Pruned network comes with the course that pruning took.
type Pruned struct {
	*network.Network
	Course []plugins.PruningStep
}

func (p *Pruned) accept(n *network.Network, accuracy float64) {
	p.Network = n
	p.Course = append(p.Course, plugins.PruningStep{Links: n.Size().Links, Accuracy: accuracy})
}

// Settings say how Halve retrains and judges.
type Settings struct {
	Penalty    network.Penalty
	Retrain    network.Schedule
	UnseenGain []float64 // by column, as from ColumnGains; zeros if not known

	// Gentle cuts no column whole and prices links low, since a ranking gains
	// from effects that are too weak to change a class.
	Gentle bool
}

// Halve first cuts whole columns. Then it cuts half the links, retrains, and
// keeps the result if the summed error rose by less than the links saved are
// worth. When that fails it goes on with a quarter, until that fails too.
func Halve(ctx context.Context, n *network.Network, data *network.Data, s Settings, random *rand.Rand) *Pruned {
	const columnRounds, probeDraws = 2, 1 << 13
	probe := data.Head(probeDraws)
	retrain := func(trial *network.Network) network.Fit {
		trial.Tidy()
		trial.Train(ctx, data, s.Penalty, s.Retrain, random)
		trial.Tidy()
		return trial.Predictor().Fit(probe)
	}
	p, fit := &Pruned{}, n.Predictor().Fit(probe)
	p.accept(n, fit.Accuracy)
	for round := 0; round < columnRounds && !s.Gentle && ctx.Err() == nil; round++ {
		trial := p.Clone()
		if !dropColumns(trial, probe, s.UnseenGain) {
			break
		}
		fit = retrain(trial)
		p.accept(trial, fit.Accuracy)
	}
	linkPrice := baseLinkPrice * math.Pow(data.Weight/1000, linkPriceExponent)
	if s.Gentle {
		linkPrice *= gentleLinkPrice
	}
	for share := 0.5; share > 0.2 && ctx.Err() == nil; {
		trial := p.Clone()
		cutShare(trial, share)
		trialFit := retrain(trial)
		if saved := p.Size().Links - trial.Size().Links; saved == 0 || trialFit.Loss-fit.Loss >= linkPrice*float64(saved) {
			share /= 2
			continue
		}
		fit = trialFit
		p.accept(trial, fit.Accuracy)
	}
	return p
}
