// Package network is a perceptron with one hidden layer of tanh units and a
// sigmoid output for each class, over the bins of package encode.
//
// For one column, the sum of the thermometer links that are on is a prefix
// sum, so a forward pass adds one vector for each column, and a backward pass
// adds into a histogram whose suffix sums are the gradients.
package network

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Slope is the place, among a number's links, of those from the number itself.
// The lowest bin's thermometer bit is always on, and needs none.
const Slope = 0

// A Network holds weights. A link of weight 0 is cut, and stays cut.
type Network struct {
	Columns []encode.Column
	Classes int

	// Shares and Input go by column, then bin. The input of a category's bin
	// or a missing bin is on for that bin; that of a number's bin is on for it
	// and all above. Each input but a number's missing one is centred on its mean.
	Shares [][]float64 // of the training rows
	Ramps  [][]float64 // a number's bins as values of mean 0 and variance 1; may be nil
	Input  [][]Vector
	Bias   Vector

	// Output goes by class. Of two classes only the second has an output, since
	// the first's would mirror it.
	Output     []Vector
	OutputBias []float32
}

// New returns a fully linked network of small random weights. Each thermometer
// starts as a straight slope.
func New(columns []encode.Column, classes, hidden int, data *Data, random *rand.Rand) *Network {
	n := &Network{Columns: columns, Classes: classes, Shares: data.shares(columns)}
	draw := func(size float64) (v Vector) {
		for u := range hidden {
			v[u] = float32(size * random.NormFloat64())
		}
		return v
	}
	size := 1.5 / math.Sqrt(float64(len(columns)))
	for c := range columns {
		column := &columns[c]
		links := make([]Vector, column.Bins())
		n.Ramps = append(n.Ramps, standardise(column.Values, n.Shares[c]))
		rise := size
		if n.Ramps[c] != nil {
			rise *= 0.3 // the number's own link gives most of the slope
		}
		step := draw(rise / float64(max(1, len(column.Cuts))))
		for bin := range links {
			switch share := n.Shares[c][bin]; {
			case n.Cumulative(c, bin):
				if bin > 0 {
					links[bin] = step
				}
			case 0 < share && share < 1:
				links[bin] = draw(size / 2)
			}
		}
		if n.Ramps[c] != nil {
			links[Slope] = draw(size / 4)
		}
		n.Input = append(n.Input, links)
	}
	n.Bias = draw(0.3)
	for class := n.FirstOutput(); class < classes; class++ {
		share := min(0.999, max(0.001, data.classShare(class)))
		n.Output = append(n.Output, draw(0.3))
		n.OutputBias = append(n.OutputBias, float32(math.Log(share/(1-share))))
	}
	return n
}

// standardise returns nil where the values do not vary.
func standardise(values, shares []float64) []float64 {
	if len(values) == 0 || floats.Sum(shares[:len(values)]) == 0 {
		return nil
	}
	mean, deviation := stat.PopMeanStdDev(values, shares[:len(values)])
	if !(deviation > 1e-6) {
		return nil
	}
	ramp := make([]float64, len(values))
	for bin, value := range values {
		ramp[bin] = (value - mean) / deviation
	}
	return ramp
}

// FirstOutput is the class of Output[0].
func (n *Network) FirstOutput() int {
	if n.Classes == 2 {
		return 1
	}
	return 0
}

// Cumulative reports whether a bin's input is a thermometer bit.
func (n *Network) Cumulative(column, bin int) bool {
	return n.Columns[column].Ordered && bin != n.Columns[column].Missing()
}

// PairLinks leaves a thermometer every other link, each with the weight of two.
func (n *Network) PairLinks(column int) {
	links := n.Input[column][:n.Columns[column].Missing()]
	for bin := 1; bin+1 < len(links); bin += 2 {
		add(&links[bin+1], &links[bin])
		links[bin] = Vector{}
	}
}

// rampSteps is how finely the network reads a number's own value.
const rampSteps = 16

