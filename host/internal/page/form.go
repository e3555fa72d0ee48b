package page

import (
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A Field is the form's box for one input, as form.js reads it. Labels are
// printable, and all other texts exact.
type Field struct {
	Feature int          `json:"feature"`
	Column  string       `json:"column"`
	Label   string       `json:"label"`
	Type    ruleset.Type `json:"type"`
	Range   []float64    `json:"range,omitempty"`
	Special []float64    `json:"special,omitempty"`
	Choices []Choice     `json:"choices,omitempty"`
}

// A Choice is a value that a field offers. Any other can still be typed.
type Choice struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

// Fields returns a field for each input that a record must supply.
func Fields(rules *ruleset.RuleSet) []Field {
	fields, tests := []Field{}, rules.Tests()
	for _, i := range rules.Used() {
		f := &rules.Features[i]
		field := Field{Feature: i, Column: f.Column, Label: phrase.Printable(f.Column), Type: f.Type, Special: f.Special}
		if f.Range != nil {
			field.Range = []float64{f.Range.Min, f.Range.Max}
		}
		for _, value := range ListChoices(f, tests[i]) {
			field.Choices = append(field.Choices, Choice{value, phrase.Printable(value)})
		}
		fields = append(fields, field)
	}
	return fields
}

// ListChoices returns a boolean's values, or the categories that a feature declares or its tests name.
func ListChoices(f *ruleset.Feature, tests []ruleset.Test) []string {
	if f.Type == ruleset.Boolean {
		return []string{ruleset.True, ruleset.False}
	}
	values := slices.Clone(f.Values)
	for _, t := range tests {
		values = append(values, t.Texts...)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// An Outcome is what the form says of the rule that decides a record.
type Outcome struct {
	Decision string `json:"decision"`
	Colour   string `json:"colour"`
	Rule     string `json:"rule"`
	Evidence string `json:"evidence"` // follows the rule's id in a sentence

	Probability string `json:"probability,omitempty"` // of the positive class, as a sentence
}

// NewOutcome describes the rule at a position, for a record with a score, which is NaN if there is none.
func NewOutcome(rules *ruleset.RuleSet, position int, score float64) *Outcome {
	rule := rules.Rule(position)
	o := &Outcome{Decision: phrase.Printable(rule.Then), Colour: string(colour(rules, rule.Then)), Rule: phrase.Printable(rule.ID)}
	if confidence, known := rules.Confidence(rule); known {
		var rows int64
		for _, count := range rule.Counts {
			rows += count
		}
		right := rule.Counts[slices.Index(rules.Target.Classes, rule.Then)]
		o.Evidence = fmt.Sprintf(", with a confidence of %s. It was right on %s of %s %s; the confidence adds two rows, spread evenly over the classes",
			figure.Percent(confidence), figure.Count(right), figure.Of(rows, "row"), describeCountedRows(rules, rule))
	}
	if rule.Stale {
		o.Evidence = ". It has no confidence, since the rules were edited after their rows were counted"
	}
	if probability, known := rules.ProbabilityAt(position, score); known {
		o.Probability = fmt.Sprintf("The probability of %s is %s.", phrase.Printable(rules.Target.Positive), figure.Percent(probability))
	}
	return o
}

// describeCountedRows says which rows a rule's counts are from.
func describeCountedRows(rules *ruleset.RuleSet, rule *ruleset.Rule) string {
	description := "counted in the rule file"
	if rules.Source != nil && rules.Source.Extractor != "" {
		description += " (training rows, unless they were counted again)"
	}
	if rule.Weights != nil {
		description += ", which count by their weights"
	}
	return description
}
