package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/arith"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// rangeWithoutOne stands in for the range of a formula's input that declares
// none. Without any limit, overflow would break every monotone formula.
const rangeWithoutOne = 1e15

// A MonotoneProof says whether a record that is decided as Class stays so when
// Column rises and all else is kept, and its score never moves away from Class.
// A missing score ranks lowest, and a record in which the column is missing or
// special is outside the order.
type MonotoneProof struct {
	Column  string  `json:"column"`
	Class   string  `json:"class"`
	Verdict Verdict `json:"verdict"`

	Special []float64 `json:"special,omitempty"` // the values of Column that the proof skips

	// Within holds the ranges to which the proof keeps, by column: those of the
	// inputs of each formula that uses Column.
	Within map[string][2]float64 `json:"within,omitempty"`

	// If it is Broken, two records that differ only in the column.
	Lower  *Decided `json:"lower,omitempty"`
	Higher *Decided `json:"higher,omitempty"`
}

// Decided is a record, with what the rules make of it.
type Decided struct {
	Record   Example  `json:"record"`
	Decision string   `json:"decision"`
	Rule     string   `json:"rule"`
	Score    *float64 `json:"score,omitempty"`
}

// Words says what the rules make of the record.
func (d *Decided) Words() string {
	score := ""
	if d.Score != nil {
		score = ", with a score of " + phrase.Number(*d.Score) + ","
	}
	return RuleWords(d.Rule) + " decides " + phrase.Printable(d.Decision) + score
}

// RequireMonotone returns an error unless each `monotone` key of the rules is proved.
func RequireMonotone(ctx context.Context, rules *ruleset.RuleSet) error {
	for i, f := range rules.Features {
		if f.Monotone == "" {
			continue
		}
		claim := "monotone in " + phrase.Printable(f.Column) + " towards " + phrase.Printable(f.Monotone)
		switch proof := ProveMonotone(ctx, rules, i, f.Monotone, DefaultLimit); {
		case ctx.Err() != nil:
			return ctx.Err()
		case proof.Verdict == Broken:
			return fmt.Errorf("the rules are not %s: %s for %s, but %s for %s",
				claim, proof.Lower.Words(), proof.Lower.Record, proof.Higher.Words(), proof.Higher.Record)
		case proof.Verdict != Proved:
			return fmt.Errorf("the rules could not be proved %s within the work limit", claim)
		}
	}
	return nil
}

// ProveMonotone proves that the rules are monotone in a Number input towards a
// class, or finds two records that show otherwise. It compares the rules with a
// copy of them that reads a second, higher value of the input.
func ProveMonotone(ctx context.Context, rules *ruleset.RuleSet, input int, class string, limit int64) *MonotoneProof {
	proof := &MonotoneProof{Column: rules.Features[input].Column, Class: class, Verdict: Proved, Special: rules.Features[input].Special}
	if !slices.Contains(rules.Used(), input) {
		return proof
	}
	t := newTwins(rules, input, class)
	s := solver.New(ctx, limit, slices.Concat(t.scoreFalls...), t.lower, t.higher)
	if s == nil {
		proof.Verdict = Undecided
		return proof
	}
	lower, higher := s.Lists[0], s.Lists[1]
	low, high := lower.Axis(input), higher.Axis(t.raised[input])
	s.Order(low, high)
	r := s.All.Clone()
	for _, a := range []*solver.Axis{low, high} {
		for cell := range a.All.Cells() {
			if cell == solver.MissingCell || a.IsSpecialCell(cell) {
				a.Of(r).Drop(cell)
			}
		}
	}
	proof.Within = formulaRanges(rules, input)
	for _, a := range s.Axes {
		if v, ok := proof.Within[a.Column]; ok {
			s.Limit(a, arith.Interval{Low: v[0], High: v[1]})
		}
	}
	if v, ok := proof.Within[low.Column]; ok {
		s.Limit(high, arith.Interval{Low: v[0], High: v[1]})
	}

	// try looks for two records in a part of r, and reports whether to go on.
	m := s.Examples()
	try := func(part solver.Region, avoid []*solver.Box, witness solver.Region) bool {
		proof.Verdict = Undecided
		if c := s.Believable(m, part, avoid, witness); c.Offers != nil {
			t.replay(proof, lower.Record(c), c.Offers[high.Index].Value)
		}
		return proof.Verdict != Broken
	}
	leaves := func(before, after *solver.Box) bool { return before.Class == class && after.Class != class }
	decided := s.Cross(r, lower.Boxes, higher.Boxes, leaves, func(before, after *solver.Box, witness solver.Region) bool {
		return try(r.Within(before).Within(after), slices.Concat(lower.Boxes[:before.Position], higher.Boxes[:after.Position]), witness)
	})
	for _, tests := range t.scoreFalls {
		if proof.Verdict == Broken {
			break
		}
		falls := lower.Box(len(rules.Rules), tests)
		witness, result := s.Escape(r.Within(falls), nil)
		if result == solver.Found {
			try(r.Within(falls), nil, witness)
		}
		decided = decided && result != solver.Undecided
	}
	if !decided && proof.Verdict == Proved {
		proof.Verdict = Undecided
	}
	return proof
}

// formulaRanges returns the range of each number in a formula that depends on an input.
func formulaRanges(rules *ruleset.RuleSet, input int) map[string][2]float64 {
	ranges := map[string][2]float64{}
	for _, feature := range rules.Needed() {
		inputs := rules.Inputs(feature)
		if rules.Features[feature].Formula == nil || !slices.Contains(inputs, input) {
			continue
		}
		for _, i := range inputs {
			switch f := &rules.Features[i]; {
			case f.Range != nil:
				ranges[f.Column] = [2]float64{f.Range.Min, f.Range.Max}
			case f.Type == ruleset.Number:
				ranges[f.Column] = [2]float64{-rangeWithoutOne, rangeWithoutOne}
			}
		}
	}
	return ranges
}

func decide(rules *ruleset.RuleSet, record ruleset.Record) *Decided {
	rule := rules.Rule(rules.Match(record))
	d := &Decided{Record: Example{}, Decision: rule.Then, Rule: rule.ID, Score: scoreOf(rules, rules.Derive(record))}
	for _, i := range rules.Used() {
		d.Record.Set(&rules.Features[i], record[i])
	}
	return d
}

// scoreOf returns the score in a derived record, or nil.
func scoreOf(rules *ruleset.RuleSet, record ruleset.Record) *float64 {
	score := rules.ScoreFeature()
	if score < 0 || !record[score].Present || math.IsInf(record[score].Number, 0) {
		return nil
	}
	return new(record[score].Number)
}
