package refine

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

// A formula's charge is paid once by a list, however many rules test it. The
// search judges one rule at a time, so each test pays a deposit on that charge,
// and whole lists are then compared with and without each formula.
const (
	trialRows        = 5000      // that formulas are fitted and chosen on
	trialWork        = 1_000_000 // steps of each chain, after the first lists
	trialDeposit     = 0.35      // of the charge, while formulas compete
	longestStaircase = 30        // conditions; no single sum replaces a longer list
	testPenalty      = 0.25      // conditions, so that a plain test wins a tie

	// Near a fitted sum's threshold the classes are most mixed, so a further
	// test of that sum finds patterns by chance. It costs so many more conditions.
	reusePenalty = 2.0
)

// Sample returns the examples, or of a large table those that say most about
// where the classes meet, weighted to stand for all.
func Sample(p *Problem, random *rand.Rand) (*encode.Examples, encode.Rows) {
	if p.Rows.Len() <= trialRows {
		return p.Examples, p.Rows
	}
	weights := gatherEvidence(p).thinningFactors(trialRows, random)
	floats.Mul(weights, p.Examples.Weights)
	// The sample holds less evidence than the table, and chance plays more in it.
	floats.Scale(math.Sqrt(float64(trialRows)/float64(p.Rows.Len())), weights)
	examples, rows := p.Examples.Reweighted(weights)
	return examples, p.Rows.Select(rows)
}

// A Trial is what a short search with formulas came to.
type Trial struct {
	Columns []int // those that the search proper needs: the formulas that paid, and the first so many

	lists    [chains]list // over those columns, to start from
	f1       float64
	partners []int // of the blends, which only a table too small to be sampled has
}

// TryFormulas finds which of the formulas after the first so many columns pay
// their charges.
func TryFormulas(ctx context.Context, p *Problem, first int, random *rand.Rand) *Trial {
	r := &run{Problem: p, ctx: ctx, random: random, deposit: trialDeposit}
	evidence := gatherEvidence(p)
	r.aim(evidence)
	evidence.topUp(p, random)
	r.enter(evidence)
	r.keepOneChainPlain()
	lists := r.firstLists()
	best := r.bestOfChains(func(s *searcher, chain, price int) list {
		lists[chain] = s.dropIdleFormulas(s.explore(lists[chain], price, trialWork), price)
		return lists[chain]
	})
	lists[0] = r.tryAlone(best)

	t := &Trial{f1: r.f1, partners: evidence.partners}
	for c := range p.Columns {
		if c < first || slices.Contains(r.space.formulasOf(lists[0]), c) {
			t.Columns = append(t.Columns, c)
		}
	}
	for chain, l := range lists {
		t.lists[chain].defaultClass = l.defaultClass
		for _, found := range l.rules {
			moved := &rule{tests: slices.Clone(found.tests), class: found.class}
			for i := range moved.tests {
				moved.tests[i].Column = slices.Index(t.Columns, moved.tests[i].Column)
			}
			t.lists[chain].rules = append(t.lists[chain].rules, moved)
		}
	}
	return t
}

// tryAlone builds a new list on each of the first fitted sums, and returns the
// best list of all. A long sum can replace a whole staircase of rules on
// cheaper formulas, which no small change would find.
func (r *run) tryAlone(best list) list {
	var sums []int
	for c := range r.Columns {
		if r.Columns[c].Fitted && len(sums) < chains {
			sums = append(sums, c)
		}
	}
	if sums == nil || best.size() > longestStaircase {
		return best
	}
	return r.bestOfChains(func(s *searcher, chain, price int) list {
		if chain >= len(sums) {
			return best
		}
		s.allowOnly(sums[chain : chain+1])
		if alone := s.build(list{defaultClass: best.defaultClass}, price, refillPatience, nil); s.value(alone, price) > s.value(best, price) {
			return alone
		}
		return best
	})
}

// resumedLists takes up the lists of a trial.
func (r *run) resumedLists() (lists [chains]list) {
	for chain, l := range r.Trial.lists {
		lists[chain] = r.searchers[chain].adopt(l)
	}
	r.f1 = r.Trial.f1
	r.review(lists[0])
	r.review(r.bestOfChains(func(s *searcher, chain, price int) list {
		lists[chain] = s.build(lists[chain], price, firstPatience, nil)
		return lists[chain]
	}))
	return lists
}

// keepOneChainPlain makes the last chain search without formulas, so that they
// must beat a list that was built without them.
func (r *run) keepOneChainPlain() { r.searchers[chains-1].allowOnly(nil) }

// allowOnly closes every formula's column but the given ones.
func (s *searcher) allowOnly(formulas []int) {
	for c := range s.columns {
		s.setClosed(c, s.columns[c].Size > 0 && !slices.Contains(formulas, c))
	}
}

func (s *searcher) setClosed(column int, closed bool) {
	if s.closed[column] != closed {
		s.closed[column] = closed
		clear(s.moves)
	}
}

func (s *searcher) allows(r *rule) bool {
	return !slices.ContainsFunc(r.tests, func(t test) bool { return s.closed[t.Column] })
}

// formulasOf returns the columns of the formulas that a list tests, the most
// heavily charged first.
func (s *space) formulasOf(l list) (columns []int) {
	for _, r := range l.rules {
		for i := range r.tests {
			if c := r.tests[i].Column; s.columns[c].Size > 0 && !slices.Contains(columns, c) {
				columns = append(columns, c)
			}
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(s.columns[b].Charge, s.columns[a].Charge) })
	return columns
}

// charges is what a list owes for its formulas, beyond the deposits in its rules' costs.
func (s *space) charges(l list) (cost int) {
	for _, c := range s.formulasOf(l) {
		cost += int(costUnit * (s.columns[c].Charge - s.columns[c].reuse()))
	}
	for _, r := range l.rules {
		for i := range r.tests {
			if c := &s.columns[r.tests[i].Column]; r.prior == notPrior {
				cost += int(costUnit*c.reuse()) - c.deposit
			}
		}
	}
	return cost
}

// withoutFormula closes a formula's column, and builds the list up again without it.
func (s *searcher) withoutFormula(l list, column, price int) list {
	s.setClosed(column, true)
	l.rules = slices.DeleteFunc(slices.Clone(l.rules), func(r *rule) bool { return !s.allows(r) })
	return s.build(l, price, refillPatience, nil)
}

// dropIdleFormulas removes each formula that the list does as well without.
// Another formula may take its place, and is then tried in turn.
func (s *searcher) dropIdleFormulas(l list, price int) list {
	var tried []int
	for s.ctx.Err() == nil {
		untried := slices.DeleteFunc(s.formulasOf(l), func(c int) bool { return slices.Contains(tried, c) })
		if len(untried) == 0 {
			break
		}
		tried = append(tried, untried[0])
		if trial := s.withoutFormula(l, untried[0], price); s.value(trial, price) >= s.value(l, price) {
			l = trial
		} else {
			s.setClosed(untried[0], false)
		}
	}
	return l
}

// reuse is what each test of a formula after the first costs beyond the usual.
func (c *column) reuse() float64 {
	if c.Fitted {
		return reusePenalty
	}
	return 0
}
