package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
	"github.com/neurorule/nrhost/ruleset"
)

// A finisher writes a list in the rule model, and settles each threshold on
// the real rows' own values, where the search saw only bins.
type finisher struct {
	*run
	list    list // its rules cover the real rows, in their own order
	written []ruleset.Rule
	passes  [][]rowset.Set // by rule, then test
	index   encode.Index   // of the real rows, for the columns that the list tests
	all     rowset.Set
	outcome outcome
	spare   float64 // the weight that may still be decided as positive
}

func (r *run) finish(l list) Result {
	var tested []int
	for _, found := range l.rules {
		for _, t := range found.tests {
			tested = append(tested, t.Column)
		}
	}
	index := encode.NewIndexOn(slices.Compact(slices.Sorted(slices.Values(tested))), r.Columns, r.Rows)
	f := r.settled(r.withoutPatches(l, index), index, func(test) bool { return true })
	if r.Priors == nil && !r.KeepChance && !f.beatsChance() {
		utilities := r.Examples.ClassWeights()
		floats.Mul(utilities, r.classWeights)
		return Result{Default: r.BestDefault(utilities), ClassWeights: r.classWeights}
	}
	return Result{Rules: f.ordered(), Default: l.defaultClass, ClassWeights: r.classWeights}
}

// settled writes a list, and settles the thresholds of the wanted tests.
func (r *run) settled(l list, index encode.Index, wanted func(test) bool) *finisher {
	rows := r.Rows.Len()
	f := &finisher{run: r, index: index, list: list{defaultClass: l.defaultClass}, all: rowset.All(rows), outcome: newOutcome(r.Examples.Classes, rows)}
	f.spare = math.Inf(1)
	if r.Goal.MaxRate > 0 {
		f.spare = r.allowed() - r.searchers[0].tallyOf(l, r.positive).flagged
	}
	for _, found := range l.rules {
		f.add(found)
	}
	for at, found := range l.rules {
		for i := range found.tests {
			if found.prior == notPrior && wanted(found.tests[i]) && r.ctx.Err() == nil && f.written[at].When[i].Kind == ruleset.Within {
				f.settle(at, i, true)
				f.settle(at, i, false)
			}
		}
	}
	return f
}

func (f *finisher) add(found *rule) {
	own := *found
	own.covers = slices.Clone(f.all)
	written := ruleset.Rule{Then: f.Target.Classes[found.class]}
	passes := rowset.Several(len(found.tests), f.Rows.Len())
	for i, t := range found.tests {
		f.index.Passing(&t.Condition, passes[i])
		own.covers.Keep(passes[i])
		written.When = append(written.When, f.Columns[t.Column].Test(t.Bins))
	}
	if found.prior != notPrior {
		written = *f.Priors[found.prior].Rule
	}
	f.list.rules, f.written, f.passes = append(f.list.rules, &own), append(f.written, written), append(f.passes, passes)
}

// ordered drops the rules that decide no real row, and puts the larger first
// among neighbours of one class, whose order changes no decision.
func (f *finisher) ordered() (rules []ruleset.Rule) {
	left := f.all
	for first := 0; first < len(f.written); first++ {
		best, most := first, -1
		for i := first; i < len(f.written) && f.written[i].Then == f.written[first].Then && (i == first || f.Priors == nil); i++ {
			if taken := left.Shared(f.list.rules[i].covers); taken > most {
				best, most = i, taken
			}
		}
		f.written[first], f.written[best] = f.written[best], f.written[first]
		f.list.rules[first], f.list.rules[best] = f.list.rules[best], f.list.rules[first]
		left.Remove(f.list.rules[first].covers)
		if most > 0 {
			rules = append(rules, f.written[first])
		}
	}
	return rules
}
