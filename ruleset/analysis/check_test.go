package analysis

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// deleting returns the rules without what the findings say they can lose.
func deleting(rules *ruleset.RuleSet, findings ...Finding) *ruleset.RuleSet {
	pruned := copyOf(rules)
	for _, f := range slices.Backward(findings) {
		switch {
		case f.Position == len(rules.Rules):
		case f.Kind == RedundantTest:
			tests := splitRanges(pruned.Rules[f.Position].When)
			at := slices.IndexFunc(tests, func(t ruleset.Test) bool { return reflect.DeepEqual(t, f.Test) })
			pruned.Rules[f.Position].When = slices.Delete(tests, at, at+1)
		default:
			pruned.Rules = slices.Delete(pruned.Rules, f.Position, f.Position+1)
		}
	}
	return pruned
}

func TestDeadRulesByBruteForce(t *testing.T) {
	kinds := map[Kind]int{}
	for seed := range uint64(300) {
		rules := small(seed)
		dead := map[int]Finding{}
		for _, f := range Check(t.Context(), rules, DefaultLimit).Findings {
			if kinds[f.Kind]++; f.Kind == Dead || f.Kind == Contradictory {
				dead[f.Position] = f
			}
		}
		fired, passed := map[int]bool{}, map[int]bool{}
		for record := range every(rulesettest.Values(rules)) {
			fired[rules.Match(record)] = true
			for position, f := range dead {
				takes := func(r ruleset.Rule) bool { return slices.Contains(f.Earlier, r.ID) && r.Matches(record) }
				if rules.Rule(position).Matches(record) {
					if passed[position] = true; !slices.ContainsFunc(rules.Rules[:position], takes) {
						t.Fatalf("seed %d: %+v, but those rules miss %v", seed, f, record)
					}
				}
			}
		}
		for position := range len(rules.Rules) + 1 {
			if f, is := dead[position]; is == fired[position] || is && passed[position] != (f.Kind == Dead) {
				t.Fatalf("seed %d: rule %d fires: %v, but the finding is %+v", seed, position, fired[position], f)
			}
		}
	}
	for _, kind := range []Kind{Dead, Contradictory, RedundantRule, RedundantTest} {
		if kinds[kind] < 20 {
			t.Errorf("only %d findings of the kind %s", kinds[kind], kind)
		}
	}
}

func TestRedundancyByBruteForce(t *testing.T) {
	for seed := range uint64(120) {
		rules := small(seed)
		findings := Check(t.Context(), rules, DefaultLimit).Findings
		if !alike(rules, deleting(rules, findings...)) {
			t.Fatalf("seed %d: deleting all of %+v changes a decision", seed, findings)
		}
		for _, f := range findings {
			if !alike(rules, deleting(rules, f)) {
				t.Fatalf("seed %d: deleting %+v changes a decision", seed, f)
			}
		}
		// Once Check has no more to say, nothing more can go.
		for ; len(findings) > 0 && findings[0].Position < len(rules.Rules); findings = Check(t.Context(), rules, DefaultLimit).Findings {
			rules = deleting(rules, findings...)
		}
		for position, rule := range rules.Rules {
			missed := []Finding{{Kind: RedundantRule, Position: position}}
			if tests := splitRanges(rule.When); len(tests) > 1 {
				for _, test := range tests {
					missed = append(missed, Finding{Kind: RedundantTest, Position: position, Test: test})
				}
			}
			for _, f := range missed {
				if alike(rules, deleting(rules, f)) {
					t.Fatalf("seed %d: missed %+v", seed, f)
				}
			}
		}
	}
}

func TestWhatValuesThereAre(t *testing.T) {
	const features = `{name: x, type: number, step: 1, range: [0, 9], missing: ["-1"]}, {name: on, type: boolean},
  {name: job, type: category, values: [p, q], aliases: {p: [P]}}`
	for name, c := range map[string]struct {
		rules []string
		dead  bool // the last rule
	}{
		"no float between neighbours": {[]string{"0.3 < x < 0.30000000000000004 => b"}, true},
		"one float":                   {[]string{"0.3 < x <= 0.30000000000000004 => b"}, false},
		"between steps":               {[]string{"1 < x < 2 => b"}, false},
		"infinity":                    {[]string{"x > 1.7976931348623157e308 => b"}, false},
		"only a missing code":         {[]string{"-1 <= x <= -1 => b"}, true},
		"missing is left":             {[]string{"x < 5 => b", "x >= 5 => b", "(x == nil or x > 7) => c"}, false},
		"an unseen category is left":  {[]string{`job in ["p", "q"] => b`, "job != nil => c"}, false},
		"an alias is not":             {[]string{`job == "p" => b`, `job != "p" => b`, "job != nil => c"}, true},
		"a boolean has two values":    {[]string{"on != true and on != false => b"}, true},
	} {
		rules := parse(t, features, c.rules...)
		dead := slices.ContainsFunc(Check(t.Context(), rules, DefaultLimit).Findings, func(f Finding) bool {
			return f.Position == len(c.rules)-1 && (f.Kind == Dead || f.Kind == Contradictory)
		})
		if dead != c.dead {
			t.Errorf("%s: dead is %v", name, dead)
		}
	}
}

