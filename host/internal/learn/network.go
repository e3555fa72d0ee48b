package learn

import (
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A Network is the extractor's network, as the host has measured it.
type Network struct {
	LinksBefore  int `json:"links_before"`
	HiddenBefore int `json:"hidden_before"`
	InputsBefore int `json:"inputs_before"`
	Links        int `json:"links"`
	Hidden       int `json:"hidden"`
	Inputs       int `json:"inputs"`

	// Accuracy is on rows held out or, if there are none, on the training rows.
	Accuracy float64 `json:"accuracy"`
	HeldOut  bool    `json:"held_out"`
	// Fidelity is the share of its training rows on which the rules agree with it.
	Fidelity float64 `json:"fidelity"`

	Drawing *plugins.Network `json:"-"`
}

// An agreement is the weighted share of rows on which two answers are equal.
type agreement struct{ same, all float64 }

func (a *agreement) add(these, those []int32, weights []float64) {
	for i, class := range these {
		weight := 1.0
		if weights != nil {
			weight = weights[i]
		}
		a.all += weight
		if class == those[i] {
			a.same += weight
		}
	}
}

func (a agreement) share() float64 { return a.same / max(a.all, 1e-300) }

func (l *learner) measureNetwork(main *fit, validators []*fit) *Network {
	drawing := main.Network
	if drawing == nil {
		return nil
	}
	var accuracy, fidelity agreement
	for _, f := range validators {
		if f.Network != nil {
			accuracy.add(f.Network.HoldoutClasses, table.Pick(l.Data.Labels, f.Test.Rows), f.Test.Weights)
		}
	}
	weights, heldOut := main.open.Weights, accuracy.all > 0
	if !heldOut {
		accuracy.add(drawing.TrainClasses, table.Pick(l.Data.Labels, main.open.Rows), weights)
	}
	fidelity.add(drawing.TrainClasses, main.classesOf(main.open.Rows), weights)
	return &Network{
		LinksBefore: drawing.LinksBefore, HiddenBefore: drawing.HiddenBefore, InputsBefore: drawing.InputsBefore,
		Links: len(drawing.Links), Hidden: drawing.Hidden, Inputs: len(drawing.Inputs),
		Accuracy: accuracy.share(), HeldOut: heldOut, Fidelity: fidelity.share(), Drawing: l.redactInputs(drawing, main.Rules.Used()),
	}
}

// redactInputs returns a copy of network in which an input is named by its columns alone unless all of
// them are in usedFeatures, and by its number if the extractor has not given its features.
func (l *learner) redactInputs(network *plugins.Network, usedFeatures []int) *plugins.Network {
	redacted, rules := *network, l.emptyRules()
	redacted.Inputs = slices.Clone(network.Inputs)
	for i := range redacted.Inputs {
		if i >= len(network.InputFeatures) || len(network.InputFeatures[i]) == 0 {
			redacted.Inputs[i] = "input " + strconv.Itoa(i+1)
			continue
		}
		var columns []string
		isUsed := true
		for _, feature := range network.InputFeatures[i] {
			for _, input := range rules.Inputs(feature) {
				columns, isUsed = append(columns, phrase.Printable(rules.Label(input))), isUsed && slices.Contains(usedFeatures, input)
			}
		}
		if !isUsed {
			redacted.Inputs[i] = strings.Join(columns, ", ")
		}
	}
	return &redacted
}
