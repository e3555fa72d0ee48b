package analysis

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// smallDerived returns random rules over formulas, and by turns dates and points.
func smallDerived(seed uint64) *ruleset.RuleSet {
	o := rulesettest.Options{Rules: 2 + int(seed%9), Features: 4, Values: 3, Formulas: 1 + int(seed%3)}
	switch seed % 4 {
	case 1:
		o.Dates, o.Features = 2, 1
	case 2:
		o.Points = 6
	}
	return rulesettest.Rules(seed, o)
}

// grid returns values for each input that the rules use. No grid covers every
// record, so it can refute a proof, while a record that is shown must replay.
func grid(rules *ruleset.RuleSet) [][]ruleset.Value {
	values := rulesettest.Values(rules)
	for i := range values {
		if !slices.Contains(rules.Used(), i) {
			values[i] = []ruleset.Value{{}}
		}
	}
	return values
}

func everyDerived(rules *ruleset.RuleSet, values [][]ruleset.Value) iter.Seq[ruleset.Record] {
	return func(yield func(ruleset.Record) bool) {
		for record := range every(values) {
			if !yield(rules.Derive(record)) {
				return
			}
		}
	}
}

func TestFindingsOnDerivedFeaturesByBruteForce(t *testing.T) {
	kinds, open := map[Kind]int{}, 0
	for seed := range uint64(150) {
		rules := smallDerived(seed)
		review := Check(t.Context(), rules, DefaultLimit/50)
		open += len(review.MaybeDead)
		onRules := slices.DeleteFunc(slices.Clone(review.Findings), func(f Finding) bool { return f.Item != nil })
		pruned := deleting(rules, onRules...)
		for record := range everyDerived(rules, grid(rules)) {
			position := rules.Match(record)
			for _, f := range review.Findings {
				if (f.Kind == Dead || f.Kind == Contradictory) && f.Position == position || f.Kind == DeadItem && f.Item.Matches(record) {
					t.Fatalf("seed %d: %+v, but it fires for %v", seed, f, record)
				}
			}
			if classOf(pruned, record) != rules.Rule(position).Then {
				t.Fatalf("seed %d: deleting %+v changes %v", seed, onRules, record)
			}
		}
		for _, f := range review.Findings {
			kinds[f.Kind]++
		}
	}
	if kinds[Dead] < 20 || kinds[RedundantTest] < 20 || open > 2 {
		t.Errorf("found %v, and left %d rules undecided", kinds, open)
	}
}

func TestComparisonsOfDerivedFeaturesByBruteForce(t *testing.T) {
	verdicts := map[Verdict]int{}
	for seed := range uint64(100) {
		before := smallDerived(seed)
		after := before.Clone()
		slices.Reverse(after.Rules[:2])
		if last := &after.Features[len(after.Features)-1]; last.Points != nil {
			last.Points[0].Add += 5
		} else if seed%2 == 0 {
			last.Formula = ruleset.Call(ruleset.OpMultiply, last.Formula, ruleset.Constant(1.5))
		}
		c, listed := Compare(t.Context(), before, after, CompareOptions{Limit: DefaultLimit / 50, MaxRegions: MaxPairs}), map[Pair]bool{}
		for _, region := range c.Regions {
			record := recordOf(before, nil, region.Example)
			if !slices.Contains(region.Pairs, Pair{before.Match(record), after.Match(record)}) {
				t.Fatalf("seed %d: the example of %+v is not in it", seed, region)
			}
			for _, pair := range region.Pairs {
				listed[pair] = true
			}
		}
		verdicts[c.Verdict]++
		for record := range every(grid(before)) {
			if pair := (Pair{before.Match(record), after.Match(record)}); classOf(before, record) != classOf(after, record) && !listed[pair] && !c.Partial {
				t.Fatalf("seed %d: %s, but %v changes", seed, c.Verdict, record)
			}
		}
	}
	if verdicts[Equal] < 10 || verdicts[Different] < 10 || verdicts[Undecided] > 2 {
		t.Errorf("the verdicts were %v", verdicts)
	}
}

