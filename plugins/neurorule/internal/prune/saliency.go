package prune

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
)

// A fan is the links from one column to one hidden unit.
type fan struct {
	net          *network.Network
	column, unit int
	outputPower  float64 // the sum of the unit's squared output weights
}

func outputPowers(n *network.Network) (powers [network.Units]float64) {
	for _, links := range n.Output {
		for u, w := range &links {
			powers[u] += float64(w * w)
		}
	}
	return powers
}

func fans(n *network.Network) (all []fan) {
	powers := outputPowers(n)
	for _, c := range n.Linked() {
		for u, power := range powers {
			if power > 0 {
				all = append(all, fan{n, c, u, power})
			}
		}
	}
	return all
}

// thin cuts every link whose loss changes the outputs, in mean square, by no
// more than limit, and appends what each cut cost. With dryRun it only appends.
func (f fan) thin(limit float64, dryRun bool, costs []float64) []float64 {
	links, shares := f.net.Input[f.column], f.net.Shares[f.column]
	for bin := range links {
		w := float64(links[bin][f.unit])
		variance := shares[bin] * (1 - shares[bin])
		if f.net.Cumulative(f.column, bin) {
			if bin != network.Slope {
				continue
			}
			variance = 1
		}
		if cost := f.outputPower * w * w * variance; w != 0 && cost <= limit {
			costs = append(costs, cost)
			if !dryRun {
				links[bin][f.unit] = 0
			}
		}
	}
	if f.net.Columns[f.column].Ordered {
		return f.thinThermometer(limit, dryRun, costs)
	}
	return costs
}

// A step is a range of bins over which a thermometer's sum stays the same.
type step struct {
	firstBin      int
	height, share float64
}

// thinThermometer treats the links as a staircase, and joins neighbouring
// steps at their mean height, cheapest first (Ward's criterion). The
// neighbours of a cut link thus take over its weight.
func (f fan) thinThermometer(limit float64, dryRun bool, costs []float64) []float64 {
	links := f.net.Input[f.column][:f.net.Columns[f.column].Missing()]
	steps := append(make([]step, 0, 64), step{share: 1e-9})
	for bin := range links {
		if w := links[bin][f.unit]; w != 0 && bin != network.Slope {
			steps = append(steps, step{bin, steps[len(steps)-1].height + float64(w), 1e-9})
		}
		steps[len(steps)-1].share += f.net.Shares[f.column][bin]
	}
	highestCost := 0.0
	for len(steps) > 1 {
		at, cost := 0, math.Inf(1)
		for i := range len(steps) - 1 {
			a, b := steps[i], steps[i+1]
			if c := f.outputPower * (b.height - a.height) * (b.height - a.height) * a.share * b.share / (a.share + b.share); c < cost {
				at, cost = i, c
			}
		}
		highestCost = max(highestCost, cost)
		if highestCost > limit {
			break
		}
		costs = append(costs, highestCost)
		a, b := &steps[at], steps[at+1]
		a.height = (a.height*a.share + b.height*b.share) / (a.share + b.share)
		a.share += b.share
		if !dryRun {
			links[b.firstBin][f.unit] = 0
		}
		steps = slices.Delete(steps, at+1, at+2)
	}
	for i := 1; i < len(steps) && !dryRun; i++ {
		links[steps[i].firstBin][f.unit] = float32(steps[i].height - steps[i-1].height)
	}
	return costs
}

// cutShare cuts the given share of the input links, the least salient first.
func cutShare(n *network.Network, share float64) {
	var costs []float64
	all := fans(n)
	for _, f := range all {
		costs = f.thin(math.Inf(1), true, costs)
	}
	if len(costs) == 0 {
		return
	}
	slices.Sort(costs)
	limit := costs[int(share*float64(len(costs)-1))]
	for _, f := range all {
		f.thin(limit, false, costs[:0])
	}
}

// Importance returns how much each column moves the network's outputs: the
// variance that it gives the hidden units, weighted by their output links.
func Importance(n *network.Network) []float64 {
	sums, powers := make([]float64, len(n.Input)), outputPowers(n)
	for _, c := range n.Linked() {
		for bin, effects := range n.Shape(c) {
			for u, effect := range &effects {
				sums[c] += n.Shares[c][bin] * powers[u] * float64(effect*effect)
			}
		}
	}
	return sums
}
