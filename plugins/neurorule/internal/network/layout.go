package network

import "slices"

// batchRows is the most rows of a training step, or of any call of a kernel.
const batchRows = 512

// The vectors that every layout starts with.
const (
	biasVector = iota
	voidVector // for the missing bins that have no links
)

// A layout is a network's live links in the flat form that the kernels take:
// the bias, the inputs that still have a link, the outputs, and their biases.
type layout struct {
	*kernels
	net *Network

	weights     []Vector
	table       []Vector
	inputs      []input
	homes       []*Vector // where each weight vector lives in net; nil for none
	runs        []run
	in          lookup
	firstOutput int
}

func bestKernels() *kernels {
	if vector, ok := vectorKernels(); ok {
		return vector
	}
	return &portable
}

// Linked returns the columns that still have a link.
func (n *Network) Linked() (columns []int) {
	for c, links := range n.Input {
		if slices.ContainsFunc(links, func(v Vector) bool { return v != Vector{} }) {
			columns = append(columns, c)
		}
	}
	return columns
}

func compile(n *Network, columns []int) *layout {
	most := 3 + 2*len(n.Output)
	for _, c := range columns {
		most += len(n.Input[c]) + 1
	}
	l := &layout{
		kernels: bestKernels(), net: n,
		weights: make([]Vector, 0, most), inputs: make([]input, 0, most), homes: make([]*Vector, 0, most),
	}
	l.startRun(0)
	l.append(&n.Bias, 0)
	l.append(nil, 0)
	l.in.slots = make([][256]int32, len(columns))
	for i, c := range columns {
		l.in.columns = append(l.in.columns, int32(c))
		if n.Columns[c].Ordered {
			l.addThermometer(c, &l.in.slots[i])
		} else {
			l.addOneHot(c, &l.in.slots[i])
		}
	}
	l.firstOutput = len(l.weights)
	for o := range n.Output {
		l.weights, l.homes = append(l.weights, n.Output[o]), append(l.homes, &n.Output[o])
	}
	for biases := range slices.Chunk(n.OutputBias, Units) {
		var v Vector
		copy(v[:], biases)
		l.weights = append(l.weights, v)
	}
	l.table = make([]Vector, l.firstOutput)
	l.spread(l.table, l.weights, l.inputs, l.runs)
	return l
}

func (l *layout) startRun(carry float32) {
	l.runs = append(l.runs, run{first: int32(len(l.weights)), carry: carry})
}

func (l *layout) append(home *Vector, mean float64) (slot int32) {
	var v Vector
	if home != nil {
		v = *home
	}
	l.weights, l.homes, l.inputs = append(l.weights, v), append(l.homes, home), append(l.inputs, input{mean: float32(mean)})
	l.runs[len(l.runs)-1].count++
	return int32(len(l.weights) - 1)
}

func (l *layout) addThermometer(c int, slots *[256]int32) {
	links, shares, missing := l.net.Input[c], l.net.Shares[c], l.net.Columns[c].Missing()
	present := max(1-shares[missing], 1e-9)
	l.startRun(1)
	above := present
	for first, end := range l.net.Steps(c) {
		slot := l.append(&links[first], above/present)
		var ramp, share float64
		for bin := first; bin < end; bin++ {
			slots[bin], share = slot, share+shares[bin]+1e-12
			if links[Slope] != (Vector{}) {
				ramp += (shares[bin] + 1e-12) * l.net.Ramps[c][bin]
			}
		}
		l.inputs[slot].ramp, above = float32(ramp/share), above-share
	}
	slots[missing] = voidVector
	if links[missing] != (Vector{}) {
		l.startRun(0)
		slots[missing] = l.append(&links[missing], 0)
	}
}

func (l *layout) addOneHot(c int, slots *[256]int32) {
	l.startRun(0)
	unlinked, links := l.append(nil, 0), l.net.Input[c]
	for bin := range links {
		slots[bin] = unlinked
		if links[bin] != (Vector{}) {
			slots[bin] = l.append(&links[bin], l.net.Shares[c][bin])
		}
	}
}

// outputBias returns an output's bias within vectors laid out as the weights.
func (l *layout) outputBias(vectors []Vector, o int) *float32 {
	return &vectors[l.firstOutput+len(l.net.Output)+o/Units][o%Units]
}

func (l *layout) shape(i, bins int) []Vector {
	shape := make([]Vector, bins)
	for bin := range shape {
		shape[bin] = l.table[l.in.slots[i][bin]]
	}
	return shape
}

// store writes the weights back into the network.
func (l *layout) store() {
	for i, home := range l.homes {
		if home != nil {
			*home = l.weights[i]
		}
	}
	for o := range l.net.OutputBias {
		l.net.OutputBias[o] = *l.outputBias(l.weights, o)
	}
}
