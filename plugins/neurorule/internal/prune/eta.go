package prune

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
)

// Eta holds the settings of the paper's pruning.
type Eta struct {
	Tolerance float64 // η1: how far an output may be from its target on a right row
	Slack     float64 // η2: how far one cut may move an output
	Penalty   network.Penalty

	// Floor is the least share of rows that must stay right. At 0, pruning
	// runs to the end and returns the network with the least
	// √(misclassified rows + 10) + 0.15·links, which suits the noise in the table.
	Floor float64
}

const (
	retrainIterations = 60
	secondChances     = 12 // links to try after the weakest has proved needed
	longestStride     = 1  // in misfit; a longer one could pass over the best network
	smallNetwork      = 60 // links; in a larger one, a second chance is seldom worth its time
)

// A link is a weight, and the product that bounds its effect on an output.
type link struct {
	column, bin, unit int // column is outputLayer for a link to the output `bin`
	product           float64
}

const outputLayer = -1

func (l link) cut(n *network.Network) {
	if l.column == outputLayer {
		n.Output[l.bin][l.unit] = 0
	} else {
		n.Input[l.column][l.bin][l.unit] = 0
	}
}

// links returns every link, the smallest product first: |v| for a link to an
// output, and the greatest |v·w| over the outputs for a link from an input.
func links(n *network.Network) (all []link) {
	for u := range network.Units {
		loudest := 0.0
		for o := range n.Output {
			if v := math.Abs(float64(n.Output[o][u])); v != 0 {
				all, loudest = append(all, link{outputLayer, o, u, v}), max(loudest, v)
			}
		}
		for c, inputs := range n.Input {
			for bin := range inputs {
				if w := math.Abs(float64(inputs[bin][u])); w != 0 {
					all = append(all, link{c, bin, u, w * loudest})
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b link) int { return cmp.Compare(a.product, b.product) })
	return all
}

// ByEta is the paper's pruning. It cuts every link whose product is at most
// 4η2 or, if there is none, the one with the smallest; retrains by L-BFGS; and
// repeats while the accuracy stays at the floor.
func ByEta(ctx context.Context, n *network.Network, data *network.Data, eta Eta) *Pruned {
	e := &etaPruning{Eta: eta, ctx: ctx, data: data}
	now := e.measure(n)
	e.Floor = min(e.Floor, now.accuracy)
	p := &Pruned{}
	p.accept(n, now.accuracy)
	best, bestCost := *p, now.cost
	for now.links > 0 && ctx.Err() == nil {
		now = e.next(now)
		if now.accuracy < e.Floor {
			break
		}
		p.accept(now.net, now.accuracy)
		if e.Floor > 0 || now.cost <= bestCost {
			best, bestCost = *p, now.cost
		}
	}
	return &best
}

type etaPruning struct {
	Eta
	ctx  context.Context
	data *network.Data
}

type trial struct {
	net      *network.Network
	links    int
	accuracy float64
	misfit   float64
	cost     float64 // what the automatic floor minimises
}

func (e *etaPruning) measure(n *network.Network) trial {
	predictor := n.Predictor()
	t := trial{net: n, links: n.Size().Links, accuracy: predictor.Within(e.data, e.Tolerance)}
	wrong := (1 - predictor.Fit(e.data).Accuracy) * e.data.Weight
	t.misfit = math.Sqrt(wrong + 10)
	t.cost = t.misfit + 0.15*float64(t.links)
	return t
}

// next returns the network after the first cut that does no harm, or else
// after the one that does least.
func (e *etaPruning) next(now trial) (best trial) {
	all := links(now.net)
	weak, _ := slices.BinarySearchFunc(all, 4*e.Slack, func(l link, limit float64) int { return cmp.Compare(l.product, limit) })
	var cuts [][]link
	// One link at a time would take minutes in a large network.
	for batch := max(weak, len(all)/16); batch > 1; batch /= 2 {
		cuts = append(cuts, all[:batch])
	}
	chances := secondChances
	if len(all) > smallNetwork {
		chances = 1
	}
	cuts = slices.AppendSeq(cuts, slices.Chunk(all[:min(len(all), 1+chances)], 1))
	for _, doomed := range cuts {
		n := now.net.Clone()
		for _, l := range doomed {
			l.cut(n)
		}
		n.Tidy()
		n.Polish(e.ctx, e.data, e.Penalty, retrainIterations)
		t := e.measure(n)
		if e.Floor > 0 && t.accuracy >= e.Floor || e.Floor == 0 && t.cost <= now.cost && t.misfit <= now.misfit+longestStride {
			return t
		}
		if best.net == nil || t.misfit < best.misfit {
			best = t
		}
	}
	return best
}
