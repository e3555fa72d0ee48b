package analysis

import (
	"math"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// nearestRules is how many rules for another class an explanation names.
const nearestRules = 3

// nearMisses says what kept the nearest rules for another class from deciding:
// those with the fewest failed tests, then the least distance from passing them.
func (p *prepared) nearMisses(record ruleset.Record, position int) []string {
	decider, isDecidedByBand := p.rules.Rule(position), p.rules.IsBand(position)
	type miss struct {
		position int
		cost     solver.Cost
	}
	nearest := make([]miss, 0, nearestRules+1)
	bandByClass := map[string]miss{} // of the bands that fail, only the nearest for each class says anything
	insert := func(m miss) {
		index := len(nearest)
		for index > 0 && m.cost.Compare(nearest[index-1].cost) < 0 {
			index--
		}
		nearest = slices.Insert(nearest, index, m)
		nearest = nearest[:min(len(nearest), nearestRules)]
	}
	for _, b := range p.live {
		rule := p.rules.Rule(b.Position)
		if rule.Then == decider.Then || len(rule.When) == 0 {
			continue
		}
		var c solver.Cost
		for _, t := range rule.When {
			if v := record[t.Feature]; !t.Passes(v) {
				c = solver.Cost{Columns: c.Columns + 1, Distance: c.Distance + shortfall(p.space.Lists[0].Axis(t.Feature).Scale, t, v)}
			}
		}
		switch other, hasBand := bandByClass[rule.Then]; {
		case !p.rules.IsBand(b.Position):
			insert(miss{b.Position, c})
		case c.Columns == 0 && isDecidedByBand: // bands overlap by design
		case !hasBand || c.Compare(other.cost) < 0:
			bandByClass[rule.Then] = miss{b.Position, c}
		}
	}
	for _, class := range p.rules.Target.Classes {
		if band, hasBand := bandByClass[class]; hasBand {
			insert(band)
		}
	}
	var words []string
	for _, m := range nearest {
		words = append(words, p.missWords(record, m.position, decider))
	}
	return words
}

// shortfall is the distance from a value to a test that it fails.
func shortfall(s solver.Scale, t ruleset.Test, v ruleset.Value) float64 {
	if t.Kind != ruleset.Within || !v.Present || math.IsInf(v.Number, 0) {
		return 1
	}
	return s.Distance(v.Number, max(t.Low.Value, min(v.Number, t.High.Value)))
}

func (p *prepared) missWords(record ruleset.Record, position int, decider *ruleset.Rule) string {
	rule := &p.rules.Rules[position]
	name := RuleWords(rule.ID) + " (" + phrase.Printable(rule.Then) + ") "
	var failed []string
	for _, t := range rule.When {
		if f, v := &p.rules.Features[t.Feature], record[t.Feature]; !t.Passes(v) {
			failed = append(failed, p.subjects[t.Feature]+valueWords(f, v)+" and would have to be "+predicate(f, t))
		}
	}
	if failed == nil {
		return name + "matches too, but " + RuleWords(decider.ID) + " comes first"
	}
	return name + "does not apply: " + strings.Join(failed, ", and ")
}
