package neurorule

import (
	"context"
	"math"
	"slices"

	"github.com/neurorule/nrhost/internal/featurename"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/formulas"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/points"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/prune"
	"github.com/neurorule/nrhost/ruleset"
)

// extractPoints is the pipeline for a scorecard: train, prune, then find the
// items whose points best follow the network and the labels.
func (j *job) extractPoints(ctx context.Context, withNetwork bool) error {
	positive := slices.Index(j.Target.Classes, j.Target.Positive)
	switch {
	case j.Goal.Exact:
		return plugins.Refuse("%s writes the network's own rules, so it cannot be used with %s", setting.Exact, setting.Points)
	case positive < 0:
		return plugins.Refuse("a score needs a positive class")
	case j.Goal.MaxConditions == 1:
		return plugins.Refuse("a score needs a condition for an item and one for a band, and %s leaves room for only one", setting.MaxConditions)
	}
	if !withNetwork {
		j.learnCard(ctx, positive, nil)
		return nil
	}
	n := j.trainToRank(ctx)
	t := newTeacher(n.Network, n.setup.classWeights)
	var taught []float64
	if len(n.Linked()) > 0 { // an empty network would only dilute the labels
		for row := range slices.Chunk(t.Probabilities(j.rows), j.examples.Classes) {
			taught = append(taught, float64(row[positive]))
		}
	}
	card := j.learnCard(ctx, positive, taught)
	classWeights := slices.Repeat([]float64{1}, j.examples.Classes)
	copy(classWeights, j.Goal.ClassWeights)
	if (j.Goal.MaximizeF1 || j.Goal.MaxRate > 0) && card.Odds > 0 {
		classWeights[positive] = 1 / card.Odds
	}
	j.describeNetwork(n.before, n.Pruned, func(rows encode.Rows) []int32 { return t.classify(rows, classWeights) })
	return nil
}

// trainToRank is trainAndPrune for a score. Many weak, smooth effects make a
// good ranking, so the penalty is mostly on squares and the pruning is gentle.
// The labels make up for what that blurs, so no penalty needs to be searched for.
func (j *job) trainToRank(ctx context.Context) *trained {
	const rare, slowly, smallTable = 0.3, 0.4, 600
	var n *network.Network
	t := &trained{setup: j.newTraining(rare)}
	data, penalty := t.setup.data, network.Penalty{Square: 10, Absolute: 0.5, Smooth: 0.6}
	penalty.Square *= math.Sqrt(min(1, data.Weight/smallTable)) // or a few rows could teach nothing
	j.stage(ctx, "train", 0.05, 0.35, func(ctx context.Context) {
		n = t.setup.newNetwork(data, j.random)
		t.before = n.Size()
		train := schedule(data.Weight, 1)
		train.Rate *= slowly
		n.Train(ctx, data, penalty, train, j.random)
	})
	j.stage(ctx, "prune", 0.35, 0.5, func(ctx context.Context) {
		retrain := schedule(data.Weight, 0.1)
		retrain.Rate *= 0.1
		t.Pruned = prune.Halve(ctx, n, data, prune.Settings{Penalty: penalty, Retrain: retrain, Gentle: true}, j.random)
	})
	return t
}

// learnCard searches for a scorecard, and puts it in the result.
func (j *job) learnCard(ctx context.Context, positive int, taught []float64) (card points.Card) {
	j.stage(ctx, "refine", 0.5, 1, func(ctx context.Context) {
		if j.Goal.Formulas {
			// Points that add up already stand for a sum or a product, and read better.
			j.addFormulaColumns(slices.DeleteFunc(j.proposeFormulas(nil), func(p formulas.Proposal) bool {
				return p.Op == ruleset.OpMultiply || p.Op == ruleset.OpAdd
			}))
		}
		card = points.Learn(ctx, &points.Problem{
			Examples: j.examples, Columns: j.columns, Rows: j.rows, Positive: positive, Goal: j.Goal,
			Teacher: taught, Trends: j.trends(), Priors: j.priorItems(), FoundFormulas: j.listFoundFormulas(),
		})
	})
	j.writeCard(card)
	return card
}

func (j *job) writeCard(card points.Card) {
	rules, lowest := j.result.Rules, len(card.Bands)-1
	rules.Default.Then = j.Target.Classes[card.Bands[lowest].Class]
	if len(card.Items) == 0 {
		return
	}
	j.noteKeptItems(card.Items)
	j.nameItems(card.Items)
	score := len(rules.Features)
	rules.Target.Score = featurename.Free("points", j.Features, j.Target.Column)
	rules.Target.Calibration = &card.Calibration
	rules.Features = append(slices.Clip(rules.Features), ruleset.PointsFeature(rules.Target.Score, card.Items))
	for _, band := range card.Bands[:lowest] {
		rules.Rules = append(rules.Rules, ruleset.Rule{
			When: []ruleset.Test{ruleset.Interval(score, float64(band.From), math.Inf(1))}, Then: j.Target.Classes[band.Class],
		})
	}
}

// listFoundFormulas omits those on dates, since a date has no other way into a card.
func (j *job) listFoundFormulas() (features []int) {
	for feature := j.given; feature < len(j.Features); feature++ {
		if !j.Features[feature].Formula.Op.OnDates() {
			features = append(features, feature)
		}
	}
	return features
}

// trends says, for each feature, how the score may move when it rises.
func (j *job) trends() []points.Trend {
	trends := make([]points.Trend, len(j.Features))
	for feature := range trends {
		m, ordered := j.monotoneOf(feature)
		switch {
		case !ordered:
			trends[feature] = points.Untested
		case j.Target.Classes[m.Class] == j.Target.Positive:
			trends[feature] = points.Trend(m.Sign)
		default:
			trends[feature] = points.Trend(-m.Sign)
		}
	}
	return trends
}
