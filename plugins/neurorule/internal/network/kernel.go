package network

import "math"

// Units is the most hidden units that a network can have: two AVX2 registers, or four of NEON.
const Units = 16

// A Vector holds one number for each hidden unit.
type Vector = [Units]float32

// kernels are the loops of a training step. The assembly files have a twin of
// each portable one in this file, and depend on the layout of their arguments.
type kernels struct {
	accumulate func(sums []Vector, rows []int32, in *lookup, table []Vector)
	activate   func(hidden []Vector)
	output     func(out []float32, hidden []Vector, links *Vector, bias float32)
	backOutput func(back, hidden []Vector, out []float32, labels []int32, class int32, links, gradient *Vector) float32
	scatter    func(sums []Vector, rows []int32, in *lookup, back, hidden []Vector)
	gather     func(gradient, sums []Vector, inputs []input, runs []run)
	adam       func(weights, gradient []Vector, moments [][2]Vector, pace []Vector, penalties []penalty, step *adamStep)
	spread     func(table, weights []Vector, inputs []input, runs []run)
}

var portable = kernels{accumulateGo, activateGo, outputGo, backOutputGo, scatterGo, gatherGo, adamGo, spreadGo}

// A lookup leads from a row to the vectors of its bins.
type lookup struct {
	bins    []uint8
	width   int
	columns []int32      // those that still have links
	slots   [][256]int32 // for each of columns, by bin: the vector's index
}

// An input describes one vector of a run.
type input struct {
	mean float32 // of its bit
	ramp float32 // its bin's value, by which the run's first vector is multiplied
}

// A run is a range of vectors that are centred together. In a thermometer,
// where carry is 1, each vector's table entry includes those before it.
type run struct {
	first, count int32
	carry        float32
}

// A penalty is what a vector's weights cost: |w|, w², and the paper's bounded
// term βw²/(1+βw²), each times its field.
type penalty struct{ absolute, square, bounded float32 }

const beta = 10

func (p penalty) smoothCost(w float64) float64 {
	return float64(p.square)*w*w + float64(p.bounded)*beta*w*w/(1+beta*w*w)
}

func (p penalty) smoothGradient(w float32) float32 {
	d := 1 + beta*w*w
	return 2 * w * (p.square + p.bounded*beta/(d*d))
}

// An adamStep holds the numbers that change from one step to the next.
type adamStep struct {
	rate      float32
	scale     float32 // from a batch's gradient to the whole table's
	meanPull  float32 // the weight of this step in the running mean
	powerPull float32 // and in the running mean square
}

const (
	tanhLimit = 4.97
	nudge     = 1e-9 // keeps Adam's running means out of the slow subnormal range
	minPower  = 1e-6
)

// tanh is the [7/6] Padé approximant, within 1e-4 of the function.
func tanh(x float32) float32 {
	if x > tanhLimit {
		x = tanhLimit
	} else if x < -tanhLimit {
		x = -tanhLimit
	}
	s := x * x
	return x * (((s+378)*s+17325)*s + 135135) / (((28*s+3150)*s+62370)*s + 135135)
}

// inverseRoot is 1/√x within 4%, which is enough to scale a step, and unlike
// the CPU's own estimate it is the same on every make.
func inverseRoot(x float32) float32 {
	return math.Float32frombits(0x5f3759df - math.Float32bits(x)>>1)
}

func add(to, v *Vector) {
	for u := range to {
		to[u] += v[u]
	}
}

// accumulateGo adds to each row's sum the vectors of its bins, and vector 0, the bias.
func accumulateGo(sums []Vector, rows []int32, in *lookup, table []Vector) {
	for i, row := range rows {
		bins := in.bins[int(row)*in.width:]
		add(&sums[i], &table[0])
		for j, column := range in.columns {
			add(&sums[i], &table[in.slots[j][bins[column]]])
		}
	}
}

