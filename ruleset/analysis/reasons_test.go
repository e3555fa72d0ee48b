package analysis

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// fitting returns the values of which a reason is true, going by its words alone.
func fitting(t *testing.T, rules *ruleset.RuleSet, values [][]ruleset.Value, record ruleset.Record, reason string) (int, []ruleset.Value) {
	t.Helper()
	column, rest, _ := strings.Cut(reason, " is ")
	feature := slices.IndexFunc(rules.Features, func(f ruleset.Feature) bool { return f.Column == column })
	value, condition, more := strings.Cut(rest, ", which is ")
	if feature < 0 || value != valueWords(&rules.Features[feature], record[feature]) {
		t.Fatalf("%q is not about %v", reason, record)
	}
	if !more {
		return feature, record[feature : feature+1]
	}
	when := strings.NewReplacer("at least ", column+" >= ", "over ", column+" > ", "at most ", column+" <= ", "under ", column+" < ",
		"known", column+" != nil", "none of ", column+" not in [", "one of ", column+" in [", "not ", column+" != ").Replace(condition)
	switch {
	case when == condition:
		when = column + " == " + condition
	case strings.Contains(when, "["):
		when += "]"
	}
	tests, err := rules.ParseWhen(when)
	if err != nil {
		t.Fatalf("%q: %v", reason, err)
	}
	fails := func(v ruleset.Value) bool {
		return slices.ContainsFunc(tests, func(test ruleset.Test) bool { return !test.Passes(v) })
	}
	if fails(record[feature]) {
		t.Fatalf("%q is false", reason)
	}
	return feature, slices.DeleteFunc(slices.Clone(values[feature]), fails)
}

func forces(rules *ruleset.RuleSet, values [][]ruleset.Value, class string) bool {
	for other := range every(values) {
		if classOf(rules, other) != class {
			return false
		}
	}
	return true
}

func TestReasonsAreEnoughAndFewestByBruteForce(t *testing.T) {
	sizes := map[int]int{}
	for seed := range uint64(150) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: int(seed % 23), Features: 4, Values: 3})
		e, values := NewExplainer(rules), rulesettest.Values(rules)
		for _, record := range rulesettest.Records(seed, rules, 10) {
			class, reasons := classOf(rules, record), e.Reasons(record)
			if strings.HasPrefix(reasons[0], "no rule can") {
				reasons = nil
			}
			told := slices.Clone(values)
			for _, reason := range reasons {
				feature, fit := fitting(t, rules, values, record, reason)
				told[feature] = fit
			}
			if !forces(rules, told, class) {
				t.Fatalf("seed %d: %q do not force %s", seed, reasons, class)
			}
			for subset := range uint(1) << len(record) {
				pinned := slices.Clone(values)
				for feature := range record {
					if subset>>feature&1 == 1 {
						pinned[feature] = record[feature : feature+1]
					}
				}
				if bits.OnesCount(subset) == len(reasons)-1 && forces(rules, pinned, class) {
					t.Fatalf("seed %d: the features %b would do in place of %q", seed, subset, reasons)
				}
			}
			sizes[len(reasons)]++
		}
	}
	if sizes[1] < 50 || sizes[2] < 50 || sizes[3] < 50 {
		t.Errorf("too few of some size: %v", sizes)
	}
}

func TestReasonsUnderALongListAreEnoughByBruteForce(t *testing.T) {
	long := 0
	for seed := range uint64(12) {
		rules := shortOfCover(seed)
		e, values := NewExplainer(rules), rulesettest.Values(rules)
		if len(e.prepared().live) > 64 {
			long++
		}
		for _, record := range rulesettest.Records(seed, rules, 25) {
			told, reasons := slices.Clone(values), e.Reasons(record)
			for _, reason := range reasons {
				feature, fit := fitting(t, rules, values, record, reason)
				told[feature] = fit
			}
			if class := classOf(rules, record); !forces(rules, told, class) {
				t.Fatalf("seed %d: %q do not force %s", seed, reasons, class)
			}
		}
	}
	if long < 10 {
		t.Errorf("only %d lists need more than one word of rules", long)
	}
}

// shortOfCover has 150 narrow rules on four numbers, so that most of them can fire.
func shortOfCover(seed uint64) *ruleset.RuleSet {
	random, rules := rand.New(rand.NewPCG(seed, 4)), overlapping(seed, 150)
	rules.Features = rules.Features[:4]
	for i := range rules.Rules {
		rules.Rules[i].When = nil
		for _, feature := range random.Perm(4)[:3] {
			low := float64(10 * random.IntN(6))
			rules.Rules[i].When = append(rules.Rules[i].When, ruleset.Interval(feature, low, low+float64(10+10*random.IntN(2))))
		}
	}
	return rules
}

func TestARecordsReasonsDoNotDependOnTheRowsBeforeIt(t *testing.T) {
	for seed := range uint64(20) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 3 * int(seed), Features: 5, Awkward: seed%2 == 0})
		e, records := NewExplainer(rules), rulesettest.Records(seed, rules, 200)
		reasonsOf := e.NewReasoner().Rows(rulesettest.Table(rules, records))
		for row := range records {
			var got []string
			for _, reason := range reasonsOf(row) {
				got = append(got, string(reason))
			}
			if want := e.NewReasoner().Reasons(records[row]); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %q in a table, and %q alone", seed, got, want)
			}
		}
	}
}

func TestReasonsNameTheEarlierRuleThatWasMissed(t *testing.T) {
	rules := parse(t, `{name: records, type: category, values: ["no", "yes"]}, {name: job, type: category}, {name: amount, type: number}`,
		`records == "no" and job != "partime" => a`, "amount >= 1200 => b")
	for _, c := range []struct {
		records, job, amount any
		want                 string
	}{
		{"yes", "fixed", 1500.0, `amount is 1500, which is at least 1200; records is "yes"`},
		{"no", "partime", 1200.0, `amount is 1200, which is at least 1200; job is "partime"`},
		{nil, "fixed", 1500.5, `amount is 1500.5, which is at least 1200; records is missing`},
		{"no", "fixed", 1500.0, `records is "no"; job is "fixed", which is not "partime"`},
		{"no", "fixed", 800.0, `amount is 800, which is under 1200`},
	} {
		record := recordOf(rules, nil, map[string]any{"records": c.records, "job": c.job, "amount": c.amount})
		if got := strings.Join(NewExplainer(rules).Reasons(record), "; "); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
