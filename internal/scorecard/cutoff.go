package scorecard

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A cut-off is the lowest score of the upper side. The positive class is decided
// from it up or, under a descending order, below it.

// A Band is the scores from From up to the next band's. The first From is -Inf.
type Band struct {
	From     float64
	Position int // of the first rule that tests only the score and passes, or of the default
}

// TestsOnlyScore reports whether the rule at a position is a band with no test of anything else.
func TestsOnlyScore(rules *ruleset.RuleSet, position int) bool {
	return rules.IsBand(position) && testsOnly(rules.Rule(position).When, rules.ScoreFeature())
}

// ListBands returns the bands of rules that have a score, the lowest scores first.
func ListBands(rules *ruleset.RuleSet) (bands []Band) {
	a := newBandAxis(rules, rules.ScoreFeature())
	ranges, values := a.listRanges(nil)
	for i, r := range ranges {
		band := Band{getEdge(rules, r.Low.Value, !r.Low.Open), a.outcome(values[i])}
		if last := len(bands) - 1; last >= 0 && bands[last].From == band.From {
			bands = bands[:last] // it lies between two whole numbers
		}
		bands = append(bands, band)
	}
	return slices.CompactFunc(bands, func(a, b Band) bool { return a.Position == b.Position })
}

// getEdge returns the lowest score above a threshold, or at it if isIncluded.
func getEdge(rules *ruleset.RuleSet, threshold float64, isIncluded bool) float64 {
	switch isInteger := rules.Features[rules.ScoreFeature()].Points != nil; {
	case isInteger && isIncluded:
		return math.Ceil(threshold) + 0 // adding 0 turns -0 into 0
	case isInteger:
		return math.Floor(threshold) + 1
	case isIncluded:
		return threshold
	}
	return ruleset.Round(threshold+math.Pow10(-ruleset.DefaultDecimals), ruleset.DefaultDecimals)
}

// FindCutoff returns false unless the rules have a score, and one edge parts the bands that decide the positive class from the others.
func FindCutoff(rules *ruleset.RuleSet) (float64, bool) {
	if rules.Target.Score == "" {
		return 0, false
	}
	return findCutoff(rules, rules.Target.Descending)
}

func findCutoff(rules *ruleset.RuleSet, isDescending bool) (float64, bool) {
	isFlagged := func(b Band) bool { return rules.Rule(b.Position).Then == rules.Target.Positive }
	sides := slices.CompactFunc(ListBands(rules), func(a, b Band) bool { return isFlagged(a) == isFlagged(b) })
	if len(sides) != 2 || isFlagged(sides[0]) != isDescending {
		return 0, false
	}
	return sides[1].From, true
}

// ListCutoffMoves returns one or two copies of the rules with another cut-off. Each has one of the
// two neighbouring edges moved there: first the current cut-off if that is one, and otherwise the nearer.
func ListCutoffMoves(rules *ruleset.RuleSet, cutoff float64) (candidates []*ruleset.RuleSet, err error) {
	if rules.Target.Score == "" {
		return nil, errors.New("the rules have no score")
	}
	cutoff = getEdge(rules, cutoff, true)
	err = fmt.Errorf("no rule tests only the score %s, so there is no cut-off to move", rules.Target.Score)
	for _, edge := range listNeighbouringEdges(rules, cutoff) {
		var moved *ruleset.RuleSet
		if moved, err = moveCutoff(rules, edge, cutoff); err == nil {
			candidates = append(candidates, moved)
		}
	}
	if candidates == nil {
		return nil, err
	}
	return candidates, nil
}

