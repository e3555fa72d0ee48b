package cases

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// The solver's work limits.
const (
	stepsPerRecord = 20_000_000
	stepsInAll     = 3_000_000_000
)

// A prober makes records that reach each rule.
type prober struct {
	*solver.Solver
	rules   *ruleset.RuleSet
	used    []int
	unseen  []string // by feature
	typical []any    // by feature
	menu    *solver.Menu
	present solver.Region // the records with no missing value
}

// A probe holds one feature at a value, whatever the rule asks of it.
type probe struct {
	feature int
	value   any
	tested  int // the feature itself, or a formula that uses it
}

func newProber(rules *ruleset.RuleSet) *prober {
	p := &prober{
		Solver: solver.New(context.Background(), math.MaxInt64, derivedEdges(rules), rules), rules: rules, used: rules.Used(),
		unseen: make([]string, len(rules.Features)), typical: make([]any, len(rules.Features)),
	}
	p.Left, p.menu, p.present = stepsInAll, p.Examples(), p.All.Clone()
	tested := rules.TestedCategories()
	for _, feature := range p.used {
		f, a := &rules.Features[feature], p.Lists[0].Axis(feature)
		p.unseen[feature] = unseenText(f, tested[feature])
		p.typical[feature] = typicalValue(f, p.unseen[feature])
		p.menu.Offers[a.Index] = offers(a, meaning(f, p.typical[feature]), p.unseen[feature])
	}
	for _, a := range p.Axes {
		a.Of(p.present).Drop(solver.MissingCell)
	}
	p.menu.Sort()
	return p
}

// offers prices an axis's cells: first the typical value, and last those that
// test nothing or that a CSV file cannot hold.
func offers(a *solver.Axis, typical ruleset.Value, unseen string) []solver.Offer {
	var all []solver.Offer
	for cell := range a.All.Cells() {
		o, _ := a.Offer(cell, a.Scale, typical.Number)
		if cell == a.UnseenCell() {
			o.Value.Text = unseen
		}
		switch {
		case cell == a.Locate(typical):
			o.Value, o.Cost = typical, solver.Cost{}
		case cell == solver.MissingCell || hasReturn(o.Value.Text):
			o.Cost.Columns = 2
		default:
			o.Cost.Columns = 1
		}
		all = append(all, o)
	}
	return all
}

// A target is a rule or an item, with the rules that a record must get past for it to matter.
type target struct {
	tests []ruleset.Test
	box   *solver.Box
	avoid []*solver.Box
}

// records yields the values of the used features, and what they mean.
func (p *prober) records() iter.Seq2[[]any, ruleset.Record] {
	return func(yield func([]any, ruleset.Record) bool) {
		var targets []target
		for _, t := range p.targets() {
			values, record := p.record(p.escape(p.All.Within(t.box), t.avoid), nil)
			if values == nil {
				t.avoid = nil
			} else if !yield(values, record) {
				return
			}
			targets = append(targets, t)
		}
		for _, probes := range []func(ruleset.Test) []probe{p.edges, p.spellings, p.operands} {
			for _, t := range targets {
				for _, test := range t.tests {
					for _, at := range probes(test) {
						if values, record := p.aim(t, at); values != nil && !yield(values, record) {
							return
						}
					}
				}
			}
		}
	}
}

func (p *prober) targets() []target {
	l := p.Lists[0]
	var targets []target
	for position, b := range l.Boxes {
		targets = append(targets, target{p.rules.Rule(position).When, b, l.Boxes[:position]})
	}
	for _, feature := range p.rules.Needed() {
		axis := l.Axis(feature).Index
		for _, item := range p.rules.Features[feature].Points {
			first := slices.IndexFunc(l.Boxes, func(b *solver.Box) bool { return b.On(axis) != nil })
			targets = append(targets, target{item.When, l.Box(len(p.rules.Rules), item.When), l.Boxes[:max(first, 0)]})
		}
	}
	return targets
}

// aim returns a record with the probe's value, or nil if there is none. Where it
// can, the record passes the target's other tests, and gets past the earlier rules.
func (p *prober) aim(t target, at probe) ([]any, ruleset.Record) {
	a := p.Lists[0].Axis(at.feature)
	r := p.All.Within(t.box.ApartFrom(a.Index).ApartFrom(p.Lists[0].Axis(at.tested).Index))
	if r == nil {
		r = p.All.Clone()
	}
	defer p.Limit(a)
	for _, trial := range []struct {
		region solver.Region
		avoid  []*solver.Box
	}{{r, t.avoid}, {r, nil}, {p.All.Clone(), nil}} {
		p.Fix(trial.region, a, meaning(&p.rules.Features[at.feature], at.value))
		if values, record := p.record(p.escape(trial.region, trial.avoid), &at); values != nil {
			return values, record
		}
	}
	return nil, nil
}

// escape returns a part of r outside the boxes, or nil. It first tries without
// missing values, which pass few tests and so exercise little of an engine.
func (p *prober) escape(r solver.Region, avoid []*solver.Box) solver.Region {
	if r == nil {
		return nil
	}
	filled := r.Clone()
	for _, a := range p.Axes {
		// To ask anything of an idle formula would tie all its columns into the search.
		idle := a.Formula != nil && slices.Equal(a.Of(r), a.All)
		if some, _ := a.Of(r).Split(a.Of(p.present)); some && !idle {
			a.Of(filled).Drop(solver.MissingCell)
		}
	}
	var part solver.Region
	for _, trial := range []solver.Region{filled, r.Clone()} {
		if part == nil {
			allowance := min(p.Left, stepsPerRecord)
			if avoid == nil {
				allowance = stepsPerRecord
			}
			p.Left -= p.Aside(allowance, func() { part, _ = p.Escape(trial, avoid) })
		}
	}
	return part
}

// record returns the most typical record of r, with the probe's value if
// there is one. A nil r has none.
func (p *prober) record(r solver.Region, at *probe) ([]any, ruleset.Record) {
	var choice solver.Choice
	if r != nil {
		p.Aside(stepsPerRecord, func() { choice = p.Cheapest(p.menu, r) })
	}
	if choice.Offers == nil {
		return nil, nil
	}
	values, record := make([]any, len(p.used)), make(ruleset.Record, len(p.rules.Features))
	for i, feature := range p.used {
		f := &p.rules.Features[feature]
		values[i] = spelled(f, choice.Offers[p.Lists[0].Axis(feature).Index].Value)
		if at != nil && at.feature == feature {
			values[i] = at.value
		}
		record[feature] = meaning(f, values[i])
	}
	return values, record
}
