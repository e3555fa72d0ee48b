package analysis

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

var everything = CompareOptions{Limit: DefaultLimit, MaxRegions: MaxPairs}

// edited returns the rules after one or two random edits, some of them harmless.
func edited(seed uint64, rules *ruleset.RuleSet) *ruleset.RuleSet {
	random, c := rand.New(rand.NewPCG(seed, 7)), copyOf(rules)
	for range 1 + random.IntN(2) {
		i, j := random.IntN(len(c.Rules)), random.IntN(len(c.Rules))
		test, f := &c.Rules[i].When[0], &c.Features[random.IntN(len(c.Features))]
		switch random.IntN(6) {
		case 0:
			c.Rules[i], c.Rules[j] = c.Rules[j], c.Rules[i]
		case 1:
			c.Rules[i].Then = "new class"
		case 2:
			test.Low.Open = test.Kind == ruleset.Within && test.Low.Limits() && !test.Low.Open
		case 3:
			*test = c.Rules[j].When[0]
		case 4:
			f.Aliases = nil
		case 5:
			f.Missing = slices.DeleteFunc(slices.Clone(f.Missing), func(text string) bool { return text != "n/a" })
		}
	}
	return c
}

func TestComparisonsByBruteForce(t *testing.T) {
	verdicts := map[Verdict]int{}
	for seed := range uint64(300) {
		before := small(seed)
		if len(before.Rules) == 0 {
			continue
		}
		after := edited(seed, before)

		// Values as they are spelt: each file gives them its own meaning.
		raw := copyOf(before)
		for i, f := range raw.Features {
			raw.Features[i].Missing, raw.Features[i].Aliases = nil, nil
			spellings := ruleset.Test{Feature: i, Kind: ruleset.In, Numbers: f.MissingCodes(), Texts: slices.Clone(f.Missing)}
			for _, alias := range f.Aliases {
				spellings.Texts = append(spellings.Texts, alias.Spelling)
			}
			raw.Rules[0].When = append(raw.Rules[0].When, spellings)
		}
		want := map[Pair]bool{}
		for record := range every(rulesettest.Values(raw)) {
			values := rulesettest.Map(raw, record)
			pair := Pair{before.Match(recordOf(before, nil, values)), after.Match(recordOf(after, nil, values))}
			if before.Rule(pair.Old).Then != after.Rule(pair.New).Then {
				want[pair] = true
			}
		}

		c, got := Compare(t.Context(), before, after, everything), map[Pair]bool{}
		for _, region := range c.Regions {
			example := Pair{before.Match(recordOf(before, nil, region.Example)), after.Match(recordOf(after, nil, region.Example))}
			if !slices.Contains(region.Pairs, example) {
				t.Fatalf("seed %d: the example of %+v is decided by %v", seed, region, example)
			}
			for _, pair := range region.Pairs {
				if got[pair] || before.Rule(pair.Old).Then != region.From || after.Rule(pair.New).Then != region.To {
					t.Fatalf("seed %d: %v does not belong in %+v", seed, pair, region)
				}
				got[pair] = true
			}
		}
		if verdicts[c.Verdict]++; !maps.Equal(got, want) || (c.Verdict == Equal) != (len(want) == 0) || c.Partial {
			t.Fatalf("seed %d: %s with %v, want %v", seed, c.Verdict, got, want)
		}
	}
	if verdicts[Equal] < 50 || verdicts[Different] < 50 {
		t.Errorf("too few of a kind: %v", verdicts)
	}
}

