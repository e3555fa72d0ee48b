package scoring

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// A Tally counts, for each rule, the rows of each class that it decides.
type Tally struct {
	rules    *ruleset.RuleSet
	cells    [][]mass          // by rule position, then true class
	byScore  map[scored]*level // only for rules with a score
	weighted bool
}

// scored is how a row was decided: by the rule at a position, with a score.
type scored struct {
	position int32
	score    float64
}

// NewTally returns an empty tally for the rules.
func NewTally(rules *ruleset.RuleSet) *Tally {
	return &Tally{rules: rules, cells: grid(len(rules.Rules)+1, len(rules.Target.Classes)), byScore: map[scored]*level{}}
}

// Recorded returns the tally that the rules' own counts hold. It takes the
// rows of a rule and class to be of equal weight, and has no scores to rank by.
func Recorded(rules *ruleset.RuleSet) *Tally {
	t := NewTally(rules)
	for position, cells := range t.cells {
		rule := rules.Rule(position)
		for class, rows := range rule.Counts {
			cells[class] = mass{rows, float64(rows), float64(rows)}
			if rule.Weights != nil && rows > 0 {
				cells[class] = cells[class].times(rule.Weights[class] / float64(rows))
			}
		}
	}
	return t
}

func grid(rows, columns int) [][]mass {
	return slices.Collect(slices.Chunk(make([]mass, rows*columns), columns))
}

// AddRows counts rows that the tally's rules have decided.
func (t *Tally) AddRows(rows Rows) {
	t.weighted = t.weighted || rows.Weights != nil
	for row, label := range rows.Labels {
		t.cells[rows.Positions[row]][label].add(rows.mass(row))
	}
	positive := positiveClass(t.rules)
	for row, score := range rows.Scores {
		if math.IsNaN(score) {
			score = math.Inf(-1) // a missing score, which as a key would never be found again
		}
		levelAt(t.byScore, scored{rows.Positions[row], score}).count(rows.Labels[row] == positive, rows.mass(row))
	}
}

// Record writes the counts, and any weights, into the tally's rules.
func (t *Tally) Record() {
	for position, cells := range t.cells {
		rule := t.rules.Rule(position)
		rule.Counts, rule.Weights = nil, nil
		for _, cell := range cells {
			rule.Counts = append(rule.Counts, cell.rows)
			if t.weighted {
				rule.Weights = append(rule.Weights, cell.weight)
			}
		}
	}
}

// Score returns the figures of the rows added so far.
func (t *Tally) Score() *Score {
	score := Pool(t)
	score.PSI = t.stability()
	var all mass
	for _, cells := range t.cells {
		all.add(sum(cells))
	}
	stated := t.listStatedRates()
	for position, cells := range t.cells {
		decided, right := sum(cells), cells[t.class(position)]
		rule := t.rules.Rule(position)
		figures := RuleScore{Rule: rule.ID, Then: rule.Then, Rows: decided.rows, Right: right.rows, StatedRate: stated[position]}
		figures.Coverage, _ = all.share(decided)
		figures.Precision, figures.Interval = decided.share(right)
		if positive := positiveClass(t.rules); positive >= 0 {
			figures.Rate, figures.RateInterval = decided.share(cells[positive])
		}
		for _, cell := range cells {
			figures.Counts = append(figures.Counts, cell.rows)
		}
		score.ByRule = append(score.ByRule, figures)
	}
	return score
}

// listStatedRates returns, by position, the mean probability of the positive class that the rules give their rows, or nil.
func (t *Tally) listStatedRates() []*float64 {
	rates := make([]*float64, len(t.cells))
	sums, weights := make([]float64, len(rates)), make([]float64, len(rates))
	for _, key := range slices.SortedFunc(maps.Keys(t.byScore), func(a, b scored) int { return cmp.Compare(a.score, b.score) }) {
		if probability, isKnown := t.rules.ProbabilityAt(int(key.position), key.score); isKnown {
			weight := t.byScore[key].weight()
			sums[key.position], weights[key.position] = sums[key.position]+weight*probability, weights[key.position]+weight
		}
	}
	for position := range rates {
		if probability, isKnown := t.rules.ProbabilityAt(position, math.NaN()); isKnown {
			rates[position] = &probability
		} else if weights[position] > 0 {
			rates[position] = new(sums[position] / weights[position])
		}
	}
	return rates
}

func (t *Tally) class(position int) int {
	return slices.Index(t.rules.Target.Classes, t.rules.Rule(position).Then)
}

// Pool scores together the tallies of different rules for one target, as
// cross-validation makes them. It has no figures by rule.
func Pool(tallies ...*Tally) *Score {
	target := tallies[0].rules.Target
	confusion := grid(len(target.Classes), len(target.Classes))
	decided := make([]mass, len(target.Classes))
	for _, t := range tallies {
		for position, cells := range t.cells {
			class := t.class(position)
			for truth, cell := range cells {
				confusion[truth][class].add(cell)
				decided[class].add(cell)
			}
		}
	}
	all := sum(decided)
	score := &Score{Rows: all.rows, Positive: target.Positive, ByRule: []RuleScore{}, Ranking: rank(tallies), confusion: confusion}
	var right mass
	occurring := 0
	for class, name := range target.Classes {
		actual, hit := sum(confusion[class]), confusion[class][class]
		right.add(hit)
		figures := classScore(name, actual, decided[class], hit)
		figures.Share, _ = all.share(actual)
		figures.DecidedShare, figures.DecidedInterval = all.share(decided[class])
		score.Classes = append(score.Classes, figures)
		if actual.weight > 0 {
			score.BalancedAccuracy += figures.Recall
			occurring++
		}
		if figures.Share > score.Baseline {
			score.Baseline, score.BaselineClass = figures.Share, name
		}
		weights := make([]float64, len(decided))
		for other, cell := range confusion[class] {
			weights[other] = cell.weight
		}
		score.Confusion = append(score.Confusion, weights)
	}
	score.BalancedAccuracy /= float64(max(1, occurring))
	score.Accuracy, score.AccuracyInterval = all.share(right)
	return score
}

func classScore(name string, actual, decided, hit mass) ClassScore {
	figures := ClassScore{Class: name, Rows: actual.rows, Decided: decided.rows}
	figures.Precision, figures.PrecisionInterval = decided.share(hit)
	figures.Recall, figures.RecallInterval = actual.share(hit)
	if hit.weight > 0 {
		figures.F1 = 2 * hit.weight / (actual.weight + decided.weight)
	}
	return figures
}

func sum(cells []mass) (total mass) {
	for _, cell := range cells {
		total.add(cell)
	}
	return total
}
