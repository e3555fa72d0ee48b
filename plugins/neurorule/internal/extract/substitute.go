package extract

import (
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// A layer is a network taken apart at its hidden units.
type layer struct {
	*extraction
	classes    []int32  // the network's, by row
	byClusters *coverer // its atoms are ranges of one unit's clusters
	byInputs   *coverer
	units      []*unit
}

// A unit is a hidden unit, as a table from its inputs to its clusters.
type unit struct {
	clusters []int32 // by row
	byInputs *coverer
	split    *layer // a sub-network that models it; nil unless it has many inputs
	covers   map[encode.BinSet][]term
}

func (x *extraction) newLayer(n *network.Network, maySplit bool) (*layer, error) {
	predictor := n.Predictor()
	l := &layer{extraction: x, classes: predictor.Classes(x.rows), byClusters: x.newCoverer()}
	var live []int
	var activations [][]float32
	hidden := predictor.Hidden(x.rows)
	_, fanOut := n.Fans()
	for u, links := range fanOut {
		if links == 0 {
			continue
		}
		values := make([]float32, len(hidden))
		for row := range hidden {
			values[row] = hidden[row][u]
		}
		live, activations = append(live, u), append(activations, values)
	}
	mask, _ := linkMask(n, live...)
	l.byInputs = x.inputCoverer(n, mask)
	for i, clusters := range cluster(activations, l.classes) {
		count := int(slices.Max(clusters)) + 1
		if count >= encode.MaxBins {
			return nil, ErrTooMany
		}
		for k := 1; k < count; k++ {
			for _, bins := range []encode.BinSet{encode.Span(0, k), encode.Span(k, count)} {
				l.byClusters.atoms = append(l.byClusters.atoms, &atom{encode.Condition{Column: i, Bins: bins}, x.rowsWhere(clusters, bins)})
			}
		}
		mask, fanIn := linkMask(n, live[i])
		u := &unit{clusters: clusters, byInputs: x.inputCoverer(n, mask), covers: map[encode.BinSet][]term{}}
		if maySplit && fanIn > x.FanIn && count > 1 {
			// A sub-network that is too tangled only fails to help.
			u.split, _ = x.newLayer(x.Model(mask, x.rows, clusters, count), false)
		}
		l.units = append(l.units, u)
	}
	return l, nil
}

// terms covers, in terms of inputs, the rows that the network gives one of
// the classes: it covers them in terms of clusters, and substitutes.
func (l *layer) terms(classes encode.BinSet) ([]term, error) {
	wanted := l.rowsWhere(l.classes, classes)
	byClusters, err := l.byClusters.cover(wanted, nil)
	if err != nil {
		return nil, err
	}
	var terms []term
	for _, t := range byClusters {
		products := []term{l.byInputs.newTerm(nil)}
		for _, a := range t.atoms {
			factors, err := l.unitTerms(l.units[a.Column], a)
			if err != nil {
				return nil, err
			}
			products = l.multiply(products, factors, t.rows)
			if len(products) > 4*l.Limit {
				return nil, ErrTooMany
			}
		}
		if err := l.ctx.Err(); err != nil {
			return nil, err
		}
		terms = append(terms, products...)
	}
	return l.byInputs.cover(wanted, terms)
}

// multiply keeps only as many of the products as the target rows need, which
// also drops those that no record can satisfy.
func (l *layer) multiply(left, right []term, target rowset.Set) []term {
	var products []term
	for _, a := range left {
		open := slices.Clone(a.rows)
		open.Keep(target)
		for _, b := range fewest(right, open) {
			products = append(products, l.byInputs.newTerm(slices.Concat(a.atoms, b.atoms)))
		}
	}
	return fewest(products, target)
}

// unitTerms covers a range of a unit's clusters in terms of its inputs. Where
// its sub-network is wrong, the unit's own table puts that right.
func (l *layer) unitTerms(u *unit, clusters *atom) (terms []term, err error) {
	if terms, known := u.covers[clusters.Bins]; known {
		return terms, nil
	}
	if u.split != nil {
		terms, _ = u.split.terms(clusters.Bins)
	}
	terms, err = u.byInputs.cover(clusters.rows, terms)
	if err == nil {
		u.covers[clusters.Bins] = terms
	}
	return terms, err
}
