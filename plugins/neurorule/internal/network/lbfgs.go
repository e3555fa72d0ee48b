package network

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/optimize"
)

// An objective is the penalised error over all the data, as a function of the
// weights that are free to move.
type objective struct {
	*trainer
	data *Data
	free []int // each an index into the weights, counted in floats

	at, slope []float64 // the last point evaluated, and its gradient
	value     float64
}

func newObjective(n *Network, data *Data, cost Penalty) *objective {
	f := &objective{trainer: newTrainer(n, data, cost, batchRows), data: data}
	for i := range len(f.pace) * Units {
		if f.pace[i/Units][i%Units] != 0 {
			f.free = append(f.free, i)
		}
	}
	f.slope = make([]float64, len(f.free))
	return f
}

func (f *objective) point() []float64 {
	x := make([]float64, len(f.free))
	for k, i := range f.free {
		x[k] = float64(f.weights[i/Units][i%Units])
	}
	return x
}

func (f *objective) evaluate(x []float64) float64 {
	if f.at != nil && slices.Equal(x, f.at) {
		return f.value
	}
	f.at, f.value = append(f.at[:0], x...), 0
	for k, i := range f.free {
		f.weights[i/Units][i%Units] = float32(x[k])
		f.value += f.penalties[i/Units].smoothCost(x[k])
		f.slope[k] = float64(f.penalties[i/Units].smoothGradient(float32(x[k])))
	}
	f.spread(f.table, f.weights, f.inputs, f.runs)
	scale := f.data.Weight / float64(len(f.data.draws))
	for first := 0; first < len(f.data.draws); first += batchRows {
		end := min(len(f.data.draws), first+batchRows)
		rows, labels := f.data.draws[first:end], f.data.labels[first:end]
		f.forward(rows)
		f.backward(rows, labels)
		f.value += scale * f.loss(labels)
		for k, i := range f.free {
			f.slope[k] += scale * float64(f.gradient[i/Units][i%Units])
		}
	}
	return f.value
}

// Polish lowers the penalised error, without its Absolute term, by at most so
// many iterations of L-BFGS over all the data.
func (n *Network) Polish(ctx context.Context, data *Data, cost Penalty, iterations int) {
	f := newObjective(n, data, cost)
	problem := optimize.Problem{
		Func: f.evaluate,
		Grad: func(gradient, x []float64) {
			f.evaluate(x)
			copy(gradient, f.slope)
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	settings := &optimize.Settings{
		MajorIterations: iterations,
		FuncEvaluations: 3 * iterations,
		Converger:       &optimize.FunctionConverge{Relative: 1e-4, Iterations: 5},
	}
	start := f.point()
	before := f.evaluate(start)
	// Near the minimum, float32 noise ends the line search with an error; the
	// best point so far is still good.
	if result, _ := optimize.Minimize(problem, start, settings, &optimize.LBFGS{}); result != nil && result.F < before {
		f.evaluate(result.X)
		f.store()
	}
}
