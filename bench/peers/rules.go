package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/ruleset"
)

const (
	sampleSize   = 20_000
	defaultShare = 0.2
)

// newRules draws random rules of two to four tests, and keeps each that decides
// about an even share of a sample, so that every rule and the default are at work.
func newRules(seed uint64, kind string, size int) (*ruleset.RuleSet, error) {
	random := rand.New(rand.NewPCG(seed, 1))
	rules := &ruleset.RuleSet{
		Name: "loans", Features: slices.Clone(features),
		Target: ruleset.Target{Column: "status", Classes: []string{"approved", "declined"}},
	}
	if kind == formulasKind {
		if err := addFormulas(rules); err != nil {
			return nil, err
		}
	}
	undecided := make([]ruleset.Record, sampleSize)
	for i := range undecided {
		a := newApplicant(random)
		undecided[i] = rules.Derive(a.record())
	}
	if kind == pointsKind {
		addScorecard(random, rules, size, undecided)
		return rules, nil
	}
	evenShare := (1 - defaultShare) * sampleSize / float64(size)
	for tries := 0; len(rules.Rules) < size; tries++ {
		if tries > 1000*size || len(undecided) == 0 {
			return nil, fmt.Errorf("found only %d of %d rules that share the records evenly", len(rules.Rules), size)
		}
		var rule ruleset.Rule
		tested := random.Perm(len(features))[:2+random.IntN(3)]
		if kind == formulasKind {
			tested[0] = len(features) + len(rules.Rules)%len(formulas)
		}
		for _, feature := range tested {
			rule.When = append(rule.When, newTest(random, rules, feature, undecided))
		}
		decided := 0
		for _, record := range undecided {
			if rule.Matches(record) {
				decided++
			}
		}
		if math.Abs(float64(decided)-evenShare) < evenShare/4 {
			undecided = slices.DeleteFunc(undecided, rule.Matches)
			rules.Rules = append(rules.Rules, conclude(rule, "r"+strconv.Itoa(len(rules.Rules)+1), random.IntN(2), decided, rules))
		}
	}
	rules.Default = conclude(ruleset.Rule{}, ruleset.DefaultID, 0, len(undecided), rules)
	return rules, nil
}

// conclude gives a rule its class, and counts in which it is right nine times in ten.
func conclude(rule ruleset.Rule, id string, class, decided int, rules *ruleset.RuleSet) ruleset.Rule {
	rule.ID, rule.Then, rule.Counts = id, rules.Target.Classes[class], make([]int64, 2)
	rule.Counts[class], rule.Counts[1-class] = int64(decided-decided/10), int64(decided/10)
	return rule
}

func newTest(random *rand.Rand, rules *ruleset.RuleSet, feature int, sample []ruleset.Record) ruleset.Test {
	t := ruleset.Test{Feature: feature, Kind: ruleset.In}
	switch f := &rules.Features[feature]; f.Type {
	case ruleset.Boolean:
		t.Texts = []string{strconv.FormatBool(random.IntN(2) == 0)}
	case ruleset.Category:
		for _, i := range random.Perm(len(f.Values))[:1+random.IntN(3)] {
			t.Texts = append(t.Texts, f.Values[i])
		}
		if random.IntN(4) == 0 {
			t.Kind = ruleset.NotIn
		}
	case ruleset.Number:
		a, b := threshold(random, feature, sample), threshold(random, feature, sample)
		ends := [][2]float64{{math.Inf(-1), a}, {a, math.Inf(1)}, {min(a, b), max(a, b)}}[random.IntN(3)]
		t = ruleset.Interval(feature, ends[0], ends[1])
		t.OrMissing = feature == income && random.IntN(3) == 0
	}
	return t
}

// threshold is a sampled value, rounded to two digits as a person would.
func threshold(random *rand.Rand, feature int, sample []ruleset.Record) float64 {
	x, _ := strconv.ParseFloat(strconv.FormatFloat(sample[random.IntN(len(sample))][feature].Number, 'e', 1, 64), 64)
	return x
}
