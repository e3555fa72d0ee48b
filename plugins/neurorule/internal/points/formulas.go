package points

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/logistic"
	"github.com/neurorule/nrhost/ruleset"
)

// A found formula makes a poor reason, so it must lower the held-out loss by so many standard errors.
// A difference needs more than a ratio, since the items on its two columns already add up to much the same.
const (
	minRatioZScore      = 1.0
	minDifferenceZScore = 2.5
	formulaFoldCount    = 2
)

// A candidate is a model, with the search that it came from.
type candidate struct {
	search *search
	model  *model
}

// dropWeakFormulas takes out of a candidate, one at a time, the found formulas that do not gain on held-out rows.
func (c candidate) dropWeakFormulas(ctx context.Context) candidate {
	s := c.search
	unused := slices.DeleteFunc(slices.Clone(s.FoundFormulas), func(feature int) bool {
		return slices.ContainsFunc(c.model.items, func(it *item) bool { return s.testsAny(it, feature) })
	})
	if len(unused) == len(s.FoundFormulas) {
		return c
	}
	c.search = s.excludeFeatures(unused...)
	folds := s.Examples.Deal(formulaFoldCount, rand.New(rand.NewPCG(uint64(s.Goal.Seed), 2)))
	byFold := make([]candidate, len(folds))
	parallel.Each(len(folds), func(fold int) {
		training := c.search.holdOut(folds[fold])
		byFold[fold] = candidate{training, training.findModel(ctx)}
	})
	for _, feature := range slices.Backward(s.FoundFormulas) { // the weakest proposal is the last
		if slices.Contains(unused, feature) {
			continue
		}
		reduced := make([]candidate, len(folds))
		parallel.Each(len(folds), func(fold int) { reduced[fold] = byFold[fold].replaceFeature(ctx, feature) })
		minZScore := minRatioZScore
		if s.Examples.Features[feature].Formula.Op == ruleset.OpSubtract {
			minZScore = minDifferenceZScore
		}
		if ctx.Err() != nil || !s.isClearGain(listHeldOutLosses(reduced, folds), listHeldOutLosses(byFold, folds), minZScore) {
			c, byFold = candidate{search: c.search.excludeFeatures(feature)}, reduced
		}
	}
	if c.model == nil {
		c.search = newSearch(c.search.Problem)
		c.model = c.search.findModel(ctx)
	}
	return c
}

func (s *search) testsAny(it *item, features ...int) bool {
	return slices.ContainsFunc(it.columns, func(c int) bool { return slices.Contains(features, s.Columns[c].Feature) })
}

// excludeFeatures returns a copy of the search that offers no test of the features.
func (s *search) excludeFeatures(features ...int) *search {
	reduced, problem := *s, *s.Problem
	reduced.Problem, problem.Trends = &problem, slices.Clone(s.Trends)
	for _, feature := range features {
		problem.Trends[feature] = Untested
	}
	reduced.steps = slices.DeleteFunc(slices.Clone(s.steps), func(it *item) bool { return s.testsAny(it, features...) })
	return &reduced
}

// holdOut returns a new search without the given fraction of each row.
func (s *search) holdOut(fractions []float64) *search {
	problem, examples := *s.Problem, *s.Examples
	problem.Examples, examples.Weights = &examples, slices.Clone(examples.Weights)
	for row, fraction := range fractions {
		examples.Weights[row] *= 1 - fraction
	}
	return newSearch(&problem)
}

// replaceFeature removes a feature's items, and searches for replacements. Keeping the
// rest of the model makes the comparison of the two far less noisy than a new search would.
func (c candidate) replaceFeature(ctx context.Context, feature int) candidate {
	s := c.search.excludeFeatures(feature)
	others := slices.DeleteFunc(slices.Clone(c.model.items), func(it *item) bool { return s.testsAny(it, feature) })
	if len(others) == len(c.model.items) {
		return candidate{s, c.model}
	}
	m := s.fit(c.model.only(others))
	for range 2 { // the first round expands the loss around a poor model
		p := s.newPool(m, m.items)
		p.addPairs()
		if next := s.fit(newSelection(p).improve(ctx)); s.objective(next) < s.objective(m) {
			m = next
		}
	}
	return candidate{s, m}
}

// listHeldOutLosses returns each row's cross-entropy under the model that was learned without its fold.
// folds holds, by fold, the fraction of each row that lies in it.
func listHeldOutLosses(byFold []candidate, folds [][]float64) []float64 {
	losses, curve := make([]float64, len(folds[0])), logistic.Shared()
	for fold, c := range byFold {
		for row, logit := range c.search.logitsOf(c.model) {
			_, softplus := curve.At(logit)
			losses[row] += folds[fold][row] * (softplus - c.search.labels[row]*logit)
		}
	}
	return losses
}

// isClearGain is a paired test of two losses for each row.
func (s *search) isClearGain(before, after []float64, minZScore float64) bool {
	gains := floats.SubTo(make([]float64, len(before)), before, after)
	total := floats.Dot(gains, s.Examples.Weights)
	var variance float64
	for row, gain := range gains {
		deviation := gain - total/s.total
		variance += s.Examples.Weights[row] * deviation * deviation
	}
	return total > minZScore*math.Sqrt(variance)
}
