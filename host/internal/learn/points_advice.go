package learn

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// When a score is worth suggesting, and how much work may go into finding out.
const (
	goodAUC     = 0.9  // rules that rank so well are left alone
	clearLead   = 0.03 // of the low end of a rough score's interval
	adviceRows  = 4000
	adviceCells = 150_000
)

// A scoreAdviser suggests points if even a rough score, on rows that it has not
// seen, ranks clearly better than the counted rules do on their own rows.
type scoreAdviser struct {
	classes  []string
	positive int
	rows     []int
	labelled scoring.Rows
	rough    func() *scoring.Ranking // worked out once; needs no rules
}

// newScoreAdviser returns nil where points are no option.
func (l *learner) newScoreAdviser(train validation.Subset) *scoreAdviser {
	a := &scoreAdviser{classes: l.target.Classes, positive: slices.Index(l.target.Classes, l.target.Positive)}
	if len(a.classes) == 2 {
		a.positive = max(a.positive, 0) // two classes rank alike
	}
	if l.Points || l.Exact || a.positive < 0 || !l.readsFormat2() {
		return nil
	}
	data, structure := l.Data, l.structure
	subset := train.SubsampleRows(min(adviceRows, adviceCells/max(1, len(data.Features))))
	a.rows = subset.Rows
	a.labelled = scoring.Rows{
		Positions: make([]int32, len(a.rows)), Labels: table.Pick(data.Labels, a.rows),
		Weights: subset.Weights, DesignEffects: structure.GetDesignEffects(subset),
	}
	a.rough = sync.OnceValue(func() *scoring.Ranking {
		var bins [][]int32
		for c, column := range data.Table.Select(a.rows).Columns {
			// A drift in time ranks past rows, and says nothing of the next.
			if f := &data.Features[c]; f.Type != ruleset.Date && (structure.Order == nil || f.Column != structure.Order.Column) {
				bins = append(bins, coarseBins(&column))
			}
		}
		outcomes := make([]float64, len(a.rows))
		for i, label := range a.labelled.Labels {
			if int(label) == a.positive {
				outcomes[i] = 1
			}
		}
		return a.rank(roughScores(bins, outcomes, table.Pick(structure.Groups, a.rows)))
	})
	return a
}

func (a *scoreAdviser) rank(scores []float64) *scoring.Ranking {
	tally := scoring.NewTally(&ruleset.RuleSet{
		Target: ruleset.Target{Classes: a.classes, Positive: a.classes[a.positive], Score: "score"}, Default: ruleset.Rule{Then: a.classes[0]},
	})
	rows := a.labelled
	rows.Scores = scores
	tally.AddRows(rows)
	return tally.Score().Ranking
}

// advice takes a fit whose rules have been counted.
func (a *scoreAdviser) advice(f *fit) []string {
	if a == nil || f.Rules.Target.Score != "" {
		return nil
	}
	byRule := make([]float64, len(f.Rules.Rules)+1)
	for position := range byRule {
		byRule[position] = f.Rules.Rule(position).Probabilities()[a.positive]
	}
	probabilities := make([]float64, len(a.rows))
	for i, row := range a.rows {
		probabilities[i] = byRule[f.decided.Positions[row]]
	}
	own := a.rank(probabilities)
	if own == nil || own.AUC >= goodAUC || a.rough().AUCInterval[0] < own.AUC+clearLead {
		return nil
	}
	return []string{fmt.Sprintf("a score would rank these rows much better than the rules do (an AUC of about %.2f in cross-validation, against their %.2f on the training rows); %s learns one",
		a.rough().AUC, own.AUC, setting.Points)}
}

// roughScores scores each row by an additive model of the other folds' outcomes,
// backfitted by least squares on each column's bins. A group stays in one fold.
func roughScores(bins [][]int32, outcomes []float64, groups []int32) []float64 {
	const folds, passes, doubt, steps = 4, 3, 60, 200 // doubt is in rows, for each bin
	scores, residuals := make([]float64, len(outcomes)), make([]float64, len(outcomes))
	for fold := range folds {
		var fitted, scored []int
		var positives float64
		for row := range outcomes {
			if groups == nil && row%folds == fold || groups != nil && int(groups[row])%folds == fold {
				scored = append(scored, row)
			} else {
				fitted, positives = append(fitted, row), positives+outcomes[row]
			}
		}
		for _, row := range fitted {
			residuals[row] = outcomes[row] - positives/float64(len(fitted))
		}
		for range passes {
			for _, binOf := range bins {
				sums := make([]struct{ residual, rows float64 }, slices.Max(binOf)+1)
				for _, row := range fitted {
					sums[binOf[row]].residual += residuals[row]
					sums[binOf[row]].rows++
				}
				effect := func(row int) float64 { return sums[binOf[row]].residual / (sums[binOf[row]].rows + doubt) / passes }
				for _, row := range fitted {
					residuals[row] -= effect(row)
				}
				for _, row := range scored {
					scores[row] += effect(row)
				}
			}
		}
	}
	for row, score := range scores {
		scores[row] = math.Round(steps * score) // few distinct scores are quicker to rank
	}
	return scores
}

// coarseBins gives each row its category, or its number's eighth, and 0 if missing.
func coarseBins(c *table.Column) []int32 {
	const parts, probes = 8, 256
	bins := make([]int32, max(len(c.Codes), len(c.Numbers)))
	numbered := map[int32]int32{}
	for row, code := range c.Codes {
		if code != table.Missing && numbered[code] == 0 {
			numbered[code] = int32(len(numbered) + 1)
		}
		bins[row] = numbered[code]
	}
	var sorted []float64
	for row := 0; row < len(c.Numbers); row += 1 + len(c.Numbers)/probes {
		if x := c.Numbers[row]; !math.IsNaN(x) {
			sorted = append(sorted, x)
		}
	}
	slices.Sort(sorted)
	for part := 0; part < parts && len(sorted) > 0; part++ {
		edge := sorted[part*len(sorted)/parts]
		for row, x := range c.Numbers {
			if x > edge || part == 0 && !math.IsNaN(x) {
				bins[row]++
			}
		}
	}
	return bins
}
