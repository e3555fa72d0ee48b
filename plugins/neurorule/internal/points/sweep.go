package points

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A sweep is a ridge regression on some of a pool's items, kept in the form of
// the sweep operator: the effect of adding, dropping or exchanging any item can
// be read off, with all other weights refitted and without a visit to the rows.
type sweep struct {
	terms []term // the first is the intercept

	// By item of the pool, with the terms projected out.
	variances   []float64
	covariances []float64 // with the response
}

// A term is a chosen item.
type term struct {
	at      int // in the pool
	weight  float64
	loads   []float64 // by item of the pool: this term's weight in a regression of that item
	inverse []float64 // by term: its row of the inverse of the terms' Gram matrix
}

// add makes an item a term, given its products with every item, the ridge
// included. It takes that slice over.
func (s *sweep) add(at int, products []float64) {
	withTerms := make([]float64, len(s.terms))
	for i, t := range s.terms {
		withTerms[i] = products[t.at]
	}
	for i, t := range s.terms {
		floats.AddScaled(products, -withTerms[i], t.loads)
	}
	variance := s.variances[at]
	added := term{at: at, weight: s.covariances[at] / variance, loads: products}
	for i, product := range products {
		added.loads[i] = product / variance
		s.variances[i] -= product * added.loads[i]
		s.covariances[i] -= product * added.weight
	}
	for _, t := range s.terms {
		added.inverse = append(added.inverse, -t.loads[at]/variance)
	}
	added.inverse = append(added.inverse, 1/variance)
	for i := range s.terms {
		t := &s.terms[i]
		t.inverse = append(t.inverse, 0)
		t.subtract(t.loads[at], &added)
	}
	s.terms = append(s.terms, added)
}

// drop takes out the term with the given index.
func (s *sweep) drop(index int) {
	dropped := s.terms[index]
	pivot := dropped.inverse[index]
	for i, load := range dropped.loads {
		s.variances[i] += load * load / pivot
		s.covariances[i] += load * dropped.weight / pivot
	}
	s.terms = slices.Delete(s.terms, index, index+1)
	for i := range s.terms {
		t := &s.terms[i]
		t.subtract(t.inverse[index]/pivot, &dropped)
		t.inverse = slices.Delete(t.inverse, index, index+1)
	}
}

func (t *term) subtract(share float64, other *term) {
	t.weight -= share * other.weight
	floats.AddScaled(t.loads, -share, other.loads)
	floats.AddScaled(t.inverse, -share, other.inverse)
}

// worth is how far the loss would rise without a term.
func (s *sweep) worth(index int) float64 {
	t := &s.terms[index]
	return t.weight * t.weight / t.inverse[index] / 2
}
