package extract

import (
	"errors"
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// ErrTooMany says that a cover would pass the limit on rules.
var ErrTooMany = errors.New("too many rules")

// An atom is the simplest condition on an input, and the rows that pass it.
type atom struct {
	encode.Condition
	rows rowset.Set
}

// A term is an `and` of atoms.
type term struct {
	atoms []*atom
	rows  rowset.Set
}

// A coverer finds terms that hold for all of some rows and for no other.
// Combinations that no row has may fall on either side.
type coverer struct {
	atoms []*atom
	all   rowset.Set
	limit int
}

func (c *coverer) newTerm(atoms []*atom) term {
	t := term{atoms, slices.Clone(c.all)}
	for _, a := range atoms {
		t.rows.Keep(a.rows)
	}
	return t
}

func (c *coverer) others(wanted rowset.Set) rowset.Set {
	others := slices.Clone(c.all)
	others.Remove(wanted)
	return others
}

// cover returns an exact cover of the wanted rows. It takes what it can from
// the given terms, and grows terms for any rows that those leave.
func (c *coverer) cover(wanted rowset.Set, given []term) ([]term, error) {
	barred, left := c.others(wanted), slices.Clone(wanted)
	var terms []term
	take := func(t term) {
		t = c.widen(t, wanted, barred)
		terms = append(terms, t)
		left.Remove(t.rows)
	}
	for _, t := range given {
		if t.rows.Shared(barred) == 0 && t.rows.Shared(left) > 0 {
			take(t)
		}
	}
	for row := range wanted.Rows() {
		if !left.Has(row) {
			continue
		}
		if len(terms) > 2*c.limit {
			return nil, ErrTooMany
		}
		take(c.grow(row, left, barred))
	}
	terms = fewest(terms, wanted)
	if len(terms) > c.limit {
		return nil, ErrTooMany
	}
	return terms, nil
}

// grow adds atoms that hold for a row, by FOIL's information gain, until no
// barred row passes.
func (c *coverer) grow(row int, wanted, barred rowset.Set) term {
	var atoms []*atom
	wanted, barred = slices.Clone(wanted), slices.Clone(barred)
	for bad := barred.Len(); bad > 0; bad = barred.Len() {
		var best *atom
		bestGain, purity := math.Inf(-1), float64(wanted.Len())/float64(wanted.Len()+bad)
		for _, a := range c.atoms {
			if !a.rows.Has(row) {
				continue
			}
			good, stillBad := float64(a.rows.Shared(wanted)), a.rows.Shared(barred)
			if gain := good * math.Log(good/(good+float64(stillBad))/purity); stillBad < bad && gain > bestGain {
				best, bestGain = a, gain
			}
		}
		atoms = append(atoms, best)
		wanted.Keep(best.rows)
		barred.Keep(best.rows)
	}
	return c.newTerm(atoms)
}

// widen drops atoms, or swaps them for weaker ones, as long as no barred row
// gets in. It makes the change that lets in most wanted rows first.
func (c *coverer) widen(t term, wanted, barred rowset.Set) term {
	for {
		best, most := t, t.rows.Shared(wanted)
		for i, old := range t.atoms {
			rest := c.newTerm(slices.Concat(t.atoms[:i], t.atoms[i+1:]))
			if rest.rows.Shared(barred) == 0 {
				if gained := rest.rows.Shared(wanted); gained > most || gained == most && len(best.atoms) == len(t.atoms) {
					best, most = rest, gained
				}
				continue
			}
			danger := slices.Clone(rest.rows)
			danger.Keep(barred)
			for _, a := range c.atoms {
				if a.Column == old.Column && a.rows.Shared(danger) == 0 && a.rows.Shared(rest.rows) > most && a.rows.Shared(t.rows) == t.rows.Len() {
					best, most = c.newTerm(append(slices.Clone(rest.atoms), a)), a.rows.Shared(rest.rows)
				}
			}
		}
		if slices.Equal(best.atoms, t.atoms) {
			return t
		}
		t = best
	}
}

// fewest picks terms greedily until they cover all the wanted rows that any
// does, then drops those that the later picks have made needless.
func fewest(terms []term, wanted rowset.Set) (picked []term) {
	for left := slices.Clone(wanted); ; {
		best, most := term{}, 0
		for _, t := range terms {
			if covered := t.rows.Shared(left); covered > most || covered == most && len(t.atoms) < len(best.atoms) {
				best, most = t, covered
			}
		}
		if most == 0 {
			break
		}
		picked = append(picked, best)
		left.Remove(best.rows)
	}
	for i := len(picked) - 1; i >= 0; i-- {
		own := slices.Clone(picked[i].rows)
		for k, other := range picked {
			if k != i {
				own.Remove(other.rows)
			}
		}
		if own.Shared(wanted) == 0 {
			picked = slices.Delete(picked, i, i+1)
		}
	}
	return picked
}
