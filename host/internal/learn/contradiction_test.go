package learn_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

// parseRulesOnX returns a rule set over the one feature x, with the default "false".
func parseRulesOnX(t *testing.T, rules string) *ruleset.RuleSet {
	t.Helper()
	return parseRules(t, `{format: 1, target: {column: class, classes: ["false", "true"]}, features: [{name: x, type: number}], rules: [`+rules+`], default: {then: "false"}}`)
}

// runUnstableExtractor aims at F1 on a table in which the class "true" has probability 0.6x².
func runUnstableExtractor(t *testing.T, prior *ruleset.RuleSet, finalRules, foldRules string) *learn.Outcome {
	t.Helper()
	job := learn.Job{
		Settings: learn.Settings{Aim: learn.AimF1, Positive: "true", Prior: prior},
		Data: read(t, table("x,class", 2000, func(_ int, r *rand.Rand) string {
			x := r.Float64()
			return fmt.Sprint(x, ",", r.Float64() < 0.6*x*x)
		}), input.LearnOptions{}),
		Extractor: unstableExtractor{finalRules: parseRulesOnX(t, finalRules), foldRules: parseRulesOnX(t, foldRules)},
		Progress:  func(plugins.Progress) {},
	}
	o, err := job.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if o.Validation == nil {
		t.Fatal(notices(o))
	}
	return o
}

func TestAContradictedF1IsReplacedThoughAccuracyAgrees(t *testing.T) {
	o := runUnstableExtractor(t, nil, `{id: r1, when: x >= 0.95, then: "true"}`,
		`{id: r1, when: x >= 0.95, then: "true"}, {id: r2, when: x >= 0.7, then: "true"}`)
	validated, _ := o.Validation.Class("true")
	if training, _ := o.Counted.Class("true"); math.Abs(validated.F1-training.F1) > 0.02 {
		t.Errorf("F1 is validated at %v, and is %v in training", validated.F1, training.F1)
	}
}

func TestTheOperatingPointIncludesRowsThatLockedRulesFlag(t *testing.T) {
	prior := parseRulesOnX(t, `{id: high, when: x >= 0.8, then: "true", locked: true}`)
	o := runUnstableExtractor(t, prior, `{id: r1, when: x >= 0.45, then: "true"}`,
		`{id: r1, when: x >= 0.45, then: "false"}, {id: r2, when: x >= 0.25, then: "false"}`)
	validated, _ := o.Validation.Class("true")
	if training, _ := o.Counted.Class("true"); validated.Decided != training.Decided {
		t.Errorf("%d rows are flagged in validation, and %d in training", validated.Decided, training.Decided)
	}
}
