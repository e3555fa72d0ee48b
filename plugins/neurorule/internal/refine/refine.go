// Package refine turns a network's candidate rules into a short ordered list.
// It maximises the utility of the class that each row gets, less a price for
// each condition.
package refine

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/ruleset"
)

// A Teacher is the pruned network, as refinement sees it.
type Teacher interface {
	// Probabilities returns, row after row, the probability of each class.
	Probabilities(rows encode.Rows) []float32
	// Candidate returns conditions around a row, the most important first.
	Candidate(row []uint8, class int) []encode.Condition
}

// A Problem is all that refinement works from.
type Problem struct {
	Target   ruleset.Target
	Examples *encode.Examples
	Columns  []encode.Column // at most MaxColumns
	Rows     encode.Rows
	Teacher  Teacher // nil to search on the labels alone
	Doubtful []bool  // nil, or by column: it did not help the network on unseen rows
	Priors   []Prior
	Trial    *Trial // nil, or where to go on from
	Goal     plugins.Goal
	Progress func(done float64)

	KeepChance bool // return the list even if it does not beat chance
}

// BestDefault returns the class of greatest utility that may be the default.
func (p *Problem) BestDefault(utilities []float64) (best int) {
	barred := p.barredDefault()
	for class, utility := range utilities {
		if class != barred && (best == barred || utility > utilities[best]) {
			best = class
		}
	}
	return best
}

// barredDefault is the class that only rules may decide, or -1. Where few rows
// are flagged, each flag needs a reason.
func (p *Problem) barredDefault() int {
	const commonShare = 0.2
	positive := slices.Index(p.Target.Classes, p.Target.Positive)
	if p.Goal.MaxRate > 0 {
		return positive
	}
	if weights := p.Examples.ClassWeights(); p.Goal.MaximizeF1 && weights[positive] < commonShare*floats.Sum(weights) {
		return positive
	}
	return -1
}

// A Result is an ordered list of rules. Only those from a prior have an id.
type Result struct {
	Rules        []ruleset.Rule
	Default      int
	ClassWeights []float64 // those that the goal came to
}

const (
	chains     = 2      // searches that run side by side
	searchRows = 10_000 // a larger table is searched on a sample
	polishRows = 32_000 // and then polished on a larger one
	longList   = 64     // conditions

	// Work is counted in steps of a nanosecond or so, in each chain.
	workPerCondition = 400_000
	mostWork         = 26_000_000
	resumedWork      = 0.5        // the share of that which is left after a trial of formulas
	polishPerRow     = 300        // for a long list
	fittingWork      = 40_000_000 // for bringing a list within a cap or a rate
)

// A run is one refinement under way.
type run struct {
	*Problem
	ctx    context.Context
	random *rand.Rand

	classWeights []float64
	positive     int     // the positive class, or -1
	f1           float64 // of the best list so far, where F1 is the aim
	price        float64 // of a condition, in rows
	deposit      float64 // the share of a formula's charge that each test of it pays

	space     *space
	searchers [chains]*searcher
}

