package analysis

import (
	"slices"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// A Change is a set of new values that alters a decision.
type Change struct {
	Decision string         `json:"decision"`
	Rule     string         `json:"rule"`
	Values   map[string]any `json:"values"` // by column: as in an Example
	Words    []string       `json:"words"`  // one phrase for each column

	cost solver.Cost
}

// changes returns the smallest change that leads to each class but the one
// decided, and the classes for which the limit came first.
func changes(s *solver.Solver, record ruleset.Record, fixed []int, decided string) (changes []Change, open []string) {
	l := s.Lists[0]
	own := make([]ruleset.Value, len(s.Axes))
	var fixedAxes []int
	for i, a := range s.Axes {
		_, feature := a.Declaration()
		own[i] = record[feature]
		if slices.Contains(fixed, feature) {
			fixedAxes = append(fixedAxes, i)
		}
	}
	m, allowed := s.Changes(own, fixedAxes)
	for _, class := range l.Rules.Target.Classes {
		if class == decided {
			continue
		}
		switch best, result := smallestChange(s, m, allowed, class); {
		case result == solver.Found && l.Rules.Match(l.Record(best)) == best.Decider.Position:
			changes = append(changes, describeChange(s, record, best))
		case result != solver.None:
			open = append(open, class)
		}
	}
	slices.SortStableFunc(changes, func(p, q Change) int { return p.cost.Compare(q.cost) })
	return changes, open
}

// smallestChange allows one column more at a time, which keeps the search
// shallow, once it knows that the class can be reached at all.
func smallestChange(s *solver.Solver, m *solver.Menu, allowed solver.Region, class string) (solver.Choice, solver.Answer) {
	boxes := s.Lists[0].Boxes
	_, _, reachable := s.Reach(allowed.Clone(), nil, boxes, func(b *solver.Box) bool { return b.Class == class })
	if reachable == solver.None {
		return solver.Choice{}, solver.None
	}
	var best solver.Choice
	for columns := 1; best.Offers == nil; columns++ {
		if columns > len(s.Axes) {
			return best, solver.None // a formula is met only between the steps of its columns
		}
		best = solver.AtMost(columns)
		for i, b := range boxes {
			if b.Class != class {
				continue
			}
			s.Nearest(m, allowed.Within(b), boxes[:i], &best)
			if best.Decider == nil && best.Offers != nil {
				best.Decider = b
			}
		}
		if s.Spent() || best.Offers == nil && columns == len(s.Axes) && reachable == solver.Undecided {
			return solver.Choice{}, solver.Undecided
		}
	}
	return best, solver.Found
}

func describeChange(s *solver.Solver, record ruleset.Record, c solver.Choice) Change {
	l := s.Lists[0]
	change := Change{Decision: c.Decider.Class, Rule: l.Rules.Rule(c.Decider.Position).ID, Values: map[string]any{}, cost: c.Cost}
	for feature := range record {
		a := l.Axis(feature)
		if a == nil || c.Offers[a.Index].Cost.Columns == 0 {
			continue
		}
		o := c.Offers[a.Index]
		to := valueWords(&a.Feature, o.Value)
		if o.Cell == a.UnseenCell() {
			to = "a value that no rule names, such as " + to
		}
		Example(change.Values).Set(&a.Feature, o.Value)
		change.Words = append(change.Words, phrase.Printable(a.Column)+" from "+valueWords(&a.Feature, record[feature])+" to "+to)
	}
	return change
}
