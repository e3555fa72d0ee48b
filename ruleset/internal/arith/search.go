package arith

import (
	"maps"
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// What work costs, in the solver's steps.
const (
	stepsPerImage    = 5
	stepsPerDate     = 8
	stepsPerFraction = 300
)

// A Constraint says which values a node may have.
type Constraint struct {
	Node    Node
	Ranges  []Interval // in order, and apart
	Missing bool       // it may be missing too
}

// Allows reports whether the node may have a value. NaN is missing.
func (c *Constraint) Allows(x float64) bool {
	return c.Missing && math.IsNaN(x) || slices.ContainsFunc(c.Ranges, func(v Interval) bool { return v.Has(x) })
}

// A Problem asks for values that meet some constraints.
type Problem struct {
	// Constraints has one for each variable that the others involve. Those that
	// come first get values nearest to those wished for.
	Constraints []Constraint
	Near        []float64 // by node, the value wished for each variable

	// Pick returns a number of v close to near, and whether a person would type
	// it. Under OnlyUsual, no other number may be in a solution.
	Pick      func(variable Node, v Interval, near float64) (x float64, usual bool)
	OnlyUsual bool

	Bisect bool // go on when only the bisection of variables is left to try
	Limit  int  // in steps
}

// A Result is a solution, a proof that there is none, or neither.
type Result struct {
	Values     []float64 // by node, with NaN for missing; nil without a solution
	Impossible bool
	Steps      int
}

// Holds reports whether the values, as Evaluate leaves them, meet the constraints.
func (s *System) Holds(constraints []Constraint, values []float64) bool {
	for i := range constraints {
		c := &constraints[i]
		if !c.Allows(values[c.Node]) || s.twins != nil && c.Node == s.twins[0].low && values[c.Node] > values[s.twins[0].high] {
			return false
		}
	}
	return true
}

type search struct {
	Problem
	sys   *System
	nodes []Node          // those that the constraints involve, in order
	parts map[Node][]Node // the cyclic parts of each date

	// Branches on cases are taken depth first, and bisections breadth first.
	cases, halves []*state
	gaveUp        bool // on some branch
	narrowed      bool // since the round of propagation began
	steps         int  // left
}

// Solve answers a problem.
func (s *System) Solve(problem Problem) Result {
	p := &search{Problem: problem, sys: s, parts: map[Node][]Node{}, steps: problem.Limit}
	values := p.run()
	if values != nil && !s.Holds(problem.Constraints, values) {
		values, p.gaveUp = nil, true // a date lies beyond the calendar
	}
	exhausted := len(p.cases)+len(p.halves) == 0 && !p.gaveUp
	return Result{values, values == nil && exhausted, problem.Limit - p.steps}
}

func (p *search) run() []float64 {
	root := &state{box: slices.Repeat([]Interval{anything}, p.sys.Len()), status: make([]status, p.sys.Len())}
	involved := map[Node]bool{}
	for _, c := range p.Constraints {
		p.involve(c.Node, involved)
		if !c.Missing && !p.demand(root, c.Node, anything, stated) {
			return nil
		}
	}
	p.nodes = slices.Sorted(maps.Keys(involved))
	p.Constraints = p.centred()
	p.steps -= 40 * len(p.nodes)
	for p.cases = []*state{root}; p.steps > 0; {
		var st *state
		switch last := len(p.cases) - 1; {
		case last >= 0:
			st, p.cases = p.cases[last], p.cases[:last]
		case len(p.halves) > 0 && p.Bisect:
			st, p.halves = p.halves[0], p.halves[1:]
		default:
			return nil
		}
		if values := p.explore(st); values != nil {
			return values
		}
	}
	return nil
}

func (p *search) involve(n Node, involved map[Node]bool) {
	if involved[n] {
		return
	}
	involved[n] = true
	t := p.sys.steps[n]
	for _, operand := range t.operands() {
		p.involve(operand, involved)
	}
	if t.op == ruleset.OpMax {
		p.involve(p.sys.gaps[n], involved)
	}
	if t.cyclic() {
		p.parts[t.a] = append(p.parts[t.a], n)
	}
}

// explore returns a solution in the branch, or else refutes it or splits it.
func (p *search) explore(st *state) []float64 {
	if !p.propagate(st) {
		return nil
	}
	values := p.dive(st, p.Near, true)
	var hint []float64
	if values == nil && p.splitAtHole(st) {
		return nil
	}
	if values == nil {
		r := p.relax(st)
		var conflict []int
		hint, conflict = r.solve(p.Near, nil)
		if hint == nil && r.refuted(conflict) {
			return nil
		}
		values = p.diveInside(st, r, hint)
	}
	switch {
	case values != nil && p.sys.Holds(p.Constraints, values):
		return values
	case values != nil && p.splitOnMissing(st, values):
	case p.splitOnSign(st):
	default:
		p.bisect(st, hint)
	}
	return nil
}