func TestProofsByBruteForce(t *testing.T) {
	verdicts := map[Verdict]int{}
	for seed := range uint64(400) {
		// The last rule is the policy, which may so test what no rule does.
		all := small(seed)
		if len(all.Rules) == 0 {
			continue
		}
		rules, scope := copyOf(all), all.Rules[len(all.Rules)-1]
		rules.Rules = rules.Rules[:len(rules.Rules)-1]
		policy := Policy{When: scope.When, Class: scope.Then, Not: seed%3 == 0}
		verify := func(scope ruleset.Rule, got Outcome) {
			want := Proved
			for record := range every(rulesettest.Values(all)) {
				if scope.Matches(record) && (classOf(rules, record) == policy.Class) == policy.Not {
					want = Broken
				}
			}
			record := recordOf(rules, nil, got.Record)
			rule := rules.Rule(rules.Match(record))
			breaks := scope.Matches(record) && rule.ID == got.Rule && rule.Then == got.Decision && (rule.Then == policy.Class) == policy.Not
			if verdicts[want]++; got.Verdict != want || want == Broken && !breaks {
				t.Fatalf("seed %d: got %+v, want %s", seed, got, want)
			}
		}
		proof, err := Prove(t.Context(), rules, policy, DefaultLimit)
		if err != nil {
			for record := range every(rulesettest.Values(all)) {
				if scope.Matches(record) {
					t.Fatalf("seed %d: %v, but %v does", seed, err, record)
				}
			}
			continue
		}
		verify(scope, proof.Outcome)
		for _, outcome := range proof.IfMissing {
			lacking := ruleset.Rule{When: slices.Clone(scope.When)}
			for i, test := range lacking.When {
				if rules.Features[test.Feature].Column == outcome.Column {
					lacking.When[i] = ruleset.Test{Feature: test.Feature, Kind: ruleset.In, OrMissing: true}
				}
			}
			verify(lacking, outcome.Outcome)
		}
	}
	if verdicts[Proved] < 50 || verdicts[Broken] < 50 {
		t.Errorf("too few of a kind: %v", verdicts)
	}
}

// Whatever the limit, an answer is the right one or none.
func TestTheLimitNeverMakesAGuess(t *testing.T) {
	rules, without := pigeonholes(4), pigeonholes(4)
	without.Rules = without.Rules[:len(without.Rules)-1]
	always := copyOf(rules)
	always.Rules, always.Default.Then = nil, "b"
	verdicts := map[Verdict]bool{}
	for limit := int64(1); limit < 1e7; limit += limit/8 + 1 {
		for _, c := range []struct {
			rules      *ruleset.RuleSet
			proof, sum Verdict
		}{{rules, Proved, Equal}, {without, Broken, Different}} {
			proof, _ := Prove(t.Context(), c.rules, Policy{Class: "b"}, limit)
			comparison := Compare(t.Context(), c.rules, always, CompareOptions{Limit: limit, MaxRegions: 1})
			verdicts[proof.Verdict], verdicts[comparison.Verdict] = true, true
			if proof.Verdict != c.proof && proof.Verdict != Undecided || comparison.Verdict != c.sum && comparison.Verdict != Undecided {
				t.Fatalf("limit %d: %s and %s", limit, proof.Verdict, comparison.Verdict)
			}
			review := Check(t.Context(), c.rules, limit)
			dead := slices.ContainsFunc(review.Findings, func(f Finding) bool { return f.Kind == Dead })
			if dead != (c.proof == Proved) && (dead || review.MaybeDead == nil) {
				t.Fatalf("limit %d: %+v", limit, review)
			}
		}
	}
	if len(verdicts) != 5 {
		t.Errorf("met only %v", verdicts)
	}
}

func TestCancellingEndsASearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if proof, _ := Prove(ctx, pigeonholes(20), Policy{Class: "b"}, 1<<62); proof.Verdict != Undecided {
		t.Error(proof.Verdict)
	}
}

func TestBandsOfOneClassAreNotRedundant(t *testing.T) {
	rules := parse(t, `{name: risk, type: number}, {name: age, type: number}`, "age >= 200 and risk >= 90 => b", "risk >= 60 => b", "risk >= 40 => b")
	if found := Check(t.Context(), rules, DefaultLimit).Findings; len(found) == 0 {
		t.Fatal("without a score, the first two rules are redundant")
	}
	rules.Target.Score, rules.Target.Positive = "risk", "b"
	if found := Check(t.Context(), rules, DefaultLimit).Findings; len(found) > 0 {
		t.Errorf("found %+v", found)
	}
}
