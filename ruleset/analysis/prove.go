package analysis

import (
	"context"
	"errors"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// A Verdict is the answer to a question about every possible record.
type Verdict string

// The verdicts: the first two of a policy, the next two of a comparison.
const (
	Proved    Verdict = "proved"
	Broken    Verdict = "broken"
	Equal     Verdict = "equal"
	Different Verdict = "different"
	Undecided Verdict = "undecided" // the work limit came first
)

// An Outcome is a verdict on a policy, with a record that breaks it if any does.
type Outcome struct {
	Verdict  Verdict `json:"verdict"`
	Record   Example `json:"record,omitempty"`
	Decision string  `json:"decision,omitempty"`
	Rule     string  `json:"rule,omitempty"`
}

// A Proof is the result of [Prove].
type Proof struct {
	Outcome

	// IfMissing covers what the policy itself does not, since its tests fail on
	// a missing value: for each such column, records that lack it and pass the rest.
	IfMissing []MissingOutcome `json:"if_missing"`

	Undeclared []ruleset.Test `json:"-"` // as in a Finding
}

// A MissingOutcome says whether a policy would hold with one column missing.
type MissingOutcome struct {
	Column string `json:"column"`
	Outcome
}

// Prove shows that a policy holds for every possible record, or finds one that
// breaks it. A policy that no record falls under is an error, not a truth.
func Prove(ctx context.Context, rules *ruleset.RuleSet, policy Policy, limit int64) (*Proof, error) {
	proof := &Proof{Outcome: Outcome{Verdict: Undecided}, IfMissing: []MissingOutcome{}}
	proof.Undeclared = declaredCategories(rules).lack(policy.When)
	s := solver.New(ctx, limit, policy.When, rules)
	if s == nil {
		return proof, nil
	}
	scope := s.Lists[0].Box(len(rules.Rules), policy.When)
	r := s.All.Within(scope)
	if _, result := s.Escape(r.Clone(), nil); r == nil || result == solver.None {
		return nil, errors.New("its tests contradict each other, so no record falls under it")
	}
	m := s.Examples()
	proof.Outcome = enforce(s, m, r, policy)
	for _, a := range s.Axes {
		if lacking := without(s, scope, a); lacking != nil {
			proof.IfMissing = append(proof.IfMissing, MissingOutcome{a.Column, enforce(s, m, lacking, policy)})
		}
	}
	slices.SortStableFunc(proof.IfMissing, func(p, q MissingOutcome) int {
		return firstUse(rules, policy, p.Column) - firstUse(rules, policy, q.Column)
	})
	return proof, nil
}

// without returns the records that lack an input, and that pass each test of
// the scope that does not then fail. It is nil if none fails.
func without(s *solver.Solver, scope *solver.Box, input *solver.Axis) solver.Region {
	rest := scope
	for _, l := range scope.Literals {
		a := s.Axes[l.Axis]
		if a.Points == nil && slices.Contains(a.Inputs, input.Index) && !l.Cells.Has(solver.MissingCell) {
			rest = rest.ApartFrom(l.Axis)
		}
	}
	if rest == scope {
		return nil
	}
	r := s.All.Within(rest)
	input.Pin(r, solver.MissingCell)
	return r
}

// firstUse returns the position of the policy's first test that depends on a column.
func firstUse(rules *ruleset.RuleSet, policy Policy, column string) int {
	return slices.IndexFunc(policy.When, func(t ruleset.Test) bool {
		return slices.ContainsFunc(rules.Inputs(t.Feature), func(i int) bool { return rules.Features[i].Column == column })
	})
}

func enforce(s *solver.Solver, m *solver.Menu, r solver.Region, policy Policy) Outcome {
	l := s.Lists[0]
	breaks := func(b *solver.Box) bool { return (b.Class == policy.Class) == policy.Not }
	decider, witness, result := s.Reach(r.Clone(), nil, l.Boxes, breaks)
	switch result {
	case solver.None:
		return Outcome{Verdict: Proved}
	case solver.Undecided:
		return Outcome{Verdict: Undecided}
	}
	record := example(s, m, r.Within(decider), l.Boxes[:decider.Position], witness, decider.Position)
	if record == nil {
		return Outcome{Verdict: Undecided}
	}
	return Outcome{Broken, record, decider.Class, l.Rules.Rule(decider.Position).ID}
}
