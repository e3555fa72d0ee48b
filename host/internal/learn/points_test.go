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
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

// defaults has six numbers, each of which adds so much to the log odds of "bad".
func defaults(t *testing.T, effect, intercept float64) *input.Dataset {
	t.Helper()
	return read(t, table("a,b,c,d,e,f,status", 3000, func(_ int, r *rand.Rand) string {
		line, logit := "", intercept
		for range 6 {
			x := r.NormFloat64()
			line, logit = line+fmt.Sprintf("%.0f,", 50+10*x), logit+effect*x
		}
		if r.Float64() < 1/(1+math.Exp(-logit)) {
			return line + "bad"
		}
		return line + "good"
	}), input.LearnOptions{})
}

func TestAutoMovesACutOffThatFlagsTooFewWithoutLearningAgain(t *testing.T) {
	outcome, tasks := run(t, defaults(t, 0.3, -2.4), learn.Settings{Points: true})
	bad, _ := outcome.Validation.Class("bad")
	if outcome.Rules.Target.Positive != "bad" || bad.Recall < 0.25 || outcome.Rules.Default.Then != "good" || len(tasks) != 6 {
		t.Errorf("%d trainings catch %v of the class %q", len(tasks), bad.Recall, outcome.Rules.Target.Positive)
	}
	if !outcome.Goal.MaximizeF1 || !strings.Contains(notices(outcome), "aims at its F1") {
		t.Errorf("the aim is not told in %q", notices(outcome))
	}
}

func TestLockedRulesStayAboveTheBands(t *testing.T) {
	prior, err := ruleset.Parse([]byte(`format: 1
target: {column: status, classes: [good, bad]}
features: [{name: a, type: number}]
rules: [{id: exempt, when: a >= 70, then: good, locked: true}]
default: {then: good}
`))
	if err != nil {
		t.Fatal(err)
	}
	outcome, _ := run(t, defaults(t, 0.3, -2.4), learn.Settings{Points: true, Prior: prior, Scheme: unvalidated})
	rules := outcome.Rules.Rules
	if len(rules) < 3 || rules[0].ID != "exempt" || rules[0].Then != "good" || rules[1].Then != "bad" || !strings.HasPrefix(whens(outcome.Rules)[1], "points >= ") {
		t.Errorf("got %q", whens(outcome.Rules))
	}
}

func TestPointsForThreeClassesNeedAPositiveOne(t *testing.T) {
	data := read(t, table("x,class", 90, func(i int, _ *rand.Rand) string { return fmt.Sprint(i, ",c", i/30) }), input.LearnOptions{})
	job := learn.Job{Settings: learn.Settings{Points: true}, Data: data, Extractor: &spy{}, Progress: func(plugins.Progress) {}}
	if _, err := job.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "which of the classes") {
		t.Errorf("got %v", err)
	}
}

func TestAScoreIsSuggestedOnlyWhereItWouldRankMuchBetter(t *testing.T) {
	suggested := func(data *input.Dataset) bool {
		outcome, _ := run(t, data, learn.Settings{Scheme: unvalidated})
		return slices.ContainsFunc(outcome.Notices, func(notice string) bool { return strings.HasPrefix(notice, "a score would rank") })
	}
	if !suggested(defaults(t, 0.6, -1)) {
		t.Error("six smooth effects get no suggestion")
	}
	if suggested(defaults(t, 0, -1)) || suggested(claims(t, 0.7)) {
		t.Error("noise, or one threshold, gets a suggestion")
	}
}