// activateGo turns sums into the hidden units' activations.
func activateGo(hidden []Vector) {
	for i := range hidden {
		for u, x := range &hidden[i] {
			hidden[i][u] = tanh(x)
		}
	}
}

// outputGo computes one sigmoid output for each row. Its twins work on up to
// eight rows at a time, so both slices need room up to a multiple of eight.
func outputGo(out []float32, hidden []Vector, links *Vector, bias float32) {
	for i := range out {
		sum := bias
		for u, h := range &hidden[i] {
			sum += h * links[u]
		}
		out[i] = 0.5 + 0.5*tanh(0.5*sum)
	}
}

// backOutputGo takes the cross-entropy back through one output: it adds to
// back, sets the gradient of the links, and returns that of the bias.
func backOutputGo(back, hidden []Vector, out []float32, labels []int32, class int32, links, gradient *Vector) (bias float32) {
	*gradient = Vector{}
	for i, miss := range out {
		if labels[i] == class {
			miss--
		}
		bias += miss
		for u := range links {
			back[i][u] += miss * links[u]
			gradient[u] += miss * hidden[i][u]
		}
	}
	return bias
}

// scatterGo takes back through tanh, adds it to the sums of each row's bins,
// and clears it.
func scatterGo(sums []Vector, rows []int32, in *lookup, back, hidden []Vector) {
	for i, row := range rows {
		bins, delta := in.bins[int(row)*in.width:], back[i]
		for u, h := range &hidden[i] {
			delta[u] *= 1 - h*h
		}
		back[i] = Vector{}
		add(&sums[0], &delta)
		for j, column := range in.columns {
			add(&sums[in.slots[j][bins[column]]], &delta)
		}
	}
}

// gatherGo turns sums by bin into gradients by link, and clears the sums.
func gatherGo(gradient, sums []Vector, inputs []input, runs []run) {
	for _, r := range runs {
		var total, suffix, slope Vector
		for i := r.first; i < r.first+r.count; i++ {
			for u, sum := range &sums[i] {
				total[u] += sum
				slope[u] += inputs[i].ramp * sum
			}
		}
		for i := r.first + r.count - 1; i >= r.first; i-- {
			for u := range suffix {
				suffix[u] = suffix[u]*r.carry + sums[i][u]
				gradient[i][u] = suffix[u] - inputs[i].mean*total[u]
			}
			sums[i] = Vector{}
		}
		add(&gradient[r.first], &slope)
	}
}

// adamGo takes one step of Adam, then shrinks each weight towards zero for
// its absolute penalty. A cut link has a pace of 0.
func adamGo(weights, gradient []Vector, moments [][2]Vector, pace []Vector, penalties []penalty, step *adamStep) {
	for i := range weights {
		p, mean, power := penalties[i], &moments[i][0], &moments[i][1]
		for u, w := range &weights[i] {
			g := gradient[i][u]*step.scale + nudge + p.smoothGradient(w)
			mean[u] += step.meanPull * (g - mean[u])
			power[u] += step.powerPull * (g*g - power[u])
			rate := step.rate * pace[i][u] * inverseRoot(power[u]+minPower)
			w -= rate * mean[u]
			shrink := rate * p.absolute
			weights[i][u] = w - max(-shrink, min(w, shrink))
		}
	}
}

// spreadGo turns weights by link into the table of centred sums by bin.
func spreadGo(table, weights []Vector, inputs []input, runs []run) {
	for _, r := range runs {
		var centre, prefix Vector
		for i := r.first; i < r.first+r.count; i++ {
			for u, w := range &weights[i] {
				centre[u] += inputs[i].mean * w
			}
		}
		for i := r.first; i < r.first+r.count; i++ {
			for u, w := range &weights[i] {
				prefix[u] = prefix[u]*r.carry + w
				table[i][u] = prefix[u] - centre[u] + inputs[i].ramp*weights[r.first][u]
			}
		}
	}
}
