// Package rulesettest makes seeded random rule sets, and records that probe
// them, for property tests against [ruleset.RuleSet.Match].
package rulesettest

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/internal/identifier"
	"github.com/neurorule/nrhost/ruleset"
)

// Options shape a random rule set.
type Options struct {
	Rules    int // may be 0
	Features int // 0 means 8; the first three are a number, a category and a boolean
	Values   int // thresholds or categories for each feature; 0 means more for more rules

	// These make it format 2. They follow the first Features, in this order.
	Dates    int // date inputs, which the formulas use
	Formulas int
	Points   int // items of one points feature, which is the target's score

	// Scaled makes rules with Points format 3: it adds a base, a calibration, special
	// values, reason codes, a rule on the score alone, and for about half of the seeds a descending order.
	Scaled bool

	// Awkward adds names and categories that need quoting or are keywords, and
	// thresholds that are huge, tiny or one float apart.
	Awkward bool
}

var (
	awkwardColumns = []string{
		"Yearly income", "when", "count", "2nd loan", "größe", "a-b", "a_b", "xRate", "class", "env", "in", `it's "x"`,
	}
	awkwardTexts = []string{
		"Acme, Inc.", "Joe's", `a"b`, `x\y`, "<&>", "two\nlines", "007", "NO", "nil", "true", "5411", " pad ", "日本", "a: b #c",
	}
	awkwardNumbers = []float64{
		0, 0.3, 0.30000000000000004, -1.5, 1e-7, 1 << 53, 1e22, -1e300, math.MaxFloat64, math.SmallestNonzeroFloat64,
	}
)

// Rules returns a valid rule set, the same for the same arguments. It has
// every type of feature and form of test, aliases and missing codes, and may
// have dead rules. Longer lists get narrower rules, so that late ones decide too.
func Rules(seed uint64, options Options) *ruleset.RuleSet {
	if options.Features == 0 {
		options.Features = 8
	}
	if options.Values == 0 {
		options.Values = 4 + int(math.Sqrt(float64(options.Rules)))
	}
	g := generator{Options: options, random: rand.New(rand.NewPCG(seed, 1))}
	g.rules = &ruleset.RuleSet{
		Name:   "random",
		Target: ruleset.Target{Column: "outcome", Classes: []string{"yes", "no", "refer"}[:2+g.random.IntN(2)]},
	}
	g.addFeatures()
	derived := g.addDerived()
	features := append(g.inputs(), derived...)
	for i := range options.Rules {
		rule := g.outcome("r" + strconv.Itoa(i+1))
		narrow := bits.Len(uint(options.Rules)) / 4
		for n, feature := range sample(g.random, features, narrow+1+g.random.IntN(3)) {
			t := g.test(feature)
			for n < narrow && !isNarrow(t) {
				t = g.test(feature)
			}
			rule.When = append(rule.When, t)
			if g.oneIn(12) {
				rule.When = append(rule.When, g.test(feature))
			}
		}
		if derived != nil && g.oneIn(2) {
			rule.When[0] = g.test(derived[len(derived)-1-i%len(derived)])
		}
		g.rules.Rules = append(g.rules.Rules, rule)
	}
	g.rules.Default = g.outcome(ruleset.DefaultID)
	if options.Scaled {
		g.addScaling()
	}
	return g.rules
}

type generator struct {
	Options
	random  *rand.Rand
	rules   *ruleset.RuleSet
	numbers [][]float64 // by feature, the thresholds in order
	texts   [][]string  // by feature, the categories
}

func (g *generator) oneIn(n int) bool { return g.random.IntN(n) == 0 }

// inputs returns the inputs that may be tested, which are all but the dates.
func (g *generator) inputs() []int {
	features := make([]int, g.Features)
	for i := range features {
		features[i] = i
	}
	return features
}

func (g *generator) addFeatures() {
	columns := make([]string, g.Features)
	for i := range columns {
		columns[i] = "x" + strconv.Itoa(i+1)
	}
	if g.Awkward {
		copy(columns, sample(g.random, awkwardColumns, len(awkwardColumns)))
	}
	types := []ruleset.Type{ruleset.Number, ruleset.Category, ruleset.Boolean, ruleset.Number, ruleset.Category, ruleset.Number}
	g.numbers, g.texts = make([][]float64, g.Features), make([][]string, g.Features)
	for i, name := range identifier.ForColumns(columns) {
		f := ruleset.Feature{Name: name, Column: columns[i], Type: types[i%len(types)]}
		switch f.Type {
		case ruleset.Number:
			g.numbers[i] = g.thresholds(&f)
		case ruleset.Category:
			g.texts[i] = g.categories(&f)
		case ruleset.Boolean:
			g.texts[i] = []string{ruleset.False, ruleset.True}
		}
		g.rules.Features = append(g.rules.Features, f)
	}
}