func TestFormulasAreReasonedAboutAsFloats(t *testing.T) {
	const features = "{name: a, type: number}, {name: b, type: number}, {name: c, type: number}, {name: d, type: date}, {name: e, type: date}"
	for when, possible := range map[string]bool{
		"a / b > 1 and a < 5 and b > 5":                                        false,
		"a / b > 1 and a - b < 0":                                              true, // both are negative
		"a / b > 1 and a - b < 0 and b > 0":                                    false,
		"a / b > 2 and b / a > 2":                                              false,
		"a - b > 0 and b - c > 0 and c - a > 0":                                false,
		"a + c - b < 5 and a - b >= 0 and c > 10":                              true, // a large a swallows c
		"a + c - b < 5 and a - b >= 0 and c > 10 and 0 < a < 9":                false,
		"2 * a + 3 * b + c > 9 and a - b < -1 and b + c < 0 and 3 * b - c < 1": false,
		"a * b > 30 and a + b < 10 and a > 0":                                  false,
		"a * b > 24.9 and a + b < 10 and a > 0":                                true,
		"a / b > 2 and a * b > 100 and a - b < 1 and b > 0":                    false,
		"a * a < 0":                                                  false,
		"a + b > 0.3 and a == 0.1 and b == 0.2":                      false,
		"0.5 < a + b < 0.500001":                                     false,
		"a / b == nil and a == 1 and -1 < b < 1":                     true,
		"a / b == nil and a == 1 and 0 < b < 1":                      true, // it overflows
		"a / b == nil and a == 1 and 0.001 < b < 1":                  false,
		"abs(a - b) < 1 and max(a, b) - min(a, b) > 2":               false,
		"month(d) == 2 and day(d) == 29 and weekday(d) == 7":         true,
		"month(d) == 2 and day(d) == 29 and year(d) == 2100":         false,
		"month(d) in [4, 6] and day(d) > 30":                         false,
		"hour(d) == 23 and days(d, e) == 0 and hour(e) == 1":         true,
		"0 < days(d, e) < 1":                                         false,
		"days(d, e) > 0 and year(d) > 2020 and year(e) < 2021":       false,
		"month(d) == 1 and month(e) == 6 and 0 < days(d, e) < 90":    false,
		"weekday(d) == 1 and weekday(e) == 1 and 0 < days(d, e) < 7": false,
	} {
		rules := parse(t, features, when+" => b")
		proof, err := Prove(t.Context(), rules, Policy{Class: "a"}, DefaultLimit)
		if want := map[bool]Verdict{true: Broken, false: Proved}[possible]; err != nil || proof.Verdict != want {
			t.Errorf("%s: %+v, %v", when, proof, err)
		} else if possible && classOf(rules, recordOf(rules, nil, proof.Record)) != "b" {
			t.Errorf("%s: not true of %v", when, proof.Record)
		}
	}
}

func TestChangesThroughDerivedFeaturesByBruteForce(t *testing.T) {
	sizes := map[int]int{}
	for seed := range uint64(120) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 2 + int(seed%5), Features: 4, Values: 3, Formulas: int(seed % 3), Points: 8 * int(seed%2)})
		allowed := typable(rules)
		for i := range rules.Features {
			if f := &rules.Features[i]; f.Derived() {
				f.Range, f.Step, allowed[i] = nil, 0, nil
			}
		}
		e := NewExplainer(rules)
		for _, record := range rulesettest.Records(seed, rules, 4) {
			values := make([][]ruleset.Value, len(record))
			for i, v := range record {
				values[i] = append([]ruleset.Value{v}, allowed[i]...)
			}
			want := map[string]solver.Cost{}
			for other := range every(values) {
				class, c := classOf(rules, other), costOf(record, other)
				if best, ok := want[class]; !ok || c.Compare(best) < 0 {
					want[class] = c
				}
			}
			x := e.Explain(record, nil)
			if len(x.Changes) != len(want)-1 || x.Undecided != nil {
				t.Errorf("seed %d, %v: got %+v, want %v", seed, record, x, want)
			}
			for _, change := range x.Changes {
				changed := recordOf(rules, record, change.Values)
				got, best := costOf(record, changed), want[change.Decision]
				exact := got.Columns == 1 || seed%3 == 0 // else two columns of one formula may move
				if classOf(rules, changed) != change.Decision || got.Columns != best.Columns || exact && math.Abs(got.Distance-best.Distance) > 1e-9 {
					t.Errorf("seed %d, %v: %+v costs %v; the best costs %v", seed, record, change, got, best)
				}
				sizes[got.Columns]++
			}
		}
	}
	if sizes[1] < 50 || sizes[2] < 50 {
		t.Errorf("too few changes of some size: %v", sizes)
	}
}