// moveCutoff deletes the reason of a band that changes its class, and refuses to change a locked one.
func moveCutoff(original *ruleset.RuleSet, edge, cutoff float64) (*ruleset.RuleSet, error) {
	rules := original.Clone()
	moveEdge(rules, edge, cutoff)
	target, bands := &rules.Target, ListBands(rules)
	if target.Descending {
		slices.Reverse(bands)
	}
	unflagged := target.Classes[slices.IndexFunc(target.Classes, func(class string) bool { return class != target.Positive })]
	for _, band := range bands { // from the least likely to be positive
		rule := rules.Rule(band.Position)
		if rule.Then != target.Positive {
			unflagged = rule.Then
		}
		class := unflagged
		if band.From >= cutoff != target.Descending {
			class = target.Positive
		}
		if rule.Then != class {
			rule.Then, rule.Reason = class, ""
		}
	}
	for position, rule := range original.Rules {
		if moved := &rules.Rules[position]; rule.Locked && (moved.Then != rule.Then || rules.FormatWhen(moved.When) != rules.FormatWhen(rule.When)) {
			return nil, fmt.Errorf("it would change the locked rule %s", phrase.Printable(moved.ID))
		}
	}
	if moved, isFound := FindCutoff(rules); !isFound || moved != cutoff {
		return nil, errors.New("one rule decides scores on both sides of it; edit the bands in the file")
	}
	return rules, rules.Validate()
}

func listNeighbouringEdges(rules *ruleset.RuleSet, cutoff float64) []float64 {
	var edges []float64
	for _, band := range ListBands(rules)[1:] {
		edges = append(edges, band.From)
	}
	above, isEdge := slices.BinarySearch(edges, cutoff)
	if isEdge {
		return []float64{cutoff}
	}
	edges = edges[max(0, above-1):min(len(edges), above+1)]
	current, hasCutoff := FindCutoff(rules)
	slices.SortStableFunc(edges, func(a, b float64) int { return cmp.Compare(math.Abs(a-cutoff), math.Abs(b-cutoff)) })
	if hasCutoff && slices.Index(edges, current) > 0 {
		slices.Reverse(edges)
	}
	return edges
}

// moveEdge changes each bound that gives an edge, in the rules that test only the score.
func moveEdge(rules *ruleset.RuleSet, from, to float64) {
	for _, rule := range rules.Rules {
		for i := range rule.When {
			t := &rule.When[i]
			if from == to || t.Kind != ruleset.Within || !testsOnly(rule.When, rules.ScoreFeature()) {
				continue
			}
			if getEdge(rules, t.Low.Value, !t.Low.Open) == from {
				t.Low = ruleset.Bound{Value: to}
			}
			if getEdge(rules, t.High.Value, t.High.Open) == from {
				t.High = ruleset.Bound{Value: to, Open: true}
			}
		}
	}
}

// CheckOrder returns an error if the bands contradict the target's score order: by counts that
// cannot be chance, or by their classes where the counts do not support the order either.
func CheckOrder(rules *ruleset.RuleSet) error {
	const maxZScore = 3
	if rules.Target.Score == "" {
		return nil
	}
	zScore := measureTrend(rules) * float64(rules.Target.ScoreSign())
	evidence := "counts"
	if _, isReversed := findCutoff(rules, !rules.Target.Descending); isReversed && zScore == 0 {
		evidence = "classes"
	} else if zScore > 0 || !isReversed && zScore > -maxZScore {
		return nil
	}
	stated, shown, remedy := "higher", "lower", "add `score_order: descending` to `target`, with `format: 3`"
	if rules.Target.Descending {
		stated, shown, remedy = shown, stated, "delete `score_order: descending`"
	}
	return fmt.Errorf("the order of the score %s is reversed: the target says that a %s score makes %s more likely, and the bands' %s say that a %s one does; %s",
		rules.Target.Score, stated, phrase.Printable(rules.Target.Positive), evidence, shown, remedy)
}

// measureTrend returns the z-score of the Mann-Whitney test that the positive rows lie in higher bands. It is 0 without counts.
func measureTrend(rules *ruleset.RuleSet) float64 {
	positive := slices.Index(rules.Target.Classes, rules.Target.Positive)
	var positivesBelow, negativesBelow, excessPairs float64
	for _, band := range ListBands(rules) {
		var positives, negatives float64
		for class, count := range rules.Rule(band.Position).Counts {
			if class == positive {
				positives = float64(count)
			} else {
				negatives += float64(count)
			}
		}
		excessPairs += positives*negativesBelow - negatives*positivesBelow
		positivesBelow, negativesBelow = positivesBelow+positives, negativesBelow+negatives
	}
	if excessPairs == 0 {
		return 0
	}
	return excessPairs / math.Sqrt(positivesBelow*negativesBelow*(positivesBelow+negativesBelow+1)/3)
}
