package analysis

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// twins are two rule sets over one list of features. The higher reads a copy of
// one input, and of every feature that depends on it.
type twins struct {
	rules, lower, higher *ruleset.RuleSet
	input                int
	raised               []int            // by feature, its index for the higher
	scoreFalls           [][]ruleset.Test // each way in which the score can move away from the class
}

func newTwins(rules *ruleset.RuleSet, input int, class string) *twins {
	t := &twins{rules: rules, lower: rules.Clone(), higher: rules.Clone(), input: input}
	features := t.lower.Features
	raise := func(feature int) int { return t.raised[feature] }
	for i, f := range rules.Features {
		t.raised = append(t.raised, i)
		if i == input || slices.ContainsFunc(f.Operands(), func(operand int) bool { return raise(operand) != operand }) {
			t.raised[i] = len(features)
			features = append(features, f.Renumbered(raise))
		}
	}
	features[raise(input)].Column += "\x00raised"
	for _, rule := range t.higher.Rules {
		for i := range rule.When {
			rule.When[i].Feature = raise(rule.When[i].Feature)
		}
	}
	if score := rules.ScoreFeature(); score >= 0 && raise(score) != score {
		from, to := score, raise(score)
		if class != rules.Target.Positive {
			from, to = to, from
		}
		change := difference(features, to, from)
		if rules.Target.Descending {
			change = difference(features, from, to)
		}
		t.scoreFalls = [][]ruleset.Test{{ruleset.Interval(len(features), math.Inf(-1), 0)}}
		if features[score].Formula != nil { // a missing score ranks lowest
			t.scoreFalls = append(t.scoreFalls, []ruleset.Test{{Feature: from, Kind: ruleset.NotIn}, {Feature: to, Kind: ruleset.In, OrMissing: true}})
		}
		features = append(features, change)
	}
	// The higher needs its copy of the input, even if only the score uses that.
	t.lower.Features, t.higher.Features, t.higher.Target.Score = features, slices.Clone(features), "\x00raised"
	t.higher.Features[raise(input)].Name = t.higher.Target.Score
	return t
}

// difference returns a feature that is one feature less another.
func difference(features []ruleset.Feature, of, less int) ruleset.Feature {
	if features[of].Points == nil {
		f := ruleset.FormulaFeature("", ruleset.Call(ruleset.OpSubtract, ruleset.Ref(of), ruleset.Ref(less)))
		f.Decimals = ruleset.MaxDecimals
		return f
	}
	items := slices.Clone(features[of].Points)
	for _, item := range features[less].Points {
		items = append(items, ruleset.Item{When: item.When, Add: -item.Add})
	}
	return ruleset.PointsFeature("", items)
}

// replay marks the proof as broken if the rules themselves bear out that a
// record and the same with a higher input break it.
func (t *twins) replay(proof *MonotoneProof, record ruleset.Record, raised ruleset.Value) {
	record = record[:len(t.rules.Features)]
	rises := record[t.input].Number < raised.Number
	lower, before := decide(t.rules, record), t.score(record)
	record[t.input] = raised
	higher, after := decide(t.rules, record), t.score(record)
	broken := lower.Decision == proof.Class && higher.Decision != proof.Class
	if before != after {
		broken = broken || after < before == (proof.Class == t.rules.Target.Positive)
	}
	if rises && broken {
		proof.Verdict, proof.Lower, proof.Higher = Broken, lower, higher
	}
}

// score returns a record's score as it ranks, and -Inf where there is none.
func (t *twins) score(record ruleset.Record) float64 {
	if i := t.rules.ScoreFeature(); i >= 0 {
		if v := t.rules.Derive(record)[i]; v.Present {
			return v.Number * float64(t.rules.Target.ScoreSign())
		}
	}
	return math.Inf(-1)
}