func (g *generator) thresholds(f *ruleset.Feature) []float64 {
	scale := []float64{1, 10, 100}[g.random.IntN(3)]
	numbers := make([]float64, g.Values)
	for i := range numbers {
		numbers[i] = float64(g.random.IntN(20*g.Values)-4*g.Values) / scale
	}
	if g.oneIn(2) {
		f.Range = &ruleset.Range{Min: slices.Min(numbers), Max: slices.Max(numbers)}
		f.Step = 1 / scale
	}
	if g.oneIn(2) {
		f.Missing = []string{"-99999", "7.125", "n/a"} // one code lies among the thresholds
	}
	if g.Awkward {
		numbers = append(numbers, sample(g.random, awkwardNumbers, 4)...)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func (g *generator) categories(f *ruleset.Feature) []string {
	var texts []string
	for i := range g.Values {
		texts = append(texts, "v"+strconv.Itoa(i+1))
	}
	if g.Awkward {
		texts = append(texts, sample(g.random, awkwardTexts, 5)...)
	}
	if !g.oneIn(4) {
		f.Values = texts
	}
	if g.oneIn(2) {
		for i, value := range sample(g.random, texts, 2) {
			f.Aliases = append(f.Aliases, ruleset.Alias{Spelling: fmt.Sprintf("Alias %d", i+1), Value: value})
		}
	}
	if g.oneIn(2) {
		f.Missing = []string{"?", "-1"}
	}
	return texts
}

func (g *generator) outcome(id string) ruleset.Rule {
	classes := g.rules.Target.Classes
	rule := ruleset.Rule{ID: id, Then: pick(g.random, classes)}
	if !g.oneIn(4) {
		for range classes {
			rule.Counts = append(rule.Counts, g.random.Int64N(100))
		}
	}
	return rule
}

func (g *generator) test(feature int) ruleset.Test {
	t := ruleset.Test{Feature: feature, Kind: ruleset.In, OrMissing: g.oneIn(5)}
	if g.oneIn(4) {
		t.Kind = ruleset.NotIn
	}
	switch kind := g.rules.Features[feature].Type; {
	case g.oneIn(12):
		t.OrMissing = t.Kind == ruleset.In // `== nil` or `!= nil`
	case kind == ruleset.Boolean:
		t.Texts = sample(g.random, g.texts[feature], 1)
	case kind == ruleset.Category:
		t.Texts = sample(g.random, g.texts[feature], 1+g.random.IntN(3))
	case g.oneIn(5):
		t.Numbers = sample(g.random, g.numbers[feature], 1+g.random.IntN(3))
	default:
		t.Kind = ruleset.Within
		t.Low, t.High = g.bounds(g.numbers[feature])
	}
	return t
}

func isNarrow(t ruleset.Test) bool {
	return !t.OrMissing && (t.Kind == ruleset.In || t.Kind == ruleset.Within && t.Low.Limits() && t.High.Limits())
}

func (g *generator) bounds(numbers []float64) (low, high ruleset.Bound) {
	from := g.random.IntN(len(numbers))
	to := min(from+g.random.IntN(2+len(numbers)/3), len(numbers)-1)
	low = ruleset.Bound{Value: numbers[from], Open: g.oneIn(2)}
	high = ruleset.Bound{Value: numbers[to], Open: g.oneIn(2)}
	switch g.random.IntN(4) {
	case 0:
		low = ruleset.Bound{Value: math.Inf(-1)}
	case 1:
		high = ruleset.Bound{Value: math.Inf(1)}
	}
	return low, high
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

// sample returns n different elements, or all if there are fewer.
func sample[T comparable](random *rand.Rand, from []T, n int) []T {
	var chosen []T
	for len(chosen) < min(n, len(from)) {
		if one := pick(random, from); !slices.Contains(chosen, one) {
			chosen = append(chosen, one)
		}
	}
	return chosen
}
