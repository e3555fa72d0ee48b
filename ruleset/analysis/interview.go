package analysis

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// interviewLimit is the work limit for each of the searches behind a
// question. Past it a question may be needless, but no decision is wrong.
const (
	interviewLimit = DefaultLimit / 100
	certaintyLimit = DefaultLimit / 10 // for whether the decision is certain
)

// An Interviewer chooses the questions of a consultation. It is safe to share.
type Interviewer struct {
	space *solver.Space
	model *model
}

// NewInterviewer fails only for rules too large to reason about.
func NewInterviewer(ctx context.Context, rules *ruleset.RuleSet) (*Interviewer, error) {
	s := solver.New(ctx, DefaultLimit, nil, rules)
	if s == nil {
		return nil, errors.New("the rules tell too many values apart to plan a consultation")
	}
	return &Interviewer{s.Space, newModel(s.Space)}, nil
}

// A Step is where a consultation stands: at a question, or at its decision.
type Step struct {
	Decided  bool
	Decision string // once Decided
	Feature  int    // to ask for, until then

	// Rules are the positions of the rules that may yet be the one to decide.
	Rules []int
}

// Next returns the decision if the answers, by feature, make it certain.
// Otherwise it returns a feature that the decision still depends on: the one
// that leaves the fewest questions to expect.
func (iv *Interviewer) Next(ctx context.Context, answers map[int]ruleset.Value) Step {
	s := iv.space.Solver(ctx, interviewLimit)
	r, asked := answered(s, answers)
	s.Left = certaintyLimit
	possible := deciders(s, r)
	var step Step
	for _, b := range possible {
		step.Rules = append(step.Rules, b.Position)
	}
	if !slices.ContainsFunc(possible, solver.OtherThan(possible[0].Class)) {
		step.Decided, step.Decision = true, possible[0].Class
		return step
	}
	ranked := iv.model.rank(solver.NewWork(ctx, interviewLimit), possible, asked)
	s.Left = interviewLimit
	var question *solver.Axis
	for _, axis := range ranked {
		input := inputFor(s, r, asked, s.Axes[axis])
		if input == nil {
			continue
		}
		question = cmp.Or(question, input)
		if dependsOn(s, r, possible, axis) != solver.None {
			question = input
			break
		}
	}
	if question == nil {
		question = s.Axes[slices.IndexFunc(s.Axes, func(a *solver.Axis) bool { return !asked.Has(a.Index) })]
	}
	_, step.Feature = question.Declaration()
	return step
}

// answered returns the records that fit the answers, and the axes that they settle.
func answered(s *solver.Solver, answers map[int]ruleset.Value) (solver.Region, solver.Set) {
	rules := s.Lists[0].Rules
	r, asked, record := s.All.Clone(), solver.NewSet(len(s.Axes)), make(ruleset.Record, len(rules.Features))
	for feature, v := range answers {
		record[feature] = v
	}
	record = rules.Derive(record)
	for i, a := range s.Axes {
		_, feature := a.Declaration()
		_, given := answers[feature]
		switch {
		case !a.Derived() && given:
			s.Fix(r, a, record[feature])
			asked.Add(i)
		case a.Derived() && !slices.ContainsFunc(a.Inputs, func(input int) bool { return !asked.Has(input) }):
			a.Pin(r, a.Locate(record[feature]))
			asked.Add(i)
		case a.Derived():
			for cell := range a.All.Cells() {
				trial := r.Clone()
				a.Pin(trial, cell)
				if _, result := s.Escape(trial, nil); result == solver.None {
					a.Of(r).Drop(cell)
				}
			}
		}
	}
	return r, asked
}

// inputFor returns the input to ask for so as to learn about an axis, or nil.
// For points it is the one on which most of them turn.
func inputFor(s *solver.Solver, r solver.Region, asked solver.Set, a *solver.Axis) *solver.Axis {
	open := slices.DeleteFunc(slices.Clone(a.Inputs), asked.Has)
	if len(open) == 0 {
		return nil
	}
	if a.Points == nil {
		return s.Axes[open[0]]
	}
	stakes := s.Stakes(r, a)
	return s.Axes[slices.MaxFunc(open, func(p, q int) int { return stakes[p] - stakes[q] })]
}

// deciders returns the rules that are not proved to decide no record of r.
func deciders(s *solver.Solver, r solver.Region) []*solver.Box {
	var possible []*solver.Box
	for _, b := range s.Lists[0].Boxes {
		meets, open, _ := r.Against(b)
		if !meets {
			continue
		}
		if _, result := s.Escape(r.Within(b), possible); result != solver.None {
			possible = append(possible, b)
		}
		if open == 0 {
			break
		}
	}
	return possible
}

// dependsOn says whether two records of r that differ only on the axis get
// different classes. The rules must decide all of r between them.
func dependsOn(s *solver.Solver, r solver.Region, rules []*solver.Box, axis int) solver.Answer {
	var first []*solver.Box
	for _, cells := range partition(s.Space, rules, axis) {
		if inside, _ := s.Axes[axis].Of(r).Split(cells); !inside {
			continue
		}
		given := given(rules, axis, cells)
		for i, b := range given {
			given[i] = b.ApartFrom(axis)
		}
		if first == nil {
			first = given
			continue
		}
		differ := false
		decided := s.Cross(r, first, given, solver.Disagree, func(_, _ *solver.Box, _ solver.Region) bool {
			differ = true
			return false
		})
		if differ {
			return solver.Found
		} else if !decided {
			return solver.Undecided
		}
	}
	return solver.None
}
