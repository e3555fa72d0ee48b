package refine

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/ruleset"
)

// A Prior is one of an expert's rules, in terms of bins.
type Prior struct {
	Rule       *ruleset.Rule
	Conditions []encode.Condition
	Class      int
}

// An expert's condition costs little, so that it stays unless the data is
// against it. Any departure from the expert's list costs more than usual, and
// changing a test less than adding an exception for it would.
const (
	costOfPrior   = costUnit / 5
	costOfChange  = 3 * costUnit
	costOfNewRule = 2 * costUnit // on top of its conditions
)

// costOfChangeTo is the cost of a rule as a changed form of the expert's.
func (prior *rule) costOfChangeTo(r *rule) int {
	if r.class != prior.class || r.size > prior.size || len(r.tests) != len(prior.tests) || sharedColumns(r, prior) != len(r.tests) {
		return math.MaxInt
	}
	cost := prior.cost
	for i := range r.tests {
		if r.tests[i] != prior.tests[i] {
			cost += costOfChange
		}
	}
	return cost
}

// nameAfterPriors gives a new rule the id and reason of a dropped prior rule
// when it is that rule changed: of its class, and covering mostly the same rows.
func (r *run) nameAfterPriors(rules []ruleset.Rule) {
	s := r.searchers[0]
	for i, prior := range s.priors {
		old := r.Priors[i].Rule
		if slices.ContainsFunc(rules, func(rule ruleset.Rule) bool { return rule.ID == old.ID }) {
			continue
		}
		heir, closest := -1, 0.5
		for at, rule := range rules {
			if rule.ID != "" || rule.Then != old.Then {
				continue
			}
			conditions := encode.Conditions(r.Columns, rule.When)
			covers := s.newRule(s.newTests(conditions), prior.class).covers
			both := covers.Shared(prior.covers)
			if overlap := float64(both) / float64(max(1, covers.Len()+prior.covers.Len()-both)); overlap > closest {
				heir, closest = at, overlap
			}
		}
		if heir >= 0 {
			rules[heir].ID, rules[heir].Reason = old.ID, old.Reason
		}
	}
}
