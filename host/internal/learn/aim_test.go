package learn_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/plugins"
)

// claims has 7% of its rows in the class "yes", and the given share from 9 visits up.
func claims(t *testing.T, riskyShare float64) *input.Dataset {
	t.Helper()
	return read(t, table("visits,age,claim", 3000, func(_ int, r *rand.Rand) string {
		visits, share, class := r.IntN(10), 0.07, "no"
		if visits == 9 {
			share = riskyShare
		}
		if r.Float64() < share {
			class = "yes"
		}
		return fmt.Sprint(visits, ",", 20+r.IntN(50), ",", class)
	}), input.LearnOptions{})
}

func TestAutoTurnsToF1WhereAccuracyCatchesNothing(t *testing.T) {
	outcome, tasks := run(t, claims(t, 0.4), learn.Settings{})
	if !outcome.Goal.MaximizeF1 || outcome.Rules.Target.Positive != "yes" || !slices.Equal(whens(outcome.Rules), []string{"visits >= 9"}) {
		t.Fatalf("aimed at F1: %v; rules %q", outcome.Goal.MaximizeF1, whens(outcome.Rules))
	}
	if !strings.Contains(notices(outcome), "aim at its F1") {
		t.Errorf("the aim is not told in %q", notices(outcome))
	}
	folds := slices.DeleteFunc(tasks, func(task *plugins.Task) bool { return !task.Goal.MaximizeF1 || task.Holdout == nil })
	if len(folds) != 5 {
		t.Errorf("%d folds were validated at F1", len(folds))
	}
}

func TestAutoKeepsAccuracyWhereItServesOrNothingDoes(t *testing.T) {
	for share, rules := range map[float64]int{0.9: 1, 0.07: 0} {
		outcome, _ := run(t, claims(t, share), learn.Settings{Scheme: unvalidated})
		if outcome.Goal.MaximizeF1 || len(outcome.Rules.Rules) != rules || outcome.Rules.Target.Positive != "" {
			t.Errorf("at a share of %v: %+v gives %q", share, outcome.Goal, whens(outcome.Rules))
		}
	}
}

func TestAGivenAimIsKept(t *testing.T) {
	outcome, _ := run(t, claims(t, 0.3), learn.Settings{Scheme: unvalidated, Aim: learn.AimAccuracy})
	if outcome.Goal.MaximizeF1 || len(outcome.Rules.Rules) > 0 {
		t.Errorf("aimed at accuracy, the rules are %q", whens(outcome.Rules))
	}
	outcome, _ = run(t, claims(t, 0.9), learn.Settings{Scheme: unvalidated, Aim: learn.AimF1})
	if !outcome.Goal.MaximizeF1 || outcome.Rules.Target.Positive != "yes" {
		t.Errorf("the goal is %+v", outcome.Goal)
	}
}