// A pair's records are exactly those that its words tell of.
func TestEnclosuresByBruteForce(t *testing.T) {
	for seed := uint64(1); seed < 20; seed++ {
		before, after := small(seed), small(seed)
		slices.Reverse(after.Rules)
		s := solver.New(t.Context(), DefaultLimit, nil, before, after)
		for _, region := range Compare(t.Context(), before, after, everything).Regions {
			pair := region.Pairs[0]
			where, except := enclose(s, pair)
			except = widest(where, except)
			for record := range every(rulesettest.Values(before)) {
				point := s.All.Clone()
				for _, feature := range before.Used() {
					a := s.Lists[0].Axis(feature)
					a.Pin(point, a.Locate(record[feature]))
				}
				_, outside := solver.Set(point).Split(solver.Set(where))
				excepted := slices.ContainsFunc(except, func(b *solver.Box) bool { return point.Within(b) != nil })
				if (!outside && !excepted) != (Pair{before.Match(record), after.Match(record)} == pair) {
					t.Fatalf("seed %d: %v and %+v", seed, record, region)
				}
			}
		}
	}
}

func TestFilesThatDeclareAColumnDifferently(t *testing.T) {
	const number, category = "{name: x, type: number}", "{name: x, type: category}"
	for _, c := range []struct{ oldFeature, oldRule, newFeature, newRule, want string }{
		{number, "x < 5", "{name: y, column: x, type: number}", "y < 5", "equal"},
		{number, "x < 5", "{name: x, column: y, type: number}", "x < 5", "x is under 5; y is missing or at least 5 | x is missing or at least 5; y is under 5"},
		{number, "x > 0.3", number, "x >= 0.30000000000000004", "equal"},
		{number, "x < 5", number, "x <= 5", "x is 5"},
		{number, "x != 5", number, "x == nil", "x is missing | x is not 5"},
		{number, "x in [1, 2]", number, "1 <= x <= 3", "x is over 1 and under 2, or over 2 and at most 3"},
		{number, "x < 5", `{name: x, type: number, missing: ["-9"]}`, "x < 5", "x is -9"},
		{number, "x in [5411, 7995]", category, `x in ["5411", "7995"]`, "equal"},
		{number, "x == 7", category, `x in ["7", "007"]`, "equal"},
		{number, "x == 7", category, `x == "007"`, "x is 7"},
		{number, "x == 7", category, `x in ["7", "seven"]`, "different"},
		{number, "x > 0", "{name: x, type: boolean}", "x == true", "different"},
		{category, `x == "true"`, "{name: x, type: boolean}", "x != false", "equal"},
		{category, `x in ["p", "P"]`, "{name: x, type: category, aliases: {p: [P]}}", `x == "p"`, "equal"},
		{category, `x == "p"`, "{name: x, type: category, aliases: {p: [P]}}", `x == "p"`, `x is "P"`},
		{category, `x != "p"`, "{name: x, type: category, values: [p, q]}", `x == "q"`, `x is none of "p", "q"`},
	} {
		comparison := Compare(t.Context(), parse(t, c.oldFeature, c.oldRule+" => b"), parse(t, c.newFeature, c.newRule+" => b"), everything)
		var regions []string
		for _, region := range comparison.Regions {
			regions = append(regions, strings.Join(region.Where, "; "))
		}
		if regions == nil {
			regions = []string{string(comparison.Verdict)}
		}
		if want := strings.Split(c.want, " | "); !slices.Equal(slices.Sorted(slices.Values(regions)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%+v: got %q", c, regions)
		}
	}
}

// The limit here is a twentieth of the usual one.
func TestTwoHundredRulesTakeLittleWork(t *testing.T) {
	const limit = DefaultLimit / 20
	for shapeName, shape := range shapes {
		if review := Check(t.Context(), shape(1, 200), limit); review.MaybeDead != nil || review.MaybeRedundant != nil {
			t.Errorf("%s: undecided: %v and %v", shapeName, review.MaybeDead, review.MaybeRedundant)
		}
		for name, c := range comparisons(shape, 200) {
			got := Compare(t.Context(), c.before, c.after, CompareOptions{Limit: limit, MaxRegions: 10})
			if got.Verdict != c.verdict || got.Partial != (name == "unrelated") || name == "moved" && len(got.Regions) > 2 {
				t.Errorf("%s, %s: %s in %d regions, partial: %v", shapeName, name, got.Verdict, len(got.Regions), got.Partial)
			}
		}
	}
}
