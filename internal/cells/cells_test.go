package cells_test

import (
	"math"
	"slices"
	"testing"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

func TestRunsTileTheLineAndNoTestSplitsOne(t *testing.T) {
	for seed := range uint64(50) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 20, Features: 1, Awkward: true})
		var tests []ruleset.Test
		for _, rule := range rules.Rules {
			tests = append(tests, rule.When...)
		}
		next := math.Inf(-1)
		for _, run := range cells.Numbers(tests) {
			if run.Least() != next || run.Greatest() < next {
				t.Fatalf("seed %d: %+v does not start at %v", seed, run, next)
			}
			next = math.Nextafter(run.Greatest(), math.Inf(1))
			for _, test := range tests {
				if test.Passes(ruleset.Value{Present: true, Number: run.Least()}) != test.Passes(ruleset.Value{Present: true, Number: run.Greatest()}) {
					t.Fatalf("seed %d: %+v splits %+v", seed, test, run)
				}
			}
		}
		if !math.IsInf(next, 1) {
			t.Fatalf("seed %d: the runs end before %v", seed, next)
		}
	}
}

func TestTextsAreListedOnce(t *testing.T) {
	f := &ruleset.Feature{Type: ruleset.Category, Values: []string{"p", "q"}, Aliases: []ruleset.Alias{{Spelling: "S", Value: "s"}}}
	if got := cells.Texts(f, []ruleset.Test{{Texts: []string{"r", "p"}}}); !slices.Equal(got, []string{"p", "q", "r", "s"}) {
		t.Error(got)
	}
}
