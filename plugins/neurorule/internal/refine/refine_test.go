package refine

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/stagetest"
	"github.com/neurorule/nrhost/ruleset"
)

func newProblem(p *stagetest.Problem, goal plugins.Goal) *Problem {
	return &Problem{Target: stagetest.Target, Examples: p.Examples, Columns: p.Columns, Rows: p.Rows, Goal: goal, Progress: func(float64) {}}
}

// A solution is a refined list, and how it does on its own rows.
type solution struct {
	*ruleset.RuleSet
	accuracy, flagged float64
}

func solve(ctx context.Context, p *Problem) solution {
	found := Refine(ctx, p, rand.New(rand.NewPCG(1, 1)))
	s := solution{RuleSet: &ruleset.RuleSet{
		Features: p.Examples.Features, Rules: found.Rules, Default: ruleset.Rule{Then: p.Target.Classes[found.Default]},
	}}
	for row, label := range p.Examples.Labels {
		class := s.Rule(s.Match(p.Examples.Table.Record(row))).Then
		s.accuracy += indicator(class == p.Target.Classes[label])
		s.flagged += indicator(class == p.Target.Positive)
	}
	s.accuracy /= float64(p.Rows.Len())
	s.flagged /= float64(p.Rows.Len())
	return s
}

func twoRules(x []float64, _ *rand.Rand) bool { return x[0] >= 7 && x[1] < 5 || x[2] >= 8 }

func TestTheShortestTrueListIsFound(t *testing.T) {
	s := solve(t.Context(), newProblem(stagetest.New(1500, 5, twoRules), plugins.Goal{}))
	if s.accuracy != 1 || s.Conditions() != 3 {
		t.Errorf("%d conditions are right on %v", s.Conditions(), s.accuracy)
	}
}

func TestCapsAndRatesHold(t *testing.T) {
	p := stagetest.New(1500, 5, twoRules)
	if s := solve(t.Context(), newProblem(p, plugins.Goal{MaxConditions: 2})); s.Conditions() > 2 || s.accuracy < 0.8 {
		t.Errorf("%d conditions are right on %v", s.Conditions(), s.accuracy)
	}
	if s := solve(t.Context(), newProblem(p, plugins.Goal{MaxRules: 1})); len(s.Rules) != 1 {
		t.Errorf("%d rules", len(s.Rules))
	}
	if s := solve(t.Context(), newProblem(p, plugins.Goal{MaxRate: 0.15})); s.flagged > 0.15 || s.flagged < 0.1 {
		t.Errorf("%v is flagged", s.flagged)
	}
}

func TestCostsMoveTheDecision(t *testing.T) {
	p := stagetest.New(3000, 2, func(x []float64, r *rand.Rand) bool { return r.Float64() < x[0]/10 })
	plain := solve(t.Context(), newProblem(p, plugins.Goal{}))
	costly := solve(t.Context(), newProblem(p, plugins.Goal{ClassWeights: []float64{1, 4}}))
	if costly.flagged < plain.flagged+0.2 {
		t.Errorf("%v is flagged, and at four times the cost %v", plain.flagged, costly.flagged)
	}
}

func TestAListThatChanceExplainsIsDropped(t *testing.T) {
	p := newProblem(stagetest.New(500, 8, func(_ []float64, r *rand.Rand) bool { return r.IntN(2) == 0 }), plugins.Goal{})
	if s := solve(t.Context(), p); len(s.Rules) > 0 {
		t.Errorf("%d rules", len(s.Rules))
	}
	p.KeepChance = true
	if s := solve(t.Context(), p); len(s.Rules) == 0 {
		t.Error("the search found nothing to drop")
	}
}

func TestAThresholdInsideABinTakesOneCondition(t *testing.T) {
	for threshold := 300.0; threshold < 700; threshold += 13 {
		p := stagetest.New(1500, 12, twoRules)
		for row := range p.Examples.Labels {
			x := float64(p.Random.IntN(1000))
			p.Examples.Table.Columns[0].Numbers[row], p.Examples.Labels[row] = x, int32(indicator(x >= threshold))
		}
		p.Columns[0] = encode.Fit(p.Examples, []int{0}, encode.Settings{Cuts: 40})[0]
		p.Rows = encode.Apply(p.Columns, p.Examples.Table)
		if s := solve(t.Context(), newProblem(p, plugins.Goal{})); s.Conditions() != 1 {
			t.Errorf("at %v: %d conditions", threshold, s.Conditions())
		}
	}
}

// A confidentTeacher believes that the class is "yes" where the first column is high.
type confidentTeacher struct{}

func (confidentTeacher) Candidate([]uint8, int) []encode.Condition { return nil }

func (confidentTeacher) Probabilities(rows encode.Rows) (beliefs []float32) {
	for row := range slices.Chunk(rows.Bins, rows.Width) {
		yes := float32(indicator(row[0] >= 5))
		beliefs = append(beliefs, 1-yes, yes)
	}
	return beliefs
}

func TestATeacherKeepsNoiseOut(t *testing.T) {
	p := newProblem(stagetest.New(400, 8, func(x []float64, r *rand.Rand) bool { return (x[0] >= 5) != (r.IntN(4) == 0) }), plugins.Goal{})
	alone := solve(t.Context(), p)
	p.Teacher = confidentTeacher{}
	if taught := solve(t.Context(), p); taught.Conditions() != 1 || alone.Conditions() <= 1 {
		t.Errorf("%d conditions with the teacher, and %d without", taught.Conditions(), alone.Conditions())
	}
}

func TestAnEndedSearchReturnsAList(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if s := solve(ctx, newProblem(stagetest.New(500, 3, twoRules), plugins.Goal{})); s.accuracy < 0.5 {
		t.Errorf("right on %v", s.accuracy)
	}
}
