package network

import (
	"context"
	"math"
	"math/rand/v2"
)

// A Penalty is added to the summed cross-entropy:
//
//	Bounded·Σ βw²/(1+βw²) + Square·Σ w² + Absolute·Σ |w|
//
// with β = 10. The first two are the paper's ε1 and ε2, over both layers; the
// last is over input links only.
type Penalty struct {
	Bounded, Square, Absolute float64

	// Smooth multiplies Square for a thermometer's links by their number to
	// this power. At 1, a straight slope costs the same however finely it is cut.
	Smooth float64
}

// A Schedule says how long and how fast to train. The rate falls to zero over
// the last three quarters.
type Schedule struct {
	Steps int
	Batch int // the rows of a step
	Rate  float64
}

// A trainer is a layout with room for gradients.
type trainer struct {
	*pass
	back           []Vector
	sums, gradient []Vector
	pace           []Vector // scales each weight's steps; 0 holds it still
	penalties      []penalty
	moments        [][2]Vector
}

func newTrainer(n *Network, data *Data, cost Penalty, batch int) *trainer {
	l := compile(n, n.Linked())
	size := len(l.weights)
	t := &trainer{
		pass: newPass(l, data.rows, batch), back: make([]Vector, batch), sums: make([]Vector, l.firstOutput), gradient: make([]Vector, size),
		pace: make([]Vector, size), penalties: make([]penalty, size), moments: make([][2]Vector, size),
	}
	free := func(i int, pace float64, p penalty) {
		t.penalties[i] = p
		for u, w := range &l.weights[i] {
			if w != 0 {
				t.pace[i][u] = float32(pace)
			}
		}
	}
	free(biasVector, 1, penalty{})
	for _, r := range l.runs[1:] {
		links := 1.0
		if r.carry == 1 {
			links = max(1, float64(r.count-1))
		}
		p := penalty{float32(cost.Absolute), float32(cost.Square * math.Pow(links, cost.Smooth)), float32(cost.Bounded)}
		for i := range int(r.count) {
			free(int(r.first)+i, 1/math.Sqrt(links), p)
		}
		if r.carry == 1 {
			free(int(r.first)+Slope, 0.5, penalty{float32(0.8 * cost.Absolute), float32(cost.Square), float32(cost.Bounded)})
		}
	}
	for o := range n.Output {
		free(l.firstOutput+o, 1, penalty{square: float32(cost.Square), bounded: float32(cost.Bounded)})
		*l.outputBias(t.pace, o) = 1
	}
	return t
}

// backward sets the gradient of the cross-entropy for the batch just run.
func (t *trainer) backward(rows, labels []int32) {
	for o := range t.out {
		at := t.firstOutput + o
		*t.outputBias(t.gradient, o) = t.backOutput(t.back, t.hidden, t.out[o][:len(rows)], labels,
			int32(o+t.net.FirstOutput()), &t.weights[at], &t.gradient[at])
	}
	t.scatter(t.sums, rows, &t.in, t.back, t.hidden)
	t.gather(t.gradient, t.sums, t.inputs, t.runs)
}

func (t *trainer) step(rows, labels []int32, step *adamStep) {
	t.forward(rows)
	t.backward(rows, labels)
	t.adam(t.weights, t.gradient, t.moments, t.pace, t.penalties, step)
	t.spread(t.table, t.weights, t.inputs, t.runs)
}

// Train lowers the penalised error by Adam (Kingma and Ba, 2015) on small
// batches. If ctx ends first, the network keeps what it has learned so far.
func (n *Network) Train(ctx context.Context, data *Data, cost Penalty, schedule Schedule, random *rand.Rand) {
	batch := min(schedule.Batch, batchRows, len(data.draws)/2)
	t := newTrainer(n, data, cost, batch)
	step := &adamStep{scale: float32(data.Weight / float64(batch))}
	first := random.IntN(len(data.draws))
	for i := range schedule.Steps {
		if i%64 == 0 && ctx.Err() != nil {
			break
		}
		if first+batch > len(data.draws) {
			first = random.IntN(batch)
		}
		// Plain averages at first, so the running means start without bias.
		step.meanPull, step.powerPull = max(0.1, 1/float32(i+1)), max(0.01, 1/float32(i+1))
		warmth, left := float64(i+1)/16, 4.0/3*(1-float64(i)/float64(schedule.Steps))
		step.rate = float32(schedule.Rate * min(1, warmth, left))
		t.step(data.draws[first:first+batch], data.labels[first:first+batch], step)
		first += batch
	}
	t.store()
}
