package refine

import (
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// withoutPatches drops the rules that only patch a threshold. Where the true one
// lies inside a bin, the search may have split that bin by some other column.
// Such a rule goes if the labels do about as well once the threshold is settled.
func (r *run) withoutPatches(l list, index encode.Index) list {
	const triedRows = 2_000_000 // in all the trials that fail, since each passes over every row
	patience := max(4, triedRows/r.Rows.Len())
	for at := len(l.rules) - 1; at >= 0 && patience > 0 && r.Goal.MaxRate == 0 && r.ctx.Err() == nil; at-- {
		column, edge, patches := r.searchers[0].patchedBy(l, at)
		if !patches || l.rules[at].prior != notPrior {
			continue
		}
		only := func(t test) bool {
			return t.Column == column && slices.ContainsFunc(t.Bins.Edges(nil), func(own int) bool { return edge-1 <= own && own <= edge+1 })
		}
		if r.settled(l.without(at), index, only).utility() >= r.settled(l, index, only).utility()-r.price {
			l = l.without(at)
		} else {
			patience--
		}
	}
	return l
}

// patchedBy returns another rule's threshold, if the rows whose class a rule
// changes lie nearly all in the two bins beside it.
func (s *searcher) patchedBy(l list, at int) (column, edge int, found bool) {
	own, rest := l.rules[at], l.without(at)
	s.decide(rest, at)
	changed := rowset.New(s.rows.Len())
	for class, rows := range s.outcome.classes() {
		if class != own.class {
			changed.Toggle(rows)
		}
	}
	changed.Keep(own.covers)
	count := changed.Len()
	for _, other := range rest.rules {
		for _, t := range other.tests {
			if !s.columns[t.Column].Ordered || !slices.ContainsFunc(own.tests, func(mine test) bool { return mine.Column == t.Column }) {
				continue
			}
			for _, edge := range t.Bins.Edges(nil) {
				s.index.Passing(&encode.Condition{Column: t.Column, Bins: encode.Span(edge-1, min(edge+1, s.columns[t.Column].Missing()))}, s.scratch)
				if 10*changed.Shared(s.scratch) >= 9*count {
					return t.Column, edge, true
				}
			}
		}
	}
	return 0, 0, false
}

// utility is the summed weight, times their class's, of the real rows that the list decides rightly.
func (f *finisher) utility() (sum float64) {
	f.outcome.decide(f.list, 0, f.all)
	for class, rows := range f.outcome.classes() {
		sum += f.classWeights[class] * f.classWeightsOf(rows)[class]
	}
	return sum
}