func TestChangesAlterColumnsAndNotFormulas(t *testing.T) {
	const features = `{name: amount, type: number, range: [100, 5000], step: 50}, {name: price, type: number, range: [100, 20000], step: 1},
  {name: opened, type: date}, {name: applied, type: date}`
	for when, want := range map[string]map[string]any{
		"amount / price < 0.8":                   {"amount": 750.0},
		"amount - 0.5 * price > 4900":            {"amount": 5000.0, "price": 199.0},
		"days(opened, applied) >= 365":           {"applied": "2025-01-14T09:30:00"},
		"month(applied) in [12, 1, 2]":           {"applied": "2024-02-29T09:30:00"},
		"amount / price >= 1 and amount <= 1000": {"amount": 1000.0},
	} {
		rules := parse(t, features, when+" => b")
		record := recordOf(rules, nil, map[string]any{"amount": 900.0, "price": 1000.0, "opened": "2024-01-15", "applied": "2024-03-10T09:30"})
		fixed := []int{1, 2}[min(1, len(want)-1):]
		if x := NewExplainer(rules).Explain(record, fixed); len(x.Changes) != 1 || !maps.Equal(x.Changes[0].Values, want) {
			t.Errorf("%s: %+v", when, x)
		}
	}
}

func TestABareDayChangesToABareDay(t *testing.T) {
	rules := parse(t, "{name: d, type: date}", "3 <= month(d) <= 10 => b")
	for from, want := range map[string]string{"2016-11-15": "2016-10-31", "2016-02-20": "2016-03-01"} {
		if x := NewExplainer(rules).Explain(recordOf(rules, nil, map[string]any{"d": from}), nil); x.Changes[0].Values["d"] != want {
			t.Errorf("from %s: %+v", from, x.Changes)
		}
	}
}

func TestConsultationsOnDerivedFeaturesByBruteForce(t *testing.T) {
	early := 0
	for seed := range uint64(60) {
		onlyPoints := seed%2 == 0 // the grid then covers every case
		rules := smallDerived(seed)
		if onlyPoints {
			rules = rulesettest.Rules(seed, rulesettest.Options{Rules: 3, Features: 4, Values: 3, Points: 8})
		}
		iv := newInterviewer(t, rules)
		for _, record := range rulesettest.Records(seed, rules, 3) {
			values, answers := grid(rules), map[int]ruleset.Value{}
			step := iv.Next(t.Context(), answers)
			for ; !step.Decided; step = iv.Next(t.Context(), answers) {
				if _, again := answers[step.Feature]; again || onlyPoints && forces(rules, values, classOf(rules, record)) {
					t.Fatalf("seed %d: a needless question after %v", seed, answers)
				}
				answers[step.Feature], values[step.Feature] = record[step.Feature], record[step.Feature:step.Feature+1]
			}
			if !forces(rules, values, step.Decision) || len(NewExplainer(rules).ReasonsGiven(answers)) == 0 {
				t.Fatalf("seed %d: %v do not force %s", seed, answers, step.Decision)
			}
			if len(answers) < len(rules.Used()) {
				early++
			}
		}
	}
	if early < 50 {
		t.Errorf("only %d stopped early", early)
	}
}

const scorecardFile = `format: 2
target: {column: Status, classes: [good, bad], positive: bad, score: risk}
features:
  - {name: age, type: number}
  - {name: amount, type: number}
  - {name: price, type: number}
  - {name: income, type: number}
  - {name: records, type: boolean}
  - {name: job, type: category, values: [clerk, student]}
  - {name: ltv, formula: amount / price}
  - name: risk
    points:
      - {when: records == true, add: 45, reason: Adverse records}
      - {when: ltv >= 0.8 and age < 30, add: 20}
      - {when: income >= 30000, add: -15}
      - {when: income >= 60000, add: -10}
      - {when: job == "student", add: 1}
      - {id: never, when: ltv > 1 and amount < 5 and price > 5, add: 7}
rules:
  - {id: minor, when: age < 18, then: bad}
  - {id: high, when: risk >= 45, then: bad}
default: {then: good}
`

