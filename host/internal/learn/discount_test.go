package learn_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule"
	"github.com/neurorule/nrhost/ruleset"
)

// funcExtractor returns the rules that getRules gives for each task.
type funcExtractor struct {
	neurorule.Extractor
	getRules func(*plugins.Task) *ruleset.RuleSet
}

func (e funcExtractor) Extract(_ context.Context, task *plugins.Task, _ func(plugins.Progress)) (*plugins.Result, error) {
	return &plugins.Result{Rules: e.getRules(task).Clone()}, nil
}

func TestTheFallbackToF1FollowsTheRelaxedDiscountAndMustExceedChance(t *testing.T) {
	// In 60 groups of 10 rows, the class is "true" from x = 33.
	data := read(t, table("tag,x,class", 600, func(row int, r *rand.Rand) string {
		return fmt.Sprint("t", row/10, ",", float64(row/10)+r.Float64(), ",", row/10 >= 33)
	}), input.LearnOptions{Group: "tag"})
	none, signal := parseRulesOnX(t, ""), parseRulesOnX(t, `{when: x >= 33, then: "true"}`)
	noise := parseRulesOnX(t, `{when: x >= 22 and x < 42, then: "true"}`)
	for name, c := range map[string]struct {
		relaxedRules, f1Rules, expected *ruleset.RuleSet // under the full discount, accuracy gives no rule
		expectsF1                       bool
	}{
		"relaxed accuracy suffices":   {signal, signal, signal, false},
		"only F1 finds the signal":    {none, signal, signal, true},
		"relaxed accuracy overfits":   {noise, signal, signal, true},
		"F1 is no better than chance": {none, noise, none, false},
	} {
		extractor := funcExtractor{getRules: func(task *plugins.Task) *ruleset.RuleSet {
			switch {
			case task.Goal.MaximizeF1:
				return c.f1Rules
			case slices.Max(task.Weights) > 0.2:
				return c.relaxedRules
			}
			return none
		}}
		for _, scheme := range []validation.Scheme{{}, unvalidated} {
			job := learn.Job{Settings: learn.Settings{Group: "tag", Scheme: scheme}, Data: data, Extractor: extractor, Progress: func(plugins.Progress) {}}
			o, err := job.Run(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(whens(o.Rules), whens(c.expected)) || o.Goal.MaximizeF1 != c.expectsF1 {
				t.Errorf("%s, %s: %q; %s", name, scheme, whens(o.Rules), notices(o))
			}
		}
	}
}

func TestOnlyPlainAccuracyMatchesTheRowsOfAGroup(t *testing.T) {
	// The groups are of equal size, so their rows have equal weights unless they are matched.
	data := read(t, table("tag,x,class", 600, func(row int, r *rand.Rand) string {
		return fmt.Sprint("t", row/20, ",", r.Float64(), ",", (row/20%3 == 0) != (row%20 < 3))
	}), input.LearnOptions{Group: "tag"})
	for name, settings := range map[string]learn.Settings{
		"accuracy":      {Aim: learn.AimAccuracy},
		"F1":            {Aim: learn.AimF1},
		"maximum rate":  {MaxRate: 0.2},
		"class weights": {ClassWeights: map[string]float64{"true": 3}},
		"points":        {Points: true},
	} {
		settings.Group, settings.Scheme = "tag", unvalidated
		_, tasks := run(t, data, settings)
		minWeight, maxWeight := slices.Min(tasks[0].Weights), slices.Max(tasks[0].Weights)
		if isMatched := maxWeight > 1.01*minWeight; isMatched != (name == "accuracy") {
			t.Errorf("%s: the weights range from %v to %v", name, minWeight, maxWeight)
		}
	}
}
