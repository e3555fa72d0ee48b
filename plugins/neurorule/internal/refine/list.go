package refine

import (
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// A rule never changes once it is made, so lists can share it.
type rule struct {
	tests      []test // in the order of their columns
	class      int
	size, cost int
	prior      int // the index of the expert's rule that this is, or notPrior
	covers     rowset.Set
}

const notPrior = -1

// A list is an ordered list of rules and its default class.
type list struct {
	rules        []*rule
	defaultClass int
}

func (l list) with(at int, r *rule) list {
	return list{slices.Concat(l.rules[:at], []*rule{r}, l.rules[at:]), l.defaultClass}
}

func (l list) without(at int) list {
	return list{slices.Concat(l.rules[:at], l.rules[at+1:]), l.defaultClass}
}

func (l list) size() (conditions int) {
	for _, r := range l.rules {
		conditions += r.size
	}
	return conditions
}

func totals(tests []test) (size, cost int) {
	cost = costOfRule
	for i := range tests {
		size, cost = size+tests[i].size, cost+tests[i].cost
	}
	return size, cost
}

func (s *space) newTests(conditions []encode.Condition) []test {
	tests := make([]test, len(conditions))
	for i, c := range conditions {
		tests[i] = s.newTest(c)
	}
	return sortTests(tests)
}

func sortTests(tests []test) []test {
	slices.SortFunc(tests, func(a, b test) int { return a.Column - b.Column })
	return tests
}

// An outcome holds, by class, the rows that are given that class.
type outcome []rowset.Set

// decide sets the outcome for the rows that get past the first rules of a list.
func (o outcome) decide(l list, past int, all rowset.Set) {
	for _, rows := range o {
		clear(rows)
	}
	left := o[len(o)-1]
	copy(left, all)
	for _, r := range l.rules[:past] {
		left.Remove(r.covers)
	}
	for _, r := range l.rules[past:] {
		left.Move(r.covers, o[r.class])
	}
	o[l.defaultClass].Toggle(left)
}

// newOutcome makes one more set than there are classes, as room to work in.
func newOutcome(classes, rows int) outcome { return rowset.Several(classes+1, rows) }

func (o outcome) classes() []rowset.Set { return o[:len(o)-1] }
