package analysis

import (
	"slices"

	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// fires says whether some record gets to the rule at a position and passes it.
func fires(s *solver.Solver, boxes []*solver.Box, position int) solver.Answer {
	_, result := s.Escape(s.All.Within(boxes[position]), boxes[:position])
	return result
}

// findDead takes the rules a block at a time, so that the dead ones of earlier
// blocks burden no search.
func (c *checker) findDead(workers crew) {
	block := 1 + 16*(len(workers)-1)
	boxes := c.list.Boxes
	answers, findings := make([]solver.Answer, len(boxes)), make([]Finding, len(boxes))
	for first := 0; first < len(boxes); first += block {
		end := min(first+block, len(boxes))
		candidates := slices.Concat(c.live, boxes[first:end])
		workers.each(first, end, func(s *solver.Solver, position int) {
			at := len(c.live) + position - first
			answers[position] = fires(s, candidates, at)
			if answers[position] == solver.None {
				findings[position] = c.whyDead(s, boxes[position], candidates[:at])
			}
		})
		for position := first; position < end; position++ {
			switch answers[position] {
			case solver.Undecided:
				c.MaybeDead = append(c.MaybeDead, c.rules.Rule(position).ID)
			case solver.None:
				c.Findings = append(c.Findings, findings[position])
			case solver.Found:
			}
			if answers[position] != solver.None || position == len(c.rules.Rules) {
				c.live = append(c.live, boxes[position])
			}
		}
	}
}

func (c *checker) whyDead(s *solver.Solver, b *solver.Box, earlier []*solver.Box) Finding {
	if _, result := s.Escape(s.All.Within(b), nil); result == solver.None {
		return Finding{Kind: Contradictory, Position: b.Position}
	}
	return Finding{Kind: Dead, Position: b.Position, Earlier: c.list.IDs(cover(s, s.All.Within(b), earlier))}
}

// cover returns few of the boxes that between them cover r, as all of them do.
func cover(s *solver.Solver, r solver.Region, boxes []*solver.Box) []*solver.Box {
	var needed []*solver.Box
	for _, b := range boxes {
		switch meets, open, _ := r.Against(b); {
		case meets && open == 0:
			return []*solver.Box{b}
		case meets:
			needed = append(needed, b)
		}
	}
	s.Spend(4 * len(boxes))
	allowance := min(100_000, 10_000_000/int64(len(s.Lists[0].Boxes)))
	s.Aside(allowance, func() {
		for run := (len(needed) + 1) / 2; run > 0; run /= 2 {
			for end := len(needed); end > 0 && !s.Spent(); end -= run {
				fewer := slices.Concat(needed[:max(end-run, 0)], needed[end:])
				if _, result := s.Escape(r.Clone(), fewer); result == solver.None {
					needed = fewer
				}
			}
		}
	})
	return needed
}
