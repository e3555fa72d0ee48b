package scoring

import (
	"math"
	"slices"
	"sort"

	"github.com/neurorule/nrhost/internal/scorecard"
)

// A Cutoff says what would happen if the bands flagged every score from Score up or,
// under a descending order, every score below it. Rules that test anything else keep their decisions.
type Cutoff struct {
	Score   float64 `json:"score"`
	Flagged float64 `json:"flagged"` // the fraction of all rows
	Recall  float64 `json:"recall"`

	// UnflaggedPositiveRate is the positive rate among the other rows, or 0 if there are none.
	UnflaggedPositiveRate float64 `json:"unflagged_positive_rate"`

	Current bool `json:"current"` // the rules decide so now
}

// rankForCutoff is [ruleset.RuleSet.Rank], but no cut-off passes a rule that tests more than the score.
func (t *Tally) rankForCutoff(position int, score float64) float64 {
	switch {
	case scorecard.TestsOnlyScore(t.rules, position):
		return t.rules.Rank(position, score)
	case t.rules.Rule(position).Then == t.rules.Target.Positive:
		return math.Inf(1)
	}
	return math.Inf(-1)
}

// ListCutoffs returns a cut-off for each band's edge and each twentieth of the rows, the
// one that flags fewest first. It is nil unless the rules have a score and the rows have both classes.
func (t *Tally) ListCutoffs() (cutoffs []Cutoff) {
	const quantileCount = 20
	if t.rules.Target.Score == "" {
		return nil
	}
	curve := newROC(t.groupByRank(t.rankForCutoff))
	if !curve.hasBothClasses() {
		return nil
	}
	isDescending, sign := t.rules.Target.Descending, float64(t.rules.Target.ScoreSign())
	var ranks []float64 // of the cut-offs
	for _, band := range scorecard.ListBands(t.rules)[1:] {
		ranks = append(ranks, sign*band.From)
	}
	for quantile := 1; quantile < quantileCount; quantile++ {
		weight := curve.all.weight() * float64(quantile) / quantileCount
		index := sort.Search(len(curve.ranks)-1, func(i int) bool { return curve.above[i+1].weight() >= weight })
		if isDescending {
			index++ // the cut-off itself is not flagged
		}
		if index < len(curve.ranks) && math.Abs(curve.ranks[index]) < math.MaxFloat64 {
			ranks = append(ranks, curve.ranks[index])
		}
	}
	slices.Sort(ranks)
	current, hasCutoff := scorecard.FindCutoff(t.rules)
	for _, rank := range slices.Backward(slices.Compact(ranks)) {
		score := sign*rank + 0 // adding 0 turns -0 into 0
		flagged := curve.above[sort.Search(len(curve.ranks), func(i int) bool { return curve.ranks[i] < rank || isDescending && curve.ranks[i] == rank })]
		c := Cutoff{Score: score, Flagged: flagged.weight() / curve.all.weight(), Recall: flagged.positive.weight / curve.all.positive.weight}
		if rest := curve.all.weight() - flagged.weight(); rest > 0 {
			c.UnflaggedPositiveRate = (curve.all.positive.weight - flagged.positive.weight) / rest
		}
		c.Current = hasCutoff && score == current
		cutoffs = append(cutoffs, c)
	}
	return cutoffs
}