// Refine returns the best list that it finds or, if ctx ends first, the best so far.
func Refine(ctx context.Context, p *Problem, random *rand.Rand) Result {
	r := &run{Problem: p, ctx: ctx, random: random}
	all := gatherEvidence(p)
	r.aim(all)
	sample := all
	if all.rows.Len() > searchRows*5/4 {
		sample = all.thinned(searchRows, random)
	} else {
		all.topUp(p, random)
	}
	r.enter(sample)
	r.keepOneChainPlain()
	start := r.firstLists
	if p.Trial != nil {
		start = r.resumedLists
	}
	lists := start()
	work := min(mostWork, workPerCondition*(2+max(lists[0].size(), lists[1].size())))
	if p.Trial != nil {
		work = int(resumedWork * float64(work))
	}
	r.Progress(0.2)
	best := r.bestOfChains(func(s *searcher, chain, price int) list { return s.explore(lists[chain], price, work/2) })
	r.Progress(0.5)
	r.review(best)
	best = r.bestOfChains(func(s *searcher, _, price int) list {
		s.allowOnly(s.formulasOf(best))
		explored := s.explore(s.sweep(best, price), price, work/2)
		if p.Trial != nil && all.rows.Len() > trialRows {
			return explored // formulas that paid on fewer rows pay on these
		}
		return s.dropIdleFormulas(explored, price)
	})
	r.Progress(0.8)
	if sample != all && (ctx.Err() == nil || p.Goal.MaxRate > 0) {
		// A long list has few rows for each rule, and has not settled: it needs every row, and more search.
		polish := 0
		if best.size() > longList {
			polish = polishPerRow * all.rows.Len()
		} else if all.rows.Len() > polishRows*5/4 && p.Goal.MaxRate == 0 {
			all = all.thinned(polishRows, random)
		}
		r.enter(all)
		best = r.searchers[0].adopt(best)
		r.review(best)
		best = r.bestOfChains(func(s *searcher, _, price int) list {
			s.allowOnly(s.formulasOf(best))
			return s.explore(s.build(s.sweep(best, price), price, firstPatience, nil), price, polish)
		})
	}
	best = r.meetCaps(best, fittingWork)
	if p.Goal.MaxRate > 0 {
		best = r.meetRate(best, fittingWork)
	}
	result := r.finish(best)
	r.nameAfterPriors(result.Rules)
	return result
}

// firstPatience is how many failures end the filling of a new list.
const firstPatience = 8

func (r *run) enter(e *evidence) {
	r.space = newSpace(r.Columns, e)
	for c, doubtful := range r.Doubtful {
		if doubtful {
			r.space.columns[c].penalty = costUnit
		}
	}
	for c := range r.space.columns {
		if column := &r.space.columns[c]; column.Size > 0 {
			column.deposit = int(costUnit * max(column.reuse(), r.deposit*column.Charge))
			column.penalty += column.deposit + int(costUnit*testPenalty)
		}
	}
	r.space.setUtility(r.classWeights)
	for chain := range r.searchers {
		r.searchers[chain] = newSearcher(r, rand.New(rand.NewPCG(r.random.Uint64(), 0)))
	}
}

// intPrice is the price in the unit of the utilities.
func (r *run) intPrice() int { return int(max(1, min(r.price*r.space.unit, math.MaxInt32))) }

// bestOfChains runs a job in each chain, and returns the best of their lists.
func (r *run) bestOfChains(job func(s *searcher, chain, price int) list) list {
	var lists [chains]list
	var values [chains]int
	price := r.intPrice()
	parallel.Each(chains, func(chain int) {
		s := r.searchers[chain]
		lists[chain] = job(s, chain, price)
		values[chain] = s.value(lists[chain], price)
	})
	return lists[slices.Index(values[:], slices.Max(values[:]))]
}

// firstLists builds a list in each chain: from the expert's rules, or else
// with another of the weightiest classes as each one's default. The price
// falls as the errors do.
func (r *run) firstLists() (lists [chains]list) {
	s := r.searchers[0]
	var classes []int
	utility := make([]int, len(s.utility))
	for class := range utility {
		utility[class] = sumOfUtility(s.all, s.utility[class])
		if class != s.neverDefault {
			classes = append(classes, class)
		}
	}
	slices.SortStableFunc(classes, func(a, b int) int { return cmp.Compare(utility[b], utility[a]) })
	for chain := range lists {
		lists[chain].defaultClass = classes[chain%len(classes)]
		if s.priors != nil {
			allowed := slices.DeleteFunc(slices.Clone(s.priors), func(prior *rule) bool { return !r.searchers[chain].allows(prior) })
			lists[chain] = s.chooseDefault(list{allowed, classes[0]})
		}
	}
	best := lists[0]
	for round := 0; round < 2 && r.ctx.Err() == nil; round++ {
		r.review(best)
		best = r.bestOfChains(func(s *searcher, chain, price int) list {
			lists[chain] = s.build(lists[chain], price, firstPatience, nil)
			return lists[chain]
		})
	}
	r.review(best)
	return lists
}
