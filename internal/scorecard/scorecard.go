// Package scorecard lays out points as people know a scorecard: by column, in
// ranges that do not overlap. It also defines the reasons for a score.
package scorecard

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A Card is the points behind a rule set's score. A record gets those of one
// line in each group, but of every line that it meets in a Combined group.
type Card struct {
	Score  string // the name of the points feature
	Base   int    // what every record starts with
	Scale  string // the calibration as a sentence; may be empty
	Groups []Group

	// Bands holds by rule position, the default last, the scores that reach the
	// rule, in words. It is empty for a rule that tests anything else.
	Bands []string
}

// A Group holds the points for one column or formula.
type Group struct {
	Name     string `json:"name"`
	Combined bool   `json:"combined,omitempty"` // the lines test several columns each
	Lines    []Line `json:"lines"`

	ReasonCode string `json:"reason_code,omitempty"`
	Reason     string `json:"reason,omitempty"`

	feature int            // unless Combined
	items   []ruleset.Item // those that test only the feature
}

// A Line gives points to the values that it describes.
type Line struct {
	When      string `json:"when"` // such as "at least 25 and under 40"
	Points    int    `json:"points"`
	Reason    string `json:"reason,omitempty"`  // of the items that give the points, joined by semicolons
	IsSpecial bool   `json:"special,omitempty"` // it is for one of the feature's `special` values

	value ruleset.Value  // one that the line describes
	tests []ruleset.Test // unless the line is combined, one test, which applies after those of the lines above
}

// Of returns nil unless the rules' score is a points feature.
func Of(rules *ruleset.RuleSet) *Card {
	score := rules.ScoreFeature()
	if score < 0 || rules.Features[score].Points == nil {
		return nil
	}
	card := &Card{Score: rules.Features[score].Name, Base: rules.Features[score].Base, Scale: describeScale(&rules.Target), Bands: describeBands(rules, score)}
	byFeature, combinedItems := splitItems(rules.Features[score].Points, score)
	combined := Group{Name: "In combination", Combined: true}
	for _, item := range combinedItems {
		combined.Lines = append(combined.Lines, Line{When: describeTests(rules, item.When), Points: item.Add, Reason: item.Reason, tests: item.When})
	}
	for feature, items := range byFeature {
		if items != nil {
			card.Groups = append(card.Groups, newGroup(rules, feature, items))
		}
	}
	if combined.Lines != nil {
		card.Groups = append(card.Groups, combined)
	}
	return card
}

func describeScale(target *ruleset.Target) string {
	c := target.Calibration
	if c == nil {
		return ""
	}
	direction := "rises"
	if target.Descending {
		direction = "falls"
	}
	return fmt.Sprintf("The odds of %s are even at a score of %s, and double each time that it %s by %s.",
		phrase.Printable(target.Positive), phrase.Number(ruleset.Round(-c.Intercept/c.Slope, 1)), direction, phrase.Number(ruleset.Round(math.Ln2/math.Abs(c.Slope), 1)))
}

// splitItems returns, by feature, the items that test nothing else, and then the items on several features.
func splitItems(items []ruleset.Item, featureCount int) (byFeature [][]ruleset.Item, combined []ruleset.Item) {
	byFeature = make([][]ruleset.Item, featureCount)
	for _, item := range items {
		if len(item.When) > 0 && testsOnly(item.When, item.When[0].Feature) {
			byFeature[item.When[0].Feature] = append(byFeature[item.When[0].Feature], item)
		} else {
			combined = append(combined, item)
		}
	}
	return byFeature, combined
}

func describeTests(rules *ruleset.RuleSet, tests []ruleset.Test) string {
	var words []string
	for _, test := range tests {
		words = append(words, rules.Words(test))
	}
	return strings.Join(words, ", and ")
}

func testsOnly(tests []ruleset.Test, feature int) bool {
	return !slices.ContainsFunc(tests, func(t ruleset.Test) bool { return t.Feature != feature })
}

func passes(tests []ruleset.Test, v ruleset.Value) bool {
	return !slices.ContainsFunc(tests, func(t ruleset.Test) bool { return !t.Passes(v) })
}

// sumPoints returns what items on one feature give a value.
func sumPoints(items []ruleset.Item, v ruleset.Value) (points int) {
	for _, item := range items {
		if passes(item.When, v) {
			points += item.Add
		}
	}
	return points
}

func newGroup(rules *ruleset.RuleSet, feature int, items []ruleset.Item) Group {
	a := axis{rules: rules, feature: feature, outcome: func(v ruleset.Value) int { return sumPoints(items, v) }}
	for _, item := range items {
		a.tests = append(a.tests, item.When...)
	}
	f := &rules.Features[feature]
	g := Group{Name: a.subject(), Lines: a.listLines(), ReasonCode: f.ReasonCode, Reason: f.Reason, feature: feature, items: items}
	for i, line := range g.Lines {
		g.Lines[i].IsSpecial = line.tests[0].Numbers != nil && f.IsSpecial(line.value.Number)
		var reasons []string
		for _, item := range items {
			if item.Reason != "" && passes(item.When, line.value) && !slices.Contains(reasons, item.Reason) {
				reasons = append(reasons, item.Reason)
			}
		}
		g.Lines[i].Reason = strings.Join(reasons, "; ")
	}
	return g
}

// newBandAxis has as its outcome the position of the first rule that tests only the score and passes.
func newBandAxis(rules *ruleset.RuleSet, score int) axis {
	a := axis{rules: rules, feature: score, outcome: func(v ruleset.Value) int {
		for position, rule := range rules.Rules {
			if testsOnly(rule.When, score) && passes(rule.When, v) {
				return position
			}
		}
		return len(rules.Rules)
	}}
	for _, rule := range rules.Rules {
		if testsOnly(rule.When, score) {
			a.tests = append(a.tests, rule.When...)
		}
	}
	return a
}

func describeBands(rules *ruleset.RuleSet, score int) []string {
	words := make([]string, len(rules.Rules)+1)
	for _, line := range newBandAxis(rules, score).numberLines() {
		position := line.Points
		words[position] = strings.TrimPrefix(words[position]+", or "+line.When, ", or ")
	}
	return words
}