// Steps yields, in order, the ranges of a number's bins that the network cannot
// tell apart. The number's own value is read in a few steps, and at each link.
func (n *Network) Steps(column int) iter.Seq2[int, int] {
	return func(yield func(first, end int) bool) {
		links, first := n.Input[column][:n.Columns[column].Missing()], 0
		sloped, width := links[Slope] != Vector{}, (len(links)+rampSteps-1)/rampSteps
		for end := 1; end <= len(links); end++ {
			if end == len(links) || links[end] != (Vector{}) || sloped && end%width == 0 {
				if !yield(first, end) {
					return
				}
				first = end
			}
		}
	}
}

// Clone returns a copy with weights of its own.
func (n *Network) Clone() *Network {
	clone := *n
	clone.Input = make([][]Vector, len(n.Input))
	for c, links := range n.Input {
		clone.Input[c] = slices.Clone(links)
	}
	clone.Output, clone.OutputBias = slices.Clone(n.Output), slices.Clone(n.OutputBias)
	return &clone
}

// KeepColumns forgets all but the given columns. The others must have no links.
func (n *Network) KeepColumns(columns []int) {
	n.Columns, n.Shares = table.Pick(n.Columns, columns), table.Pick(n.Shares, columns)
	n.Ramps, n.Input = table.Pick(n.Ramps, columns), table.Pick(n.Input, columns)
}

// A Size counts what is left of a network.
type Size struct{ Links, Hidden, Inputs int }

// Size counts the links, and the hidden units and inputs that have any.
func (n *Network) Size() (size Size) {
	fanIn, fanOut := n.Fans()
	for u := range Units {
		size.Links += fanIn[u] + fanOut[u]
		if fanOut[u] > 0 {
			size.Hidden++
		}
	}
	for _, links := range n.Input {
		for _, v := range links {
			if v != (Vector{}) {
				size.Inputs++
			}
		}
	}
	return size
}

// Fans counts the links into and out of each hidden unit.
func (n *Network) Fans() (in, out [Units]int) {
	count := func(fan *[Units]int, vectors []Vector) {
		for i := range vectors {
			for u, w := range &vectors[i] {
				if w != 0 {
					fan[u]++
				}
			}
		}
	}
	for _, links := range n.Input {
		count(&in, links)
	}
	count(&out, n.Output)
	return in, out
}

// Tidy cuts the links of each hidden unit that has no inputs or no outputs.
// The network's answers stay the same.
func (n *Network) Tidy() {
	fanIn, fanOut := n.Fans()
	for u := range Units {
		if fanIn[u] == 0 || fanOut[u] == 0 {
			n.RemoveUnit(u)
		}
	}
}

// RemoveUnit replaces a hidden unit by its value for the mean input.
func (n *Network) RemoveUnit(u int) {
	for o := range n.Output {
		n.OutputBias[o] += n.Output[o][u] * tanh(n.Bias[u])
		n.Output[o][u] = 0
	}
	n.Bias[u] = 0
	for _, links := range n.Input {
		for bin := range links {
			links[bin][u] = 0
		}
	}
}

// Shape returns what each bin of a column adds to the hidden units' sums.
func (n *Network) Shape(column int) []Vector {
	return compile(n, []int{column}).shape(0, n.Columns[column].Bins())
}

// Seed makes a hidden unit the `and` of the conditions, speaking for a class.
func (n *Network) Seed(u int, conditions []encode.Condition, class int) {
	const gain, outputWeight = 3, 1.5
	for _, links := range n.Input {
		for bin := range links {
			links[bin][u] *= 0.01
		}
	}
	n.Bias[u] = gain / 2
	for _, c := range conditions {
		links := n.Input[c.Column]
		for bin := range links {
			if c.Bins.Has(bin) {
				links[bin][u] += gain
			}
			if n.Cumulative(c.Column, bin) && bin > 0 && c.Bins.Has(bin-1) {
				links[bin][u] -= gain
			}
		}
		if n.Columns[c.Column].Ordered {
			links[Slope][u] = 0
		}
		// Centring has moved every bin alike; let a passing one add nothing.
		if edges := c.Bins.Edges(nil); len(edges) > 0 {
			n.Bias[u] -= n.Shape(c.Column)[edges[0]][u]
		}
	}
	for o := range n.Output {
		n.Output[o][u] = -outputWeight
		if o+n.FirstOutput() == class {
			n.Output[o][u] = outputWeight
		}
	}
}
