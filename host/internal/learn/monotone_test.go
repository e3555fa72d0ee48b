package learn_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
)

func readTrendTable(t *testing.T) *input.Dataset {
	t.Helper()
	return read(t, table("rising,falling,valley,noise,status", 4000, func(_ int, r *rand.Rand) string {
		rising, falling, valley := r.IntN(100), r.IntN(100), r.IntN(100)
		logOdds, status := float64(rising-falling)/40+math.Abs(float64(valley-40))/20-2, "good"
		if r.Float64() < 1/(1+math.Exp(-logOdds)) {
			status = "bad"
		}
		return fmt.Sprintf("%d,%d,%d,%d,%s", rising, falling, valley, r.IntN(100), status)
	}), input.LearnOptions{})
}

func TestMonotoneAutoConstrainsOnlyClearTrends(t *testing.T) {
	for _, hasPoints := range []bool{true, false} {
		outcome, _ := run(t, readTrendTable(t), learn.Settings{Points: hasPoints, IsMonotoneAuto: true, Scheme: unvalidated})
		var classes []string
		for _, f := range outcome.Rules.Features[:4] {
			classes = append(classes, f.Monotone)
		}
		if !slices.Equal(classes, []string{"bad", "good", "", ""}) {
			t.Errorf("with points %v, the directions are %q", hasPoints, classes)
		}
	}
}

func TestATrendThatAnotherColumnReversesIsNoDirection(t *testing.T) {
	data := read(t, table("income,amount,status", 6000, func(_ int, r *rand.Rand) string {
		income, status := r.NormFloat64(), "good"
		amount := income + 0.5*r.NormFloat64()
		if r.Float64() < 1/(1+math.Exp(1+3*income-2*amount)) {
			status = "bad"
		}
		return fmt.Sprintf("%.2f,%.2f,%s", income, amount, status)
	}), input.LearnOptions{})
	outcome, _ := run(t, data, learn.Settings{Points: true, IsMonotoneAuto: true, FormulasOff: true, Scheme: unvalidated})
	if features := outcome.Rules.Features; features[0].Monotone != "good" || features[1].Monotone != "" {
		t.Errorf("income favours %q and amount %q", features[0].Monotone, features[1].Monotone)
	}
	outcome, _ = run(t, data, learn.Settings{Points: true, Monotone: map[string]string{"amount": "bad"}, Scheme: unvalidated})
	if strings.Contains(notices(outcome), "contradicts") {
		t.Errorf("the notices are %q", notices(outcome))
	}
}

func TestOnlyAContradictedConstraintIsNamed(t *testing.T) {
	constraints := map[string]string{"rising": "good", "falling": "good", "valley": "bad", "noise": "bad"}
	outcome, _ := run(t, readTrendTable(t), learn.Settings{Points: true, Monotone: constraints, Scheme: unvalidated})
	if text := notices(outcome); strings.Count(text, "contradicts") != 1 || !strings.Contains(text, "contradicts ‹monotone rising=good›") {
		t.Errorf("the notices are %q", text)
	}
}
