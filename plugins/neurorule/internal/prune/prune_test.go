package prune

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/stagetest"
)

func corner(x []float64, _ *rand.Rand) bool { return x[1] >= 4 && x[3] < 7 }

func halve(t *testing.T, p *stagetest.Problem, unseenGain []float64) (before network.Size, pruned *Pruned) {
	t.Helper()
	n, data := p.Train(t.Context(), network.Units)
	settings := Settings{Penalty: stagetest.Penalty, Retrain: network.Schedule{Steps: 60, Batch: 128, Rate: 0.06}, UnseenGain: unseenGain}
	return n.Size(), Halve(t.Context(), n, data, settings, p.Random)
}

func TestHalveKeepsOnlyTheColumnsThatDecide(t *testing.T) {
	before, pruned := halve(t, stagetest.New(1000, 6, corner), make([]float64, 6))
	last := pruned.Course[len(pruned.Course)-1]
	if !slices.Equal(pruned.Linked(), []int{1, 3}) || last.Accuracy < 0.99 || last.Links != pruned.Size().Links || last.Links >= before.Links {
		t.Errorf("columns %v, by the course %v", pruned.Linked(), pruned.Course)
	}
}

func TestHalveDropsAColumnThatFailedOnUnseenRows(t *testing.T) {
	_, pruned := halve(t, stagetest.New(1000, 4, corner), []float64{0, 0, 0, -1e6})
	if !slices.Equal(pruned.Linked(), []int{1}) {
		t.Errorf("columns %v", pruned.Linked())
	}
}

func TestColumnGainsRankWhatDecidesFirst(t *testing.T) {
	gains := ColumnGains(stagetest.New(1000, 4, corner).Train(t.Context(), network.Units))
	if min(gains[1], gains[3]) < 100 || max(gains[0], gains[2]) > 10 {
		t.Errorf("gains %v", gains)
	}
}

func TestByEtaKeepsItsFloor(t *testing.T) {
	n, data := stagetest.New(600, 4, corner).Train(t.Context(), 4)
	before := n.Size().Links
	eta := Eta{Tolerance: 0.35, Slack: 0.1, Floor: 0.98, Penalty: network.Penalty{Bounded: 1, Square: 1e-5}}
	pruned := ByEta(t.Context(), n, data, eta)
	if right := pruned.Predictor().Within(data, eta.Tolerance); right < eta.Floor || pruned.Size().Links >= before || pruned.Size().Links > 8 {
		t.Errorf("%d of %d links are right on %v", pruned.Size().Links, before, right)
	}
}
