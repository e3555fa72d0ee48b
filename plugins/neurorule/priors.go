package neurorule

import (
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/refine"
	"github.com/neurorule/nrhost/ruleset"
)

// priors returns the expert's rules that the search may keep, in terms of bins.
func (j *job) priors() (priors []refine.Prior) {
	if j.Goal.Prior == nil {
		return nil
	}
	for i := range j.Goal.Prior.Rules {
		rule := &j.Goal.Prior.Rules[i]
		prior := refine.Prior{Rule: rule, Conditions: encode.Conditions(j.columns, rule.When), Class: slices.Index(j.Target.Classes, rule.Then)}
		if j.mayKeep(prior) {
			priors = append(priors, prior)
		}
	}
	return priors
}

// mayKeep is false for an expert's rule that could break the monotone goal.
func (j *job) mayKeep(prior refine.Prior) bool {
	for _, t := range prior.Rule.When {
		m, ordered := j.monotoneOf(t.Feature)
		if !ordered || m.Sign != 0 && len(t.Numbers) > 0 {
			return false
		}
		low, high := m.Ends(prior.Class)
		if t.Kind == ruleset.Within && (t.Low.Limits() && !low || t.High.Limits() && !high) {
			return false
		}
	}
	return true
}
