package refine

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// A searcher improves lists over one space, on one goroutine.
type searcher struct {
	*space
	ctx     context.Context
	teacher Teacher
	priors  []*rule
	caps    caps
	closed  []bool // by column: no new test may use it
	random  *rand.Rand

	neverDefault int // a class, or -1

	work       int // a clock that runs the same on every machine
	moves      map[uint64]move
	candidates map[[2]int][]encode.Condition // by row and class

	outcome             outcome
	inside, near, wrong rowset.Set
	passes              []rowset.Set
	chunks              []chunk
	scratch             rowset.Set
	gains, excluded     []rowGain // each has room for every row
	exclusions          []exclusion
	inner, outer        histogram
	found               encode.Condition
}

func newSearcher(p *run, random *rand.Rand) *searcher {
	sp, rows := p.space, p.space.rows.Len()
	s := &searcher{
		space: sp, ctx: p.ctx, teacher: p.Teacher, caps: uncapped, closed: make([]bool, len(sp.columns)), neverDefault: p.barredDefault(), random: random,
		moves: map[uint64]move{}, candidates: map[[2]int][]encode.Condition{},
		outcome: newOutcome(len(sp.belief), rows),
		inside:  rowset.New(rows), near: rowset.New(rows), wrong: rowset.New(rows),
		scratch: rowset.New(rows), gains: make([]rowGain, rows), excluded: make([]rowGain, rows), inner: make(histogram, sp.bins+groupSize), outer: make(histogram, sp.bins+groupSize),
	}
	for i, prior := range p.Priors {
		r := *s.newRule(sp.newTests(prior.Conditions), prior.Class)
		r.prior, r.size = i, prior.Rule.Conditions()
		r.cost = r.size * costOfPrior
		s.priors = append(s.priors, &r)
	}
	return s
}

// newRule makes a rule, or returns the expert's rule that says the same.
func (s *searcher) newRule(tests []test, class int) *rule {
	for _, prior := range s.priors {
		if prior.class == class && slices.Equal(prior.tests, tests) {
			return prior
		}
	}
	r := &rule{tests: tests, class: class, prior: notPrior, covers: slices.Clone(s.all)}
	r.size, r.cost = totals(tests)
	if s.priors != nil {
		r.cost += costOfNewRule
	}
	for _, prior := range s.priors {
		r.cost = min(r.cost, prior.costOfChangeTo(r))
	}
	for i := range tests {
		s.index.Passing(&tests[i].Condition, s.inside)
		r.covers.Keep(s.inside)
	}
	return r
}

// adopt remakes a list from another space.
func (s *searcher) adopt(l list) list {
	adopted := list{defaultClass: l.defaultClass}
	for _, r := range l.rules {
		tests := make([]test, len(r.tests))
		for i := range tests {
			tests[i] = s.newTest(r.tests[i].Condition)
		}
		adopted.rules = append(adopted.rules, s.newRule(tests, r.class))
	}
	return adopted
}

func (s *searcher) decide(l list, past int) {
	s.outcome.decide(l, past, s.all)
	s.work += len(s.all) * (len(l.rules) + len(s.outcome))
}

// value is minus the regret of the list's decisions, less the price of its rules.
func (s *searcher) value(l list, price int) (value int) {
	s.decide(l, 0)
	for class, rows := range s.outcome.classes() {
		value -= costUnit * s.regretOf(rows, class, math.MaxInt)
	}
	for i, r := range l.rules {
		value -= price * r.cost
		if i > 0 && r.class != l.rules[i-1].class {
			value -= price * costOfTurn
		}
	}
	return value - price*s.charges(l)
}

// place returns the position at which a rule adds most to a list, nearest to
// the given one among equals, and the value that it adds there.
func (s *searcher) place(l list, r *rule, near, price int) (at, value int) {
	gains := make([]int, len(l.rules)+2)
	left, taken := s.inside, s.near
	copy(left, r.covers)
	gainFrom := func(rows rowset.Set, class int) (gain int) {
		if class == r.class {
			return 0
		}
		mine, theirs := s.utility[r.class], s.utility[class]
		for row := range rows.Rows() {
			gain += int(mine[row] - theirs[row])
			s.work += 2
		}
		return gain
	}
	for i, other := range l.rules {
		clear(taken)
		left.Move(other.covers, taken)
		gains[i] = gainFrom(taken, other.class)
	}
	gains[len(l.rules)] = gainFrom(left, l.defaultClass)
	s.work += 2 * len(left) * len(l.rules)
	at = len(l.rules)
	for i := at; i >= 0; i-- {
		gains[i] += gains[i+1]
		if gains[i] > gains[at] || gains[i] == gains[at] && i >= near {
			at = i
		}
	}
	return at, costUnit*gains[at] - price*r.cost
}

// sweep improves each rule in turn, from last to first, moves it to its best
// position, and drops it if it does not pay. It repeats until little changes.
func (s *searcher) sweep(l list, price int) list {
	const passes = 3
	for range passes {
		before := l
		for _, r := range slices.Backward(before.rules) {
			if at := slices.Index(l.rules, r); at >= 0 && s.ctx.Err() == nil {
				l = s.revise(l, at, price)
			}
		}
		l = s.chooseDefault(l)
		if slices.Equal(l.rules, before.rules) {
			break
		}
	}
	return l
}

func (s *searcher) revise(l list, at, price int) list {
	r, rest := l.rules[at], l.without(at)
	s.decide(rest, at)
	tests, value := s.improve(r.tests, terms{r.class, price, s.caps.conditions - rest.size(), noAnchor, 1})
	revised := r
	if !slices.Equal(tests, r.tests) {
		revised = s.newRule(tests, r.class)
	}
	if revised == r && s.priors == nil && value > 0 && !s.positionMatters(rest, r) {
		return l
	}
	to, value := s.place(rest, revised, at, price)
	if s.priors != nil && revised != r {
		// Improving knows nothing of what it costs to depart from the expert.
		if oldTo, oldValue := s.place(rest, r, at, price); oldValue >= value {
			revised, to, value = r, oldTo, oldValue
		}
	}
	if value <= 0 || slices.Contains(rest.rules, revised) {
		return rest
	}
	return rest.with(to, revised)
}

// positionMatters reports whether the rule's position can matter.
func (s *searcher) positionMatters(l list, r *rule) bool {
	return slices.ContainsFunc(l.rules, func(other *rule) bool { return other.class != r.class })
}

func (s *searcher) chooseDefault(l list) list {
	s.decide(l, len(l.rules))
	left := s.outcome[l.defaultClass]
	least := s.regretOf(left, l.defaultClass, math.MaxInt)
	for class := range s.utility {
		if class == l.defaultClass || class == s.neverDefault {
			continue
		}
		if regret := s.regretOf(left, class, least); regret < least {
			least, l.defaultClass = regret, class
		}
	}
	return l
}

// regretOf is the utility that rows lose by getting a class in place of their
// best. It stops counting at the limit.
func (s *searcher) regretOf(rows rowset.Set, class, limit int) (regret int) {
	utility, suited := s.utility[class], s.bestClass[class]
	for w := 0; w < len(rows) && regret < limit; w++ {
		for word := rows[w] &^ suited[w]; word != 0; word &= word - 1 {
			row := 64*w + bits.TrailingZeros64(word)
			regret += int(s.bestUtility[row] - utility[row])
			s.work += 2
		}
	}
	return regret
}
