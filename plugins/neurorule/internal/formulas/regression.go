package formulas

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/logistic"
	"github.com/neurorule/nrhost/ruleset/table"
)

// ridge keeps the weights finite where a sum parts the classes cleanly.
const ridge = 0.1

// A regression is a weighted logistic regression on soft targets.
type regression struct {
	columns          [][]float64 // standardised
	targets, weights []float64

	scratch [][]float64 // by row: ones, and four for a solution to work in
}

// A fit is a regression's solution on some of its columns.
type fit struct {
	terms      []int     // into regression.columns
	weights    []float64 // of the terms, then the intercept
	covariance *mat.SymDense
	loss       float64
}

// solve lowers the cross-entropy plus a ridge by damped Newton steps from the
// given weights. It returns nil if the numbers break down.
func (r *regression) solve(terms []int, weights []float64) *fit {
	const mostSteps, settled = 10, 0.05
	size, rows := len(weights), len(r.targets)
	for len(r.scratch) < 5 {
		r.scratch = append(r.scratch, slices.Repeat([]float64{1}, rows))
	}
	x, curve := append(table.Pick(r.columns, terms), r.scratch[0]), logistic.Shared()
	f := &fit{terms: terms, weights: weights, covariance: mat.NewSymDense(size, nil)}
	logits, residuals, curvature, scaled := r.scratch[1], r.scratch[2], r.scratch[3], r.scratch[4]
	measure := func(weights []float64) (loss float64) {
		clear(logits)
		for i, w := range weights {
			floats.AddScaled(logits, w, x[i])
		}
		for row, z := range logits {
			p, softplus := curve.At(z)
			loss += r.weights[row] * (softplus - r.targets[row]*z)
			curvature[row] = r.weights[row] * p * (1 - p)
			residuals[row] = r.weights[row] * (r.targets[row] - p)
		}
		return loss + ridge/2*floats.Dot(weights[:size-1], weights[:size-1])
	}
	f.loss = measure(weights)
	hessian, gradient, step := mat.NewSymDense(size, nil), mat.NewVecDense(size, nil), mat.NewVecDense(size, nil)
	var factors mat.Cholesky
	for range mostSteps {
		for i := range size {
			floats.MulTo(scaled, curvature, x[i])
			for j := range i + 1 {
				hessian.SetSym(i, j, floats.Dot(scaled, x[j]))
			}
			gradient.SetVec(i, floats.Dot(residuals, x[i]))
			if i < size-1 {
				hessian.SetSym(i, i, hessian.At(i, i)+ridge)
				gradient.SetVec(i, gradient.AtVec(i)-ridge*f.weights[i])
			}
		}
		if !factors.Factorize(hessian) || factors.SolveVecTo(step, gradient) != nil {
			return nil
		}
		if mat.Dot(step, gradient)/2 < settled*(1+f.loss/200) {
			floats.Add(f.weights, step.RawVector().Data)
			break
		}
		for length := 1.0; length > 0.01; length /= 3 {
			trial := floats.AddScaledTo(make([]float64, size), f.weights, length, step.RawVector().Data)
			if loss := measure(trial); loss < f.loss {
				f.weights, f.loss = trial, loss
				break
			}
		}
	}
	if factors.InverseTo(f.covariance) != nil {
		return nil
	}
	return f
}

// fix sets one weight, and moves the others to make up for it as far as the
// loss's quadratic form allows (Hassibi and Stork's optimal brain surgeon).
func (f *fit) fix(i int, value float64) {
	column := mat.Col(nil, i, f.covariance)
	floats.AddScaled(f.weights, (value-f.weights[i])/column[i], column)
	f.covariance.SymRankOne(f.covariance, -1/column[i], mat.NewVecDense(len(column), column))
	f.weights[i] = value
}

func (f *fit) clone() *fit {
	covariance := mat.NewSymDense(len(f.weights), nil)
	covariance.CopySym(f.covariance)
	return &fit{f.terms, slices.Clone(f.weights), covariance, f.loss}
}

// narrowed removes the least salient terms until so many are left, and solves again.
func (r *regression) narrowed(f *fit, size int) *fit {
	f = f.clone()
	kept := make([]int, len(f.terms))
	for i := range kept {
		kept[i] = i
	}
	saliency := func(i int) float64 { return f.weights[i] * f.weights[i] / f.covariance.At(i, i) }
	for len(kept) > size {
		weakest := 0
		for at, i := range kept {
			if saliency(i) < saliency(kept[weakest]) {
				weakest = at
			}
		}
		f.fix(kept[weakest], 0)
		kept = slices.Delete(kept, weakest, weakest+1)
	}
	return r.solve(table.Pick(f.terms, kept), append(table.Pick(f.weights, kept), f.weights[len(f.terms)]))
}

// path returns fits of ever fewer terms by backward elimination, from at most
// the given number down to one.
func (r *regression) path(most int) (fits []*fit) {
	terms := make([]int, len(r.columns))
	for i := range terms {
		terms[i] = i
	}
	for f := r.solve(terms, make([]float64, len(terms)+1)); f != nil; {
		size := len(f.terms)
		if size <= most {
			fits = append(fits, f)
		}
		if size == 1 {
			break
		}
		f = r.narrowed(f, min(size-1, max(most, size*3/5)))
	}
	return fits
}
