package scorecard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A Change is values of one column or formula whose points differ between two scorecards.
type Change struct {
	Name string `json:"name"` // of the Group
	When string `json:"when"`
	Old  int    `json:"old"`
	New  int    `json:"new"`
}

func (c Change) String() string {
	return fmt.Sprintf("%s, %s: from %s to %s", c.Name, c.When, FormatPoints(c.Old), FormatPoints(c.New))
}

// ComparePoints lists the changed points, over ranges that are cut wherever
// either card cuts. It returns nil unless both rule sets have a scorecard.
func ComparePoints(oldRules, newRules *ruleset.RuleSet) []Change {
	rules, cards := [2]*ruleset.RuleSet{oldRules, newRules}, [2]*Card{Of(oldRules), Of(newRules)}
	if cards[0] == nil || cards[1] == nil {
		return nil
	}
	// Groups correspond if they have the same name and type. An absent one gives no points.
	type key struct {
		name string
		kind ruleset.Type // empty for combined lines
	}
	var keys []key
	groupsByKey := map[key][2]Group{}
	for _, side := range []int{1, 0} {
		for _, group := range cards[side].Groups {
			k := key{name: group.Name}
			if !group.Combined {
				k.kind = rules[side].Features[group.feature].Type
			}
			groups, isKnown := groupsByKey[k]
			if !isKnown {
				keys = append(keys, k)
			}
			group.Lines = slices.Concat(groups[side].Lines, group.Lines)
			group.items = slices.Concat(groups[side].items, group.items)
			groups[side] = group
			groupsByKey[k] = groups
		}
	}
	changes := []Change{{Name: "Base", When: "every record", Old: cards[0].Base, New: cards[1].Base}}
	for _, k := range keys {
		groups := groupsByKey[k]
		switch {
		case k.kind == "":
			changes = append(changes, compareCombined(k.name, groups)...)
		case groups[1].Lines != nil:
			changes = append(changes, compareGroups(newRules, groups[1], groups)...)
		default:
			changes = append(changes, compareGroups(oldRules, groups[0], groups)...)
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Old == c.New })
}

// DescribeOtherChanges says how two rule sets differ in what they give beside a decision: the score's order and calibration, and the reason codes.
func DescribeOtherChanges(oldRules, newRules *ruleset.RuleSet) (descriptions []string) {
	addChange := func(subject, before, after string) {
		if before != after {
			descriptions = append(descriptions, fmt.Sprintf("%s changed from %s to %s", subject, cmp.Or(before, "none"), cmp.Or(after, "none")))
		}
	}
	formatCalibration := func(c *ruleset.Calibration) string {
		if c == nil {
			return ""
		}
		return fmt.Sprintf("intercept %s and slope %s", phrase.Number(c.Intercept), phrase.Number(c.Slope))
	}
	formatReason := func(f *ruleset.Feature) string { return strings.TrimSuffix(FormatReasonPrefix(f), ": ") }
	if oldRules.Target.Score != "" && newRules.Target.Score != "" {
		addChange("the score's order", oldRules.Target.GetScoreOrder(), newRules.Target.GetScoreOrder())
		addChange("the calibration", formatCalibration(oldRules.Target.Calibration), formatCalibration(newRules.Target.Calibration))
	}
	oldReasons := map[string]string{}
	for _, feature := range oldRules.Needed() {
		oldReasons[oldRules.Label(feature)] = formatReason(&oldRules.Features[feature])
	}
	for _, feature := range newRules.Needed() {
		if before, isShared := oldReasons[newRules.Label(feature)]; isShared {
			addChange("the reason of "+phrase.Printable(newRules.Label(feature)), before, formatReason(&newRules.Features[feature]))
		}
	}
	return descriptions
}

// compareGroups describes the values in the words of described, which is a group of rules.
func compareGroups(rules *ruleset.RuleSet, described Group, groups [2]Group) (changes []Change) {
	var pairs [][2]int // each outcome is an index into this
	a := axis{rules: rules, feature: described.feature, outcome: func(v ruleset.Value) int {
		pair := [2]int{sumPoints(groups[0].items, v), sumPoints(groups[1].items, v)}
		if !slices.Contains(pairs, pair) {
			pairs = append(pairs, pair)
		}
		return slices.Index(pairs, pair)
	}}
	for _, item := range slices.Concat(groups[0].items, groups[1].items) {
		a.tests = append(a.tests, item.When...)
	}
	for _, line := range a.listLines() {
		changes = append(changes, Change{described.Name, line.When, pairs[line.Points][0], pairs[line.Points][1]})
	}
	return changes
}

func compareCombined(name string, groups [2]Group) (changes []Change) {
	for side, group := range groups {
		for _, line := range group.Lines {
			index := slices.IndexFunc(changes, func(c Change) bool { return c.When == line.When })
			if index < 0 {
				index, changes = len(changes), append(changes, Change{Name: name, When: line.When})
			}
			if side == 0 {
				changes[index].Old += line.Points
			} else {
				changes[index].New += line.Points
			}
		}
	}
	return changes
}
