package neurorule

import (
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/prune"
	"github.com/neurorule/nrhost/ruleset"
)

// describeNetwork puts the pruned network in the result, with its class for
// each of the task's rows.
func (j *job) describeNetwork(before network.Size, n *prune.Pruned, classify func(encode.Rows) []int32) {
	d := &plugins.Network{LinksBefore: before.Links, HiddenBefore: before.Hidden, InputsBefore: before.Inputs, Pruning: n.Course}
	if trained := n.Course[0]; trained.Links < before.Links {
		// The penalty has already brought some links to zero.
		d.Pruning = append([]plugins.PruningStep{{Links: before.Links, Accuracy: trained.Accuracy}}, n.Course...)
	}
	var place [network.Units]int
	_, fanOut := n.Fans()
	for u, links := range fanOut {
		place[u] = d.Hidden
		if links > 0 {
			d.Hidden++
		}
	}
	rules := ruleset.RuleSet{Features: j.Features}
	for c, inputs := range n.Input {
		for bin, links := range inputs {
			if links == (network.Vector{}) {
				continue
			}
			for u, w := range links {
				if w != 0 {
					d.Links = append(d.Links, plugins.Link{From: len(d.Inputs), To: place[u], Weight: float64(w)})
				}
			}
			d.Inputs = append(d.Inputs, j.inputName(n.Network, c, bin))
			d.InputFeatures = append(d.InputFeatures, rules.Inputs(n.Columns[c].Feature))
		}
	}
	for o, links := range n.Output {
		for u, w := range links {
			if w != 0 {
				d.Links = append(d.Links, plugins.Link{Output: true, From: place[u], To: o + n.FirstOutput(), Weight: float64(w)})
			}
		}
	}
	d.TrainClasses = j.classifyTraining(n.Columns, classify)
	if j.Holdout != nil {
		d.HoldoutClasses = classify(j.encodeRows(n.Columns, j.Holdout))
	}
	j.result.Network = d
}

// classifyTraining spares encoding the rows again where the examples stand for them all.
func (j *job) classifyTraining(columns []encode.Column, classify func(encode.Rows) []int32) []int32 {
	if j.exampleOf == nil {
		return classify(j.encodeRows(columns, j.Train))
	}
	byExample, classes := classify(j.rows), make([]int32, len(j.exampleOf))
	for row, example := range j.exampleOf {
		classes[row] = byExample[example]
	}
	return classes
}

func (j *job) inputName(n *network.Network, c, bin int) string {
	column, rules := &n.Columns[c], ruleset.RuleSet{Features: j.Features}
	on := encode.Span(bin, bin+1)
	if n.Cumulative(c, bin) {
		if bin == network.Slope {
			return phrase.Printable(rules.Label(column.Feature))
		}
		on = encode.Span(bin, column.Missing())
	}
	if column.MasksSpecialValues() && bin == column.Missing() {
		return rules.Words(column.Test(on)) + " or special"
	}
	return rules.Words(column.Test(on))
}
