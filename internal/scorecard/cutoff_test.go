package scorecard_test

import (
	"strings"
	"testing"

	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// parseBands returns rules whose score s is their only input, or with hasPoints a sum of points.
func parseBands(t *testing.T, order, rules, fallback string, hasPoints bool) *ruleset.RuleSet {
	t.Helper()
	score := "{name: s, type: number}"
	if hasPoints {
		score = "{name: s, points: [{when: x > 0, add: 1}]}"
	}
	parsed, err := ruleset.Parse([]byte("format: 3\ntarget: {column: y, classes: [good, refer, bad], positive: bad, score: s, score_order: " + order + "}\n" +
		"features: [{name: x, type: number}, " + score + "]\nrules: [" + rules + "]\ndefault: {" + fallback + "}"))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestAMovedCutoffFlagsExactlyOneSide(t *testing.T) {
	for _, c := range []struct{ order, rules, fallback string }{
		{"ascending", "{when: s >= 30, then: bad}, {when: s >= 20, then: refer}, {when: s > 9, then: good}", "then: good"},
		{"ascending", "{when: x > 5, then: good}, {when: s <= 10, then: good}", "then: bad"},
		{"ascending", "{when: s >= 10, then: good}", "then: good"},
		{"descending", "{when: s < 10, then: bad}, {when: s < 20, then: bad}, {when: s < 30, then: good}", "then: good"},
		{"descending", "{when: 0 <= s <= 19, then: refer}, {when: s >= 20, then: good}", "then: bad"},
	} {
		original := parseBands(t, c.order, c.rules, c.fallback, true)
		for cutoff := -5.0; cutoff < 40; cutoff++ {
			moved, err := analysis.MoveCutoff(t.Context(), original, cutoff-0.5)
			if err != nil {
				t.Fatalf("%s to %v: %v", c.rules, cutoff, err)
			}
			for score := -10.0; score < 45; score++ {
				moved.Features[1].Base = int(score)
				isFlagged := moved.Rule(moved.Match(ruleset.Record{{Present: true}, {}})).Then == "bad"
				if isFlagged != (score >= cutoff == (c.order == "ascending")) {
					t.Fatalf("%s to %v: the score %v is flagged: %v", c.rules, cutoff, score, isFlagged)
				}
			}
		}
	}
}

func TestMoveCutoffKeepsReasonsOnlyWhereTheyStayTrue(t *testing.T) {
	rules := parseBands(t, "descending", "{when: s < 10, then: bad, reason: Lowest}, {when: s < 20, then: bad, reason: Low}, {when: s < 30, then: refer}", "then: good", false)
	moved, err := analysis.MoveCutoff(t.Context(), rules, 7.5)
	if err != nil || moved.FormatWhen(moved.Rules[0].When) != "s < 7.5" || moved.Rules[0].Reason != "Lowest" || moved.Rules[1].Reason != "" || moved.Rules[1].Then != "refer" {
		t.Errorf("got %+v, %v", moved, err)
	}
	for _, bands := range []string{"{when: x > 1, then: bad}", "{when: 10 <= s < 20, then: bad}", "{when: s >= 10, then: bad, locked: true}"} {
		if _, err := analysis.MoveCutoff(t.Context(), parseBands(t, "ascending", bands, "then: good", true), 15); err == nil {
			t.Errorf("%s has no cut-off that may move, and there is no error", bands)
		}
	}
}

func TestAMovedCutoffLeavesEveryBandAPossibleScore(t *testing.T) {
	rules := parseBands(t, "ascending", "{when: s >= 10, then: bad}, {when: s >= 0, then: bad}", "then: good", true)
	rules.Features[1].Points = []ruleset.Item{{When: []ruleset.Test{ruleset.Interval(0, 0, 1)}, Add: 20}, {When: []ruleset.Test{ruleset.Interval(0, 1, 2)}, Add: -20}}
	moved, err := analysis.MoveCutoff(t.Context(), rules, 4)
	if err != nil {
		t.Fatal(err)
	}
	if findings := analysis.Check(t.Context(), moved, analysis.DefaultLimit).Findings; len(findings) > 0 {
		t.Errorf("the bands %+v have the findings %+v", moved.Rules, findings)
	}
}

func TestCheckOrder(t *testing.T) {
	const risky, safe, noise = ", counts: {good: 40, bad: 60}", ", counts: {good: 900, bad: 50}", ", counts: {good: 38, bad: 62}"
	for _, c := range []struct{ order, rules, fallback, expected string }{
		{"ascending", "{when: s < 580, then: bad" + risky + "}", "then: good" + safe, "the bands' counts say that a lower one does; add `score_order: descending`"},
		{"ascending", "{when: s >= 580, then: good}", "then: bad", "the bands' classes say"},
		{"descending", "{when: s < 580, then: bad" + safe + "}", "then: good" + risky, "delete `score_order: descending`"},
		{"descending", "{when: s < 580, then: bad" + risky + "}", "then: good" + safe, ""},
		{"ascending", "{when: s >= 580, then: bad" + risky + "}", "then: good" + noise, ""},
		{"ascending", "{when: s >= 580, then: good" + risky + "}", "then: bad" + safe, ""},
		{"ascending", "{when: x >= 580, then: bad}", "then: good", ""},
	} {
		err := scorecard.CheckOrder(parseBands(t, c.order, c.rules, c.fallback, true))
		if (err == nil) != (c.expected == "") || err != nil && !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%s, %s: got %v, expected %q", c.order, c.rules, err, c.expected)
		}
	}
}
