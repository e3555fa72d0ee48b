package neurorule

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/prune"
)

// A training is the set-up for the network: its data, class weights and penalty.
type training struct {
	*job
	classWeights []float64 // by class: the factor on its rows' weights
	inflation    float64   // the mean class weight outside the commonest class
	weights      []float64
	data         *network.Data
	penalty      network.Penalty

	// unseenGain is, by column, how far it lowered the error on the rows of
	// inner splits. It is all zeros unless checked.
	unseenGain []float64
	checked    bool
}

// newTraining weighs rows by their class's cost, and draws more often the
// classes whose share is under rare.
func (j *job) newTraining(rare float64) *training {
	const mostCost, mostRarity = 30, 100
	t := &training{job: j, weights: slices.Clone(j.examples.Weights), unseenGain: make([]float64, len(j.columns))}
	shares := j.examples.ClassWeights()
	floats.Scale(1/floats.Sum(shares), shares)
	for class, share := range shares {
		weight := math.Sqrt(min(mostRarity, max(1, rare/max(share, 1e-9))))
		if costs := j.Goal.ClassWeights; costs != nil {
			cost := costs[class] / floats.Dot(costs, shares)
			weight = min(mostCost, max(1.0/mostCost, weight*cost))
		}
		t.classWeights = append(t.classWeights, weight)
	}
	for row, label := range j.examples.Labels {
		t.weights[row] *= t.classWeights[label]
	}
	// Drawing rows more often adds no evidence, and must not weaken the penalty.
	commonest := floats.MaxIdx(shares)
	shares[commonest] = 1e-12
	t.inflation = max(1, floats.Dot(t.classWeights, shares)/floats.Sum(shares))
	t.data = t.newData(t.weights)
	return t
}

func (t *training) newData(weights []float64) *network.Data {
	data := network.NewData(t.rows, t.examples.Labels, weights, t.random)
	data.Weight /= t.inflation
	return data
}

// newNetwork starts up to half the hidden units as the prior's first rules.
func (t *training) newNetwork(data *network.Data, random *rand.Rand) *network.Network {
	n := network.New(t.columns, t.examples.Classes, network.Units, data, random)
	for c := range t.columns {
		// Few rows cannot place a link to within a bin, and half the links train in less time.
		if column := &t.columns[c]; len(t.weights) <= fewRows && len(column.Cuts) > mostCuts/2 && !column.Striped {
			n.PairLinks(c)
		}
	}
	priors := t.priors()
	for u, prior := range priors[:min(len(priors), network.Units/2)] {
		n.Seed(u, prior.Conditions, prior.Class)
	}
	return n
}

// schedule returns a share of the training that so many rows need. More rows
// get more steps, larger batches and a lower rate.
func schedule(rows, share float64) network.Schedule {
	thousands := max(1, rows/1000)
	return network.Schedule{
		Steps: int(share * 400 * math.Pow(thousands, 0.17)),
		Batch: int(128 * math.Pow(thousands, 0.4)),
		Rate:  0.2 * math.Pow(thousands, -0.15),
	}
}

// penalties are for the usual table, for a noisy one with smooth effects, and
// for one with hardly any noise.
var penalties = [...]network.Penalty{
	{Bounded: 0.3, Square: 0.3, Absolute: 1.6},
	{Square: 2, Absolute: 3, Smooth: 0.5},
	{Bounded: 0.1, Square: 0.03, Absolute: 0.3},
}

// choosePenalty tries each penalty on inner splits of the training rows. With
// many rows the penalty matters little, and the usual one is taken.
func (t *training) choosePenalty(ctx context.Context) {
	const trustInUnseen = 2
	t.penalty = penalties[0]
	if len(t.weights) > fewRows {
		return
	}
	// A short training shows the best penalty, but a sharp pattern in very few rows takes longer to emerge.
	splits, share := t.innerSplits(), min(0.5, max(0.25, 75/t.data.Weight))
	fits, nets := make([]network.Fit, len(penalties)*len(splits)), make([]*network.Network, len(penalties)*len(splits))
	parallel.Each(len(fits), func(i int) {
		s := splits[i%len(splits)]
		random := rand.New(rand.NewPCG(s.seed, 0))
		nets[i] = t.newNetwork(s.fit, random)
		nets[i].Train(ctx, s.fit, penalties[i/len(splits)], schedule(s.fit.Weight, share), random)
		fits[i] = nets[i].Predictor().Fit(s.check)
	})
	t.checked = splits != nil
	var sums [len(penalties)]float64
	for i, fit := range fits {
		sums[i/len(splits)] += fit.Loss
	}
	best := floats.MinIdx(sums[:])
	t.penalty = penalties[best]
	for i, s := range splits {
		floats.AddScaled(t.unseenGain, trustInUnseen*innerParts/float64(len(splits)), prune.ColumnGains(nets[best*len(splits)+i], s.check))
	}
}

const innerParts = 4

// An innerSplit is training rows to fit, and the others to check on.
type innerSplit struct {
	fit, check *network.Data
	seed       uint64
}

// innerSplits holds out one part of the rows after another, until enough rows
// have been checked. Very few rows get no split.
func (t *training) innerSplits() (splits []innerSplit) {
	const fewestRows, enoughChecked = 5 * innerParts, 300
	rows := t.examples.Independent()
	if rows < fewestRows {
		return nil
	}
	for part, share := range t.examples.Deal(innerParts, t.random) {
		if part*rows >= enoughChecked*innerParts {
			break
		}
		check := floats.MulTo(share, share, t.weights)
		fit := floats.SubTo(make([]float64, len(check)), t.weights, check)
		if floats.Sum(check) > 0 && floats.Sum(fit) > 0 {
			splits = append(splits, innerSplit{t.newData(fit), t.newData(check), t.random.Uint64()})
		}
	}
	return splits
}
