package main

import (
	"os"

	"github.com/neurorule/nrhost/bench/synth"
	"github.com/neurorule/nrhost/ruleset"
)

// rareSuite scores the fraud class on fresh rows, beside the planted rules.
func (b *bench) rareSuite() error {
	learners, err := b.learners()
	if err != nil {
		return err
	}
	planted := b.path("planted.yaml")
	if err := os.WriteFile(planted, []byte(synth.PaymentRules), 0o600); err != nil {
		return err
	}
	plantedRules, err := ruleset.Load(planted)
	if err != nil {
		return err
	}
	learners = append(learners, learner{"planted rules", false, func(t trial) (*result, error) {
		decisions, err := b.predict(planted, t.test, decisionColumn)
		return &result{decisions: decisions, conditions: plantedRules.Conditions()}, err
	}})
	b.row("seed\tlearner\tprecision\trecall\tF1\tconditions\tseconds\tshare of each pattern flagged")
	payments := draw{synth.Payments(), 200_000}
	for seed := 1; seed <= b.seeds; seed++ {
		t, err := b.generated(payments, payments, seed)
		if err != nil {
			return err
		}
		truth, err := readClasses(t.test)
		if err != nil {
			return err
		}
		patterns, err := b.predict(planted, t.test, ruleColumn)
		if err != nil {
			return err
		}
		for _, l := range learners {
			r, err := l.run(t)
			if err != nil {
				return err
			}
			precision, recall := share(truth, "fraud", r.decisions, "fraud"), share(r.decisions, "fraud", truth, "fraud")
			found := func(pattern string) float64 { return share(r.decisions, "fraud", patterns, pattern) }
			b.row("%d\t%s\t%.3f\t%.3f\t%.3f\t%d\t%.2f\t%.2f %.2f %.2f", seed, l.name, precision, recall,
				2*precision*recall/max(precision+recall, 1e-9), r.conditions, r.seconds, found("large"), found("unverified"), found("night"))
		}
	}
	return nil
}

// share is how often these is this, among the rows where those is that.
func share(these []string, this string, those []string, that string) float64 {
	var both, given float64
	for i := range those {
		if those[i] == that {
			given++
			if these[i] == this {
				both++
			}
		}
	}
	return both / max(given, 1)
}
