package analysis

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// A suspect says whether a rule, and each of its tests, matters in the list as it is.
type suspect struct {
	rule    solver.Answer
	tests   []ruleset.Test
	answers []solver.Answer
}

// findRedundant reports only what is redundant twice over: in the file as it
// is, and in what is left once all earlier findings are deleted. Of two rules
// that stand in for each other, it so names one.
func (c *checker) findRedundant(workers crew) {
	suspects := make([]suspect, len(c.rules.Rules))
	score := c.rules.ScoreFeature()
	workers.each(0, len(c.live)-1, func(s *solver.Solver, i int) {
		position := c.live[i].Position
		if slices.ContainsFunc(c.rules.Rules[position].When, func(t ruleset.Test) bool { return t.Feature == score }) {
			suspects[position].rule = solver.Found // a band gives its own probability, whatever its class
		} else {
			suspects[position] = c.examine(s, i)
		}
	})
	c.Left = workers.left()

	pruned := slices.Clone(c.live)
	for i := len(pruned) - 2; i >= 0; i-- {
		b := pruned[i]
		answer := &suspects[b.Position].rule
		if *answer == solver.None {
			*answer = matters(c.Solver, c.All.Within(b), pruned, i)
		}
		if *answer == solver.None { // a dead rule may come to life without it
			*answer = matters(c.Solver, c.All.Within(b), c.list.Boxes, b.Position)
		}
		if *answer == solver.None {
			c.Findings = append(c.Findings, Finding{Kind: RedundantRule, Position: b.Position})
			pruned = slices.Delete(pruned, i, i+1)
		}
	}
	for i, b := range pruned[:len(pruned)-1] {
		s := suspects[b.Position]
		tests := s.tests
		for k := 0; k < len(s.answers) && len(tests) > 1; k++ {
			at := k - len(s.tests) + len(tests)
			if s.answers[k] == solver.None {
				s.answers[k] = c.testMatters(c.Solver, pruned, i, tests, at)
			}
			if s.answers[k] == solver.None {
				c.Findings = append(c.Findings, Finding{Kind: RedundantTest, Position: b.Position, Test: tests[at]})
				tests = slices.Concat(tests[:at], tests[at+1:])
				pruned[i] = c.list.Box(b.Position, tests)
			}
		}
		if s.rule == solver.Undecided || slices.Contains(s.answers, solver.Undecided) {
			c.MaybeRedundant = append(c.MaybeRedundant, c.rules.Rules[b.Position].ID)
		}
	}
}

func (c *checker) examine(s *solver.Solver, i int) suspect {
	b := c.live[i]
	found := suspect{rule: matters(s, s.All.Within(b), c.live, i), tests: splitRanges(c.rules.Rules[b.Position].When)}
	for k := 0; k < len(found.tests) && len(found.tests) > 1; k++ {
		found.answers = append(found.answers, c.testMatters(s, c.live, i, found.tests, k))
	}
	return found
}

// testMatters is matters for the records that boxes[i] would gain without one of its tests.
func (c *checker) testMatters(s *solver.Solver, boxes []*solver.Box, i int, tests []ruleset.Test, k int) solver.Answer {
	if !s.Spend(8 * len(tests) * len(s.All)) {
		return solver.Undecided
	}
	gained := s.All.Within(c.list.Box(boxes[i].Position, slices.Concat(tests[:k], tests[k+1:])))
	if gained == nil {
		return solver.Found // the other tests contradict each other, which is a finding of its own
	}
	dropped := c.list.Literal(tests[k])
	return matters(s, gained.Without(&dropped), boxes, i)
}

// matters says whether, for some record of r that gets as far as boxes[i], the
// rules after it would decide another class than it does.
func matters(s *solver.Solver, r solver.Region, boxes []*solver.Box, i int) solver.Answer {
	_, _, result := s.Reach(r.Clone(), boxes[:i], boxes[i+1:], solver.OtherThan(boxes[i].Class))
	return result
}

// splitRanges returns the tests with each end of a range as a test of its own.
func splitRanges(tests []ruleset.Test) []ruleset.Test {
	var split []ruleset.Test
	for _, t := range tests {
		if t.Kind == ruleset.Within && t.Low.Limits() && t.High.Limits() {
			lower := t
			lower.High, t.Low = ruleset.Bound{Value: math.Inf(1)}, ruleset.Bound{Value: math.Inf(-1)}
			split = append(split, lower)
		}
		split = append(split, t)
	}
	return split
}
