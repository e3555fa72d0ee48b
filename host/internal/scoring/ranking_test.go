package scoring_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/ruleset"
)

// ladder returns rules whose counts rank the first position highest.
func ladder(positions int) *ruleset.RuleSet {
	rules := &ruleset.RuleSet{Target: ruleset.Target{Classes: []string{"good", "bad"}, Positive: "bad"}}
	for i := range positions {
		rules.Rules = append(rules.Rules, ruleset.Rule{ID: fmt.Sprint("r", i), Then: "good", Counts: []int64{int64(10 * i), int64(10 * (positions - i))}})
	}
	rules.Rules, rules.Default = rules.Rules[:positions-1], rules.Rules[positions-1]
	return rules
}

// noisyRows places positive rows a little higher, twice over the same labels.
func noisyRows(random *rand.Rand, n int) (first, second scoring.Rows) {
	for range n {
		label, shared := int32(random.IntN(4)/3), random.Int32N(4)
		first.Labels = append(first.Labels, label)
		first.Positions = append(first.Positions, shared+random.Int32N(2)+2*(1-label))
		second.Positions = append(second.Positions, shared+random.Int32N(3)+1-label)
	}
	second.Labels = first.Labels
	return first, second
}

func scoreOf(rules *ruleset.RuleSet, rows scoring.Rows) *scoring.Score {
	tally := scoring.NewTally(rules)
	tally.AddRows(rows)
	return tally.Score()
}

func TestAUCAndKSAgreeWithTheirDefinitions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	rows, _ := noisyRows(random, 300)
	var values, weights [2][]float64
	for i, label := range rows.Labels {
		rows.Weights = append(rows.Weights, 1+random.Float64())
		values[label], weights[label] = append(values[label], float64(rows.Positions[i])), append(weights[label], rows.Weights[i])
	}
	var won, pairs float64
	for i, bad := range values[1] {
		for j, good := range values[0] {
			weight := weights[1][i] * weights[0][j]
			won, pairs = won+weight*(max(-1, min(1, good-bad))+1)/2, pairs+weight
		}
	}
	stat.SortWeighted(values[0], weights[0])
	stat.SortWeighted(values[1], weights[1])
	ks := stat.KolmogorovSmirnov(values[0], weights[0], values[1], weights[1])
	got := scoreOf(ladder(7), rows)
	if math.Abs(got.AUC-won/pairs) > 1e-9 || math.Abs(got.Gini-(2*won/pairs-1)) > 1e-9 || math.Abs(got.KS-ks) > 1e-9 {
		t.Errorf("got %+v, want AUC %v and KS %v", got.Ranking, won/pairs, ks)
	}
}

func TestIntervalsHoldTheTruthNineteenTimesInTwenty(t *testing.T) {
	const trials = 400
	random, rules := rand.New(rand.NewPCG(2, 2)), ladder(7)
	first, second := noisyRows(random, 200_000)
	auc := scoreOf(rules, first).AUC
	difference := scoreOf(rules, second).AUC - auc
	var heldAUC, heldDifference float64
	for range trials {
		first, second := noisyRows(random, 300)
		if in := scoreOf(rules, first).AUCInterval; in[0] <= auc && auc <= in[1] {
			heldAUC++
		}
		paired := scoring.NewPairedAUC(rules, rules)
		paired.Add(first, second)
		if _, in, _ := paired.Difference(); in[0] <= difference && difference <= in[1] {
			heldDifference++
		}
	}
	if math.Abs(heldAUC/trials-0.95) > 0.03 || math.Abs(heldDifference/trials-0.95) > 0.03 {
		t.Errorf("held the AUC %v and the difference %v times in %d", heldAUC, heldDifference, trials)
	}
}

func TestGainsSpreadTiesEvenlyAndPSIComparesShares(t *testing.T) {
	// The first rule takes a fifth of the rows and half of the positive ones.
	score := scoreOf(ladder(2), scoring.Rows{Positions: []int32{0, 0, 1, 1, 1, 1, 1, 1, 1, 1}, Labels: []int32{1, 1, 1, 1, 0, 0, 0, 0, 0, 0}})
	got := fmt.Sprintf("%.3f %.3f %.3f %.4f", score.Gains[0], score.Gains[5], score.Gains[9], *score.PSI)
	want := fmt.Sprintf("{0.100 0.250 2.500 1.000} {0.600 0.750 1.250 0.250} {1.000 1.000 1.000 0.250} %.4f", 0.3*math.Log(0.5/0.2)+0.3*math.Log(0.8/0.5))
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestOneClassHasNoRanking(t *testing.T) {
	if score := scoreOf(ladder(2), scoring.Rows{Positions: []int32{0, 1}, Labels: []int32{0, 0}}); score.Ranking != nil {
		t.Errorf("got %+v", score.Ranking)
	}
}

func TestAColumnCanSettleTheClassOfSomeRowsOnly(t *testing.T) {
	var sample scoring.Sample
	var values []float64
	for row := range 400 {
		sample.Labels = append(sample.Labels, int32(row%2))
		if row < 200 {
			values = append(values, float64(row%2))
		} else {
			values = append(values, 2)
		}
	}
	if got := sample.Certain(values); got != 0.5 {
		t.Errorf("got %v", got)
	}
}
