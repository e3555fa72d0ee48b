package consult

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A question asks for one feature.
type question struct {
	*ruleset.Feature
	rules   *ruleset.RuleSet
	index   int
	choices []string // the categories that the rules test, and those declared
}

func newQuestion(rules *ruleset.RuleSet, feature int) question {
	q := question{Feature: &rules.Features[feature], rules: rules, index: feature}
	if q.Type == ruleset.Category {
		q.choices = slices.Compact(slices.Sorted(slices.Values(slices.Concat(q.Values, rules.TestedCategories()[feature]))))
	}
	return q
}

func (q question) String() string {
	const most = 50
	var hints []string
	switch {
	case q.Type == ruleset.Date:
		hints = []string{"a date, such as 2024-12-31"}
	case q.Type == ruleset.Boolean:
		hints = []string{"true or false"}
	case q.Type == ruleset.Number && q.Range != nil:
		hints = []string{"a number, usually " + rangeWords(q.Range)}
	case q.Type == ruleset.Number:
		hints = []string{"a number"}
	}
	for _, choice := range q.choices[:min(len(q.choices), most)] {
		if strings.Contains(choice, ",") || choice != strings.TrimSpace(choice) {
			choice = strconv.Quote(choice)
		}
		hints = append(hints, phrase.Printable(choice))
	}
	if len(q.choices) > most {
		hints = append(hints, fmt.Sprintf("and %d more", len(q.choices)-most))
	}
	if q.Type == ruleset.Category && len(q.Values) == 0 {
		hints = append(hints, "any text")
	}
	for _, command := range commands {
		if q.offers(command) {
			hints[len(hints)-1] += fmt.Sprintf("; for the command %s, type /%[1]s", command)
		}
	}
	return fmt.Sprintf("%s? (%s)", phrase.Printable(q.Column), strings.Join(hints, ", "))
}

func rangeWords(r *ruleset.Range) string {
	return phrase.Number(r.Min) + " to " + phrase.Number(r.Max)
}

var commands = []string{"why", "back", "unknown", "quit", "help"}

// offers reports whether the text is one of the question's categories.
func (q question) offers(text string) bool {
	return slices.ContainsFunc(q.choices, func(choice string) bool { return strings.EqualFold(choice, text) }) ||
		slices.ContainsFunc(q.Aliases, func(alias ruleset.Alias) bool { return alias.Spelling == text })
}

// command returns the command that a line gives, if any. A category called
// "unknown" or "back" is an answer, so a command may also start with a slash.
func (q question) command(line string) string {
	if word := strings.ToLower(strings.TrimPrefix(line, "/")); slices.Contains(commands, word) && !q.offers(line) {
		return word
	}
	return ""
}

// value reads an answer. A category that is not declared must be in quotes, so
// that a slip of the finger never decides anything.
func (q question) value(text string) (ruleset.Value, error) {
	if text == "" {
		return ruleset.Value{}, errors.New("type a value, or unknown")
	}
	if exact, err := strconv.Unquote(text); err == nil && q.Type == ruleset.Category && !q.offers(text) {
		return q.Text(exact), nil
	}
	v, err := infer.Value(q.rules, q.index, text)
	if err == nil && v.Present && len(q.Values) > 0 && !slices.Contains(q.choices, v.Text) {
		return v, fmt.Errorf("%s; for a new one, put it in double quotes", Doubt(q.Feature, v))
	}
	return v, err
}
