package scoring

import (
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/eval"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Rows are labelled rows, as one rule set decided them. The slices are parallel.
type Rows struct {
	Positions []int32   // of the deciding rule
	Scores    []float64 // nil for rules without a score
	Labels    []int32
	Weights   []float64 // nil means 1

	// DesignEffects widen the intervals where rows are not independent: a row
	// is worth 1/effect of an independent one. Nil means 1.
	DesignEffects []float64
}

// Pick returns a copy of the rows at the given indexes.
func (r Rows) Pick(rows []int) Rows {
	return Rows{
		table.Pick(r.Positions, rows), table.Pick(r.Scores, rows), table.Pick(r.Labels, rows),
		table.Pick(r.Weights, rows), table.Pick(r.DesignEffects, rows),
	}
}

// InflateVariance returns the rows with their design effects multiplied by factor.
func (r Rows) InflateVariance(factor float64) Rows {
	effects := slices.Repeat([]float64{factor}, len(r.Labels))
	for i, effect := range r.DesignEffects {
		effects[i] *= effect
	}
	r.DesignEffects = effects
	return r
}

func (r *Rows) mass(row int) mass {
	m := mass{1, 1, 1}
	if r.Weights != nil {
		m = m.times(r.Weights[row])
	}
	if r.DesignEffects != nil {
		m.squares *= r.DesignEffects[row]
	}
	return m
}

func (r *Rows) rank(rules *ruleset.RuleSet, row int) float64 {
	var score float64
	if r.Scores != nil {
		score = r.Scores[row]
	}
	return rules.Rank(int(r.Positions[row]), score)
}

// A Decider applies rules to one batch of rows after another.
type Decider struct {
	engine *eval.Engine
	scored bool
	rows   Rows
}

// NewDecider compiles the rules.
func NewDecider(rules *ruleset.RuleSet) (*Decider, error) {
	engine, err := eval.New(rules)
	return &Decider{engine: engine, scored: rules.Target.Score != ""}, err
}

// Decide returns the decisions for a table, which are valid until the next call.
func (d *Decider) Decide(t *table.Table, labels []int32, weights []float64) Rows {
	r := &d.rows
	r.Positions, r.Labels, r.Weights = slices.Grow(r.Positions[:0], t.Rows)[:t.Rows], labels, weights
	if d.scored {
		r.Scores = slices.Grow(r.Scores[:0], t.Rows)[:t.Rows]
		d.engine.ScoreTable(t, r.Positions, r.Scores)
	} else {
		d.engine.MatchTable(t, r.Positions)
	}
	return *r
}
