package neurorule

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/formulas"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/prune"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/refine"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// addEarlyFormulas gives the network the columns that it could not work out
// for itself: those from dates, and the pairs that tell most.
func (j *job) addEarlyFormulas(features []int) {
	early := formulas.Dates(j.examples)
	j.pairs = formulas.Pairs(j.examples, features)
	for _, pair := range j.pairs {
		if pair.Strong {
			early = append(early, pair.Proposal)
		}
	}
	j.addFormulaColumns(early[:min(len(early), refine.MaxColumns-len(j.columns))])
}

// proposeFormulas returns the sums in the network, and the pairs whose numbers
// it reads. The network's columns must be the first of the job's.
func (j *job) proposeFormulas(n *trained) (proposed []formulas.Proposal) {
	var read, linked []int
	if n != nil {
		linked = n.Linked()
	}
	for c := range j.columns {
		if n == nil || slices.Contains(linked, c) {
			read = append(read, j.columns[c].Feature)
		}
	}
	for _, pair := range j.pairs {
		if operands := pair.Features(); slices.Contains(read, operands[0]) && slices.Contains(read, operands[1]) {
			proposed = append(proposed, pair.Proposal)
		}
	}
	if n != nil {
		proposed = append(proposed, formulas.Sums(j.examples, n.Network, j.rows, j.numbersOf(n))...)
	}
	return proposed[:min(len(proposed), refine.MaxColumns-len(j.columns))]
}

func (j *job) numbersOf(n *trained) []float64 {
	if n == nil {
		return nil
	}
	return formulas.Numbers(j.Features, n.Network, prune.Importance(n.Network))
}

// chooseFormulas adds the columns of the proposed formulas that pay in a trial
// search, on a sample of the rows. The network is nil if there is none. It
// returns nil if nothing was proposed.
func (j *job) chooseFormulas(ctx context.Context, n *trained) *refine.Trial {
	if len(j.pairs) == 0 && floats.Count(func(x float64) bool { return x > 0 }, j.numbersOf(n)) < 2 {
		return nil
	}
	random := rand.New(rand.NewPCG(uint64(j.Goal.Seed), 1))
	sampled := *j
	sampled.examples, sampled.rows = refine.Sample(j.problem(n), random)
	sampled.addFormulaColumns(sampled.proposeFormulas(n))
	if len(sampled.columns) == len(j.columns) {
		return nil
	}
	trial := refine.TryFormulas(ctx, sampled.problem(n), len(j.columns), random)
	chosen := table.Pick(sampled.columns, trial.Columns[len(j.columns):])
	var features []int
	for _, c := range chosen {
		features = append(features, c.Feature)
	}
	j.setFeatures(sampled.Features, features)
	j.appendColumns(chosen)
	return trial
}

// finishFeatures leaves the rules with only the added features that they need,
// each with a name, and with thresholds that a formula's value can have.
func (j *job) finishFeatures() {
	rules := j.result.Rules.Compact(j.given)
	snap := func(tests []ruleset.Test) {
		for i := range tests {
			if f := &rules.Features[tests[i].Feature]; f.Formula != nil {
				formulas.Snap(&tests[i], f.Decimals)
			}
		}
	}
	for i := j.given; i < len(rules.Features); i++ {
		f := &rules.Features[i]
		if f.Name == "" {
			f.Name = formulas.Name(f.Formula, rules.Features)
		}
		for _, item := range f.Points {
			snap(item.When)
		}
	}
	for _, rule := range rules.Rules {
		snap(rule.When)
	}
	j.result.Rules = rules
}