func TestReasonsForAScoreAreTheColumnsThatPullTowardsTheDecision(t *testing.T) {
	applicant := map[string]any{"age": 25.0, "amount": 900.0, "price": 1000.0, "income": 20000.0, "records": true, "job": "student"}
	const high = "Adverse records: records is true: +45 points, against 0 when false; income is 20000: 0 points, against -25 when at least 60000; " +
		"age is 25: 0 points and +20 in combination with ltv, against 0 when at least 30; " +
		"ltv (amount divided by price) is 0.9: 0 points and +20 in combination with age, against 0 when under 0.8"
	const low = "records is false: 0 points, against +45 when true; age is 40: 0 points, against 0 and +20 in combination with ltv when under 30; " +
		"income is 45000: -15 points, against 0 when under 30000"
	older := map[string]any{"age": 40.0, "income": 45000.0, "records": false}
	for _, c := range []struct {
		positive string
		other    map[string]any
		want     string
	}{
		{"bad", nil, high}, {"approved", nil, high}, {"bad", older, low}, {"approved", older, low},
		{"bad", map[string]any{"age": 17.0}, "age is 17, which is under 18"},
	} {
		rules, err := ruleset.Parse([]byte(strings.ReplaceAll(scorecardFile, "bad", c.positive)))
		if err != nil {
			t.Fatal(err)
		}
		record := recordOf(rules, recordOf(rules, nil, applicant), c.other)
		if got := strings.Join(NewExplainer(rules).Reasons(record), "; "); got != c.want {
			t.Errorf("%v: got %s", c.other, got)
		}
		dead := slices.DeleteFunc(Check(t.Context(), rules, DefaultLimit).Findings, func(f Finding) bool { return f.Kind != DeadItem })
		if len(dead) != 1 || dead[0].Item.ID != "never" {
			t.Errorf("the dead items are %+v", dead)
		}
	}
}

// parsed reads features and a rule, under a target whose score is s.
func parsed(t *testing.T, features, when string) *ruleset.RuleSet {
	t.Helper()
	rules, err := ruleset.Parse([]byte("format: 2\ntarget: {column: Status, classes: [good, bad], positive: bad, score: s}\n" +
		"features: [" + features + "]\nrules: [{when: '" + when + "', then: bad}]\ndefault: {then: good}"))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestAScoreThatGoesMissingHasFallen(t *testing.T) {
	for _, c := range []struct {
		formula, class string
		want           Verdict
	}{
		{"x + 0 / (x - 5)", "bad", Broken}, {"-x + 0 / (x - 5)", "good", Broken},
		{"-1 / x", "bad", Proved}, {"1 / x", "good", Broken}, {"x / y", "bad", Proved},
	} {
		rules := parsed(t, "{name: x, type: number, range: [0, 10]}, {name: y, type: number, range: [1, 5]}, {name: s, formula: "+c.formula+"}", "y > 3")
		if got := ProveMonotone(t.Context(), rules, 0, c.class, DefaultLimit); got.Verdict != c.want {
			t.Errorf("%s towards %s: %s", c.formula, c.class, got.Verdict)
		}
	}
}

func TestAScoreGivesTheReasonsOfItsOwnItems(t *testing.T) {
	rules := parsed(t, "{name: x, type: number}, {name: twin, points: [{when: x > 1, add: 5, reason: Other}]}, "+
		"{name: s, points: [{when: x > 1, add: 5, reason: Own}]}", "s > 3")
	rules.Rules = append(rules.Rules, ruleset.Rule{ID: "r2", When: []ruleset.Test{ruleset.Interval(1, 1, 2)}, Then: "bad"})
	if got := NewExplainer(rules).Reasons(recordOf(rules, nil, map[string]any{"x": 2.0})); len(got) != 1 || !strings.HasPrefix(got[0], "Own: ") {
		t.Errorf("got %q", got)
	}
}

func TestAFormulaOnARetypedColumnIsNamedAsTheObstacle(t *testing.T) {
	before := parsed(t, "{name: s, type: number}, {name: y, type: number}", "s - y > 3")
	after := parsed(t, "{name: s, type: number}, {name: y, type: category}", `y == "a"`)
	got := Compare(t.Context(), before, after, CompareOptions{Limit: DefaultLimit})
	if got.Verdict != Undecided || len(got.Notes) != 1 || !strings.Contains(got.Notes[0], "a formula uses it") {
		t.Errorf("got %+v", got)
	}
}
