package points

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/logistic"
)

// shrinkage is the strength of the prior that a weight is near 0. The prior has
// heavy tails, so that a strong effect gains little by being split in two.
const shrinkage = 4.0

func penalty(weight float64) float64 { return shrinkage / 2 * math.Log1p(weight*weight) }

// ridge is the square penalty that has the same slope as penalty at a weight.
func ridge(weight float64) float64 { return shrinkage / (1 + weight*weight) }

// A model gives a row the log odds of its intercept plus the weights of its items.
type model struct {
	items     []*item
	weights   []float64
	intercept float64

	// These are set by evaluate. The slices are by row, and include its weight.
	loss      float64 // the cross-entropy with the targets, plus the penalties
	logits    []float64
	residuals []float64 // the target less the probability
	curvature []float64
}

func (s *search) emptyModel() *model {
	rate := (floats.Dot(s.targets, s.Examples.Weights) + 0.5) / (s.total + 1)
	return s.evaluate(&model{intercept: math.Log(rate / (1 - rate))})
}

// logitsOf returns the model's log odds for each row.
func (s *search) logitsOf(m *model) []float64 {
	logits := slices.Repeat([]float64{m.intercept}, len(s.targets))
	for i, it := range m.items {
		weight := m.weights[i]
		for row := range s.rowsOf(it).Rows() {
			logits[row] += weight
		}
	}
	return logits
}

func (s *search) evaluate(m *model) *model {
	// A row that the model is sure of, and wrong, would otherwise pull without limit.
	const mostPull = 8
	m.loss, m.logits = 0, s.logitsOf(m)
	m.residuals, m.curvature = make([]float64, len(m.logits)), make([]float64, len(m.logits))
	curve := logistic.Shared()
	for row, logit := range m.logits {
		p, softplus := curve.At(logit)
		w := s.Examples.Weights[row]
		m.loss += w * (softplus - s.targets[row]*logit)
		m.residuals[row] = w * (s.targets[row] - p)
		m.curvature[row] = w * max(p*(1-p), math.Abs(s.targets[row]-p)/mostPull, 1e-9)
	}
	for _, weight := range m.weights {
		m.loss += penalty(weight)
	}
	return m
}

// fit brings a model's weights near their best, and drops the items whose
// weights then have a forbidden sign.
func (s *search) fit(m *model) *model {
	m = s.newton(s.evaluate(m))
	for i, it := range m.items {
		if it.sign*m.weights[i] < 0 {
			return s.fit(m.only(slices.Delete(slices.Clone(m.items), i, i+1)))
		}
	}
	return m
}

// only returns the model with just those of its items that are among the given ones.
func (m *model) only(items []*item) *model {
	kept := &model{intercept: m.intercept}
	for i, it := range m.items {
		if slices.Contains(items, it) {
			kept.items, kept.weights = append(kept.items, it), append(kept.weights, m.weights[i])
		}
	}
	return kept
}

// newton takes steps of Newton's method, shortened where they would raise the
// loss, until one promises little.
func (s *search) newton(m *model) *model {
	const mostSteps, mostHalvings = 10, 8
	for range mostSteps {
		step, promised := s.newtonStep(m)
		if promised < s.price/4 {
			break
		}
		for halvings := 0; ; halvings++ {
			if halvings == mostHalvings {
				return m
			}
			last := len(m.items)
			next := s.evaluate(&model{items: m.items, weights: floats.AddTo(make([]float64, last), m.weights, step[:last]), intercept: m.intercept + step[last]})
			if next.loss < m.loss {
				m = next
				break
			}
			floats.Scale(0.5, step)
		}
	}
	return m
}

// newtonStep returns the change in each weight and then in the intercept, and
// the fall in the loss that it promises.
func (s *search) newtonStep(m *model) (step []float64, promised float64) {
	last := len(m.items)
	hessian, gradient := mat.NewSymDense(last+1, nil), mat.NewVecDense(last+1, nil)
	for i, it := range m.items {
		for k, other := range m.items[:i] {
			hessian.SetSym(i, k, sumOverBoth(it.rows, other.rows, m.curvature))
		}
		own, stiffness := sumOverBoth(it.rows, s.all, m.curvature), ridge(m.weights[i])
		hessian.SetSym(i, i, own+stiffness)
		hessian.SetSym(i, last, own)
		gradient.SetVec(i, sumOverBoth(it.rows, s.all, m.residuals)-stiffness*m.weights[i])
	}
	hessian.SetSym(last, last, floats.Sum(m.curvature))
	gradient.SetVec(last, floats.Sum(m.residuals))
	var factors mat.Cholesky
	var solution mat.VecDense
	if !factors.Factorize(hessian) || factors.SolveVecTo(&solution, gradient) != nil {
		return nil, 0
	}
	return solution.RawVector().Data, mat.Dot(&solution, gradient) / 2
}
