package lower

import (
	"slices"

	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
)

// MaxReasons is the number of reasons that a [Ranking] selects.
const MaxReasons = scorecard.MaxReasons

// A Ranking has a Reason for each column of a scorecard. Its value is the distinct codes
// of the up to [MaxReasons] reasons with the greatest positive distance, in that order.
// Of two equal distances, the earlier ranks first.
type Ranking []Reason

// A Reason is a column's code, and its distance in whole points from its best regular range.
type Reason struct {
	Code     string
	Distance *Feature
}

// GetKeyScale returns the factor on a distance in [Ranking.GetSortKey]: a power of ten above every index.
func (r Ranking) GetKeyScale() float64 {
	scale := 10
	for scale < len(r) {
		scale *= 10
	}
	return float64(scale)
}

// GetSortKey returns distance × scale − index, for formats that cannot sort. The keys are
// distinct, positive exactly where the distance is, and greater for a reason that ranks earlier.
func (r Ranking) GetSortKey(index int) *Expression {
	scaled := newCall(ruleset.OpMultiply, newReference(r[index].Distance), newConstant(r.GetKeyScale()))
	return newCall(ruleset.OpSubtract, scaled, newConstant(float64(index)))
}

// ranksReasons reports whether the reason codes under a rule depend on the record.
func (p *Program) ranksReasons(rule Rule) bool {
	return scorecard.IsAdverse(p.Source, rule.Position) && scorecard.IsExplainedByPoints(p.Source, rule.Position)
}

// getReasonCodes is [Program.Result] for the output ReasonCodes.
func (p *Program) getReasonCodes(rule Rule) any {
	switch {
	case !p.ranksReasons(rule):
		return scorecard.ListRuleCodes(p.Source, rule.Position)
	case p.ranking == nil:
		return []string(nil)
	}
	return p.ranking
}

// deriveRanking lowers [scorecard.Attribution.RankReasons] for an adverse decision. It returns nil for a score without items.
func (p *Program) deriveRanking() *Feature {
	attribution := scorecard.NewAttribution(p.Source)
	if len(attribution.Columns) == 0 {
		return nil
	}
	f := &Feature{Feature: ruleset.Feature{Name: "ranked_codes"}, Notation: "the reason codes, where an adverse band decides"}
	for i := range attribution.Columns {
		distance := p.deriveDistance(attribution, &attribution.Columns[i])
		f.Ranking, f.Uses = append(f.Ranking, Reason{attribution.Columns[i].Code, distance}), append(f.Uses, distance)
	}
	return p.addSynthetic(f)
}

// deriveDistance subtracts the least points of a column's baselines from the record's points, both
// times the score's sign. A partial sum is at most 2 × [ruleset.MaxPoints], which 32 bits hold.
func (p *Program) deriveDistance(a *scorecard.Attribution, column *scorecard.Column) *Feature {
	name := p.featuresByIndex[column.Feature].Name
	isOnColumn := func(t ruleset.Test) bool { return t.Feature == column.Feature }
	var items []ruleset.Item
	for _, item := range p.Score.Points {
		if slices.ContainsFunc(item.When, isOnColumn) {
			items = append(items, ruleset.Item{ID: item.ID, When: item.When, Add: a.ScoreSign * item.Add})
		}
	}
	// A baseline gets the points of each combination that it passes, if the record passes the other columns' tests.
	getBaselinePoints := func(baseline, sign int) (base int, combined []ruleset.Item) {
		for _, link := range column.Links {
			if item := a.Combinations[link.Combination].Item; link.Passes[baseline] {
				combined = append(combined, ruleset.Item{ID: item.ID, When: slices.DeleteFunc(slices.Clone(item.When), isOnColumn), Add: sign * item.Add})
			}
		}
		return sign * column.Ranges[baseline].Points, combined
	}
	description := "how many points " + name + " is from its best regular range"
	baselines := listBaselines(a, column)
	if len(baselines) == 1 {
		base, combined := getBaselinePoints(baselines[0], -a.ScoreSign)
		return p.addPoints(name+"_distance", description, base, append(items, combined...))
	}
	actual := p.addPoints(name+"_points", "the adverse points of "+name, 0, items)
	candidates := make([]*Expression, len(baselines))
	for i, baseline := range baselines {
		base, combined := getBaselinePoints(baseline, a.ScoreSign)
		candidates[i] = newReference(p.addPoints(name+"_baseline", "the adverse points of "+name+" when "+column.Ranges[baseline].Words, base, combined))
	}
	return p.addFormula(name+"_distance", description, newCall(ruleset.OpSubtract, newReference(actual), newMinimum(candidates)), true)
}

// listBaselines returns the indexes of a column's regular ranges, without those that another dominates.
func listBaselines(a *scorecard.Attribution, column *scorecard.Column) (baselines []int) {
	// dominates reports whether the first range is at most as adverse as the second, whichever links are active.
	dominates := func(first, second int) bool {
		excess := a.ScoreSign * (column.Ranges[first].Points - column.Ranges[second].Points)
		for _, link := range column.Links {
			switch points := a.ScoreSign * a.Combinations[link.Combination].Points; {
			case link.Passes[first] && !link.Passes[second]:
				excess += max(points, 0)
			case link.Passes[second] && !link.Passes[first]:
				excess += max(-points, 0)
			}
		}
		return excess <= 0
	}
	for i, r := range column.Ranges {
		if r.IsRegular && !slices.ContainsFunc(baselines, func(other int) bool { return dominates(other, i) }) {
			baselines = append(slices.DeleteFunc(baselines, func(other int) bool { return dominates(i, other) }), i)
		}
	}
	return baselines
}

// newMinimum builds a balanced tree, since engines limit an expression's depth.
func newMinimum(operands []*Expression) *Expression {
	if len(operands) == 1 {
		return operands[0]
	}
	middle := len(operands) / 2
	return newCall(ruleset.OpMin, newMinimum(operands[:middle]), newMinimum(operands[middle:]))
}
