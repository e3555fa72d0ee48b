package scoring

import (
	"cmp"
	"maps"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// A PairedAUC compares how two rule sets rank the same rows. Both need a positive class.
type PairedAUC struct {
	rules  [2]*ruleset.RuleSet
	levels map[[2]float64]*level // by the rank under each
}

// NewPairedAUC returns an empty comparison.
func NewPairedAUC(before, after *ruleset.RuleSet) *PairedAUC {
	return &PairedAUC{rules: [2]*ruleset.RuleSet{before, after}, levels: map[[2]float64]*level{}}
}

// Add counts the same rows as each rule set decided them. The labels and
// weights are taken from the first.
func (p *PairedAUC) Add(before, after Rows) {
	positive := positiveClass(p.rules[0])
	for row, label := range before.Labels {
		ranks := [2]float64{before.rank(p.rules[0], row), after.rank(p.rules[1], row)}
		levelAt(p.levels, ranks).count(label == positive, before.mass(row))
	}
}

// Difference returns the second AUC less the first, with DeLong's paired 95%
// interval. It is false unless the rows hold the positive class and another.
func (p *PairedAUC) Difference() (float64, Interval, bool) {
	pairs := slices.SortedFunc(maps.Keys(p.levels), func(a, b [2]float64) int { return slices.Compare(a[:], b[:]) })
	var curves [2]*roc
	for side := range curves {
		levels := map[float64]*level{}
		for _, ranks := range pairs {
			levelAt(levels, ranks[side]).add(p.levels[ranks])
		}
		curves[side] = newROC(levels)
	}
	if !curves[0].hasBothClasses() {
		return 0, Interval{}, false
	}
	before, _ := curves[0].auc()
	after, _ := curves[1].auc()
	difference, variance := after-before, 0.0
	for _, ranks := range pairs {
		positiveBefore, negativeBefore := curves[0].placements(curves[0].index(ranks[0]))
		positiveAfter, negativeAfter := curves[1].placements(curves[1].index(ranks[1]))
		variance += curves[0].variance(p.levels[ranks], positiveAfter-positiveBefore-difference, negativeAfter-negativeBefore-difference)
	}
	return difference, NormalInterval(difference, variance), true
}

func (c *roc) index(rank float64) int {
	i, _ := slices.BinarySearchFunc(c.ranks, rank, func(a, b float64) int { return cmp.Compare(b, a) })
	return i
}
