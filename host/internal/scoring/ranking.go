package scoring

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/neurorule/nrhost/ruleset"
)

// A Ranking says how well the rules put the positive class first. Rows of
// equal rank count as if in random order.
type Ranking struct {
	AUC         float64  `json:"auc"`
	AUCInterval Interval `json:"auc_interval"` // from DeLong's variance
	Gini        float64  `json:"gini"`
	KS          float64  `json:"ks"`
	Gains       []Gain   `json:"gains"` // for each tenth of the rows, the highest ranks first
}

// A Gain is a line of a gains table.
type Gain struct {
	Share  float64 `json:"share"`  // of all rows, down to this line
	Caught float64 `json:"caught"` // the share of the positive rows that are among those
	Lift   float64 `json:"lift"`   // Caught over Share
	Rate   float64 `json:"rate"`   // the share of this line's own rows that are positive
}

// A level holds the rows of one rank.
type level struct{ positive, negative mass }

func (l *level) count(positive bool, m mass) {
	if positive {
		l.positive.add(m)
	} else {
		l.negative.add(m)
	}
}

func (l *level) add(other *level) {
	l.positive.add(other.positive)
	l.negative.add(other.negative)
}

func (l *level) weight() float64 { return l.positive.weight + l.negative.weight }

func levelAt[K comparable](levels map[K]*level, key K) *level {
	l := levels[key]
	if l == nil {
		l = &level{}
		levels[key] = l
	}
	return l
}

// positiveClass is -1 for rules that have none.
func positiveClass(rules *ruleset.RuleSet) int32 {
	return int32(slices.Index(rules.Target.Classes, rules.Target.Positive))
}

// levels ranks the tally's rows, by the counts that its rules hold now.
func (t *Tally) levels() map[float64]*level { return t.groupByRank(t.rules.Rank) }

func (t *Tally) groupByRank(rank func(position int, score float64) float64) map[float64]*level {
	levels, positive := map[float64]*level{}, positiveClass(t.rules)
	if t.rules.Target.Score != "" {
		for _, key := range slices.SortedFunc(maps.Keys(t.byScore), func(a, b scored) int { return cmp.Compare(a.position, b.position) }) {
			levelAt(levels, rank(int(key.position), key.score)).add(t.byScore[key])
		}
		return levels
	}
	for position, cells := range t.cells {
		for class, cell := range cells {
			levelAt(levels, rank(position, 0)).count(int32(class) == positive, cell)
		}
	}
	return levels
}

// An roc is a curve through the levels, the highest rank first.
type roc struct {
	levels map[float64]*level
	ranks  []float64
	above  []level // for each rank, all the rows above it; then all rows
	all    level
}

func newROC(levels map[float64]*level) *roc {
	c := &roc{levels: levels, ranks: slices.Sorted(maps.Keys(levels)), above: []level{{}}}
	slices.Reverse(c.ranks)
	for _, rank := range c.ranks {
		c.all.add(levels[rank])
		c.above = append(c.above, c.all)
	}
	return c
}

func (c *roc) hasBothClasses() bool { return c.all.positive.weight > 0 && c.all.negative.weight > 0 }

// placements returns DeLong's components at the i-th rank: the share of negative
// rows that a positive one there beats, and of positive rows that beat a negative one.
func (c *roc) placements(i int) (ofPositive, ofNegative float64) {
	before, after := c.above[i], c.above[i+1]
	return 1 - (before.negative.weight+after.negative.weight)/2/c.all.negative.weight,
		(before.positive.weight + after.positive.weight) / 2 / c.all.positive.weight
}

// variance is a level's part in the variance of an AUC, from which its
// placements deviate by the given amounts.
func (c *roc) variance(l *level, ofPositive, ofNegative float64) float64 {
	p, n := ofPositive/c.all.positive.weight, ofNegative/c.all.negative.weight
	return l.positive.squares*p*p + l.negative.squares*n*n
}

func (c *roc) auc() (auc, variance float64) {
	for i, rank := range c.ranks {
		beats, _ := c.placements(i)
		auc += beats * c.levels[rank].positive.weight
	}
	auc /= c.all.positive.weight
	for i, rank := range c.ranks {
		ofPositive, ofNegative := c.placements(i)
		variance += c.variance(c.levels[rank], ofPositive-auc, ofNegative-auc)
	}
	return auc, variance
}

// caught returns the positive weight among the given share of the rows, from the top.
func (c *roc) caught(share float64) float64 {
	weight := share * c.all.weight()
	i := sort.Search(len(c.above), func(i int) bool { return c.above[i].weight() > weight })
	if i == len(c.above) {
		return c.all.positive.weight
	}
	before, at := c.above[i-1], c.levels[c.ranks[i-1]]
	return before.positive.weight + (weight-before.weight())*at.positive.weight/at.weight()
}

// rank ranks each tally's rows among themselves, since the scores of different
// rules are not on one scale. It returns nil if there is nothing to rank.
func rank(tallies []*Tally) *Ranking {
	if tallies[0].rules.Target.Positive == "" {
		return nil
	}
	var curves pooledROC
	for _, t := range tallies {
		if c := newROC(t.levels()); c.hasBothClasses() {
			curves.folds = append(curves.folds, c)
			curves.all.add(&c.all)
		}
	}
	if curves.folds == nil {
		return nil
	}
	r := &Ranking{KS: curves.ks(), Gains: curves.gains()}
	r.AUC, r.AUCInterval = curves.auc()
	r.Gini = 2*r.AUC - 1
	return r
}

// A pooledROC averages the curves of several folds.
type pooledROC struct {
	folds []*roc
	all   level
}

func (p *pooledROC) auc() (float64, Interval) {
	var auc, variance float64
	for _, c := range p.folds {
		share := c.all.weight() / p.all.weight()
		a, v := c.auc()
		auc, variance = auc+share*a, variance+share*share*v
	}
	auc = min(auc, 1)
	// A perfect or constant ranking has no variance to go by.
	rows := min(p.all.positive.effectiveRows(), p.all.negative.effectiveRows())
	if variance > 1e-20 {
		rows = auc * (1 - auc) / variance
	}
	return auc, wilson(auc, rows)
}

// caught returns the share of the positive rows among the top share of each fold.
func (p *pooledROC) caught(share float64) (caught float64) {
	for _, c := range p.folds {
		caught += c.caught(share)
	}
	return min(1, caught/p.all.positive.weight)
}

// ks is the widest gap between the shares of positive and of negative rows above a rank.
func (p *pooledROC) ks() (widest float64) {
	for _, c := range p.folds {
		for _, above := range c.above {
			share := above.weight() / c.all.weight()
			widest = max(widest, math.Abs(p.caught(share)-share))
		}
	}
	return min(1, widest*p.all.weight()/p.all.negative.weight)
}

func (p *pooledROC) gains() []Gain {
	const lines = 10
	gains, before := make([]Gain, lines), 0.0
	for i := range gains {
		share := float64(i+1) / lines
		caught := p.caught(share)
		rate := (caught - before) * lines * p.all.positive.weight / p.all.weight()
		gains[i], before = Gain{Share: share, Caught: caught, Lift: caught / share, Rate: max(0, min(1, rate))}, caught
	}
	return gains
}
