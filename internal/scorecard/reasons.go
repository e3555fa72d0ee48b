package scorecard

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// MaxReasons is the largest number of reasons for a score, and of reason codes for any decision.
const MaxReasons = 4

// UnknownRange stands for the range of a value that was not given.
const UnknownRange = -1

// A Reason is a column whose points move a record's score towards its decision.
type Reason struct {
	Column   int
	Baseline int // the regular range that would move the score furthest the other way, with all else kept
	Distance int // by how many points; above 0
}

// IsAdverse reports whether the rule at a position decides the positive class. Without one, every rule is adverse.
func IsAdverse(rules *ruleset.RuleSet, position int) bool {
	return rules.Target.Positive == "" || rules.Rule(position).Then == rules.Target.Positive
}

// IsExplainedByPoints reports whether the reasons under the rule at a position come from an [Attribution].
func IsExplainedByPoints(rules *ruleset.RuleSet, position int) bool {
	if !TestsOnlyScore(rules, position) || rules.Features[rules.ScoreFeature()].Points == nil {
		return false
	}
	for other := range rules.Rules { // the default is a band only beside another
		if position < len(rules.Rules) || TestsOnlyScore(rules, other) {
			return true
		}
	}
	return false
}

// DeclaresReasonCodes reports whether some feature has a `reason_code`.
func DeclaresReasonCodes(rules *ruleset.RuleSet) bool {
	return slices.ContainsFunc(rules.Features, func(f ruleset.Feature) bool { return f.ReasonCode != "" })
}

// HasReasonCodes reports whether the rules declare reason codes or have a score of points.
func HasReasonCodes(rules *ruleset.RuleSet) bool {
	score := rules.ScoreFeature()
	return DeclaresReasonCodes(rules) || score >= 0 && rules.Features[score].Points != nil
}

// GetReasonCode returns a feature's `reason_code`, or else its name, so that no reason is dropped.
func GetReasonCode(rules *ruleset.RuleSet, feature int) string {
	f := &rules.Features[feature]
	return cmp.Or(f.ReasonCode, f.Name, rules.Label(feature))
}

// FormatReasonPrefix returns a feature's code and text as they start an adverse reason, such as "R01 High balances: ".
func FormatReasonPrefix(f *ruleset.Feature) string {
	if prefix := strings.TrimSpace(f.ReasonCode + " " + phrase.Printable(f.Reason)); prefix != "" {
		return prefix + ": "
	}
	return ""
}

// ListRuleCodes returns the reason codes under a rule that is not [IsExplainedByPoints]:
// if it is adverse, those of the first features that it tests, the score aside.
func ListRuleCodes(rules *ruleset.RuleSet, position int) (codes []string) {
	if !IsAdverse(rules, position) {
		return nil
	}
	score := rules.ScoreFeature()
	features := slices.DeleteFunc(listTestedFeatures(rules.Rule(position).When), func(feature int) bool { return feature == score && rules.Features[score].Points != nil })
	for _, feature := range features[:min(len(features), MaxReasons)] {
		codes = appendDistinct(codes, GetReasonCode(rules, feature))
	}
	return codes
}

// AppendCodes appends the distinct codes of adverse reasons to an empty slice.
func (a *Attribution) AppendCodes(codes []string, reasons []Reason) []string {
	for _, reason := range reasons {
		codes = appendDistinct(codes, a.Columns[reason.Column].Code)
	}
	return codes
}

func appendDistinct(codes []string, code string) []string {
	if slices.Contains(codes, code) {
		return codes
	}
	return append(codes, code)
}

// getSign is the direction in which the score moves towards a decision.
func (a *Attribution) getSign(isAdverse bool) int {
	if isAdverse {
		return a.ScoreSign
	}
	return -a.ScoreSign
}

// RankReasons appends to an empty slice the up to [MaxReasons] reasons with the greatest
// distance, in that order. ranges holds the record's range in each column.
func (a *Attribution) RankReasons(reasons []Reason, ranges []int, isAdverse bool) []Reason {
	sign := a.getSign(isAdverse)
	for column := range a.Columns {
		c, current := &a.Columns[column], ranges[column]
		if current == UnknownRange {
			continue
		}
		var buffer [8]int
		active := a.appendActiveLinks(buffer[:0], column, ranges)
		baseline := c.extremes[GetSide(sign)]
		if len(active) > 0 {
			baseline = c.findBaseline(sign, active, a.Combinations)
		}
		distance := sign * (c.sumPoints(current, active, a.Combinations) - c.sumPoints(baseline, active, a.Combinations))
		index := len(reasons)
		for index > 0 && distance > reasons[index-1].Distance {
			index--
		}
		if distance > 0 && index < MaxReasons {
			reasons = slices.Insert(reasons[:min(len(reasons), MaxReasons-1)], index, Reason{column, baseline, distance})
		}
	}
	return reasons
}

// appendActiveLinks appends the column's links whose tests on all other columns pass.
func (a *Attribution) appendActiveLinks(active []int, column int, ranges []int) []int {
	for i, link := range a.Columns[column].Links {
		if a.PassesParts(&a.Combinations[link.Combination], ranges, column) {
			active = append(active, i)
		}
	}
	return active
}

// PassesParts reports whether a record passes a combination's tests on every column but the excluded one.
func (a *Attribution) PassesParts(combination *Combination, ranges []int, excluded int) bool {
	for _, part := range combination.Parts {
		if current := ranges[part.Column]; part.Column != excluded && (current == UnknownRange || !a.Columns[part.Column].Links[part.Link].Passes[current]) {
			return false
		}
	}
	return true
}

// sumPoints returns the points of a range, with those of the active links that it passes.
func (c *Column) sumPoints(index int, active []int, combinations []Combination) int {
	points := c.Ranges[index].Points
	for _, i := range active {
		if link := &c.Links[i]; link.Passes[index] {
			points += combinations[link.Combination].Points
		}
	}
	return points
}

// findBaseline returns the first regular range whose points times sign are least.
func (c *Column) findBaseline(sign int, active []int, combinations []Combination) (baseline int) {
	least := math.MaxInt
	for i := range c.Ranges {
		if points := sign * c.sumPoints(i, active, combinations); c.Ranges[i].IsRegular && points < least {
			baseline, least = i, points
		}
	}
	return baseline
}

// AppendSubject appends the start of a reason, up to the record's value: `R01 High balances: utilization is `.
func (a *Attribution) AppendSubject(text []byte, reason Reason, ranges []int, isAdverse bool) []byte {
	c, current, sign := &a.Columns[reason.Column], ranges[reason.Column], a.getSign(isAdverse)
	if isAdverse {
		text = append(text, c.Prefix...)
	}
	itemReason := c.Ranges[current].ItemReasons[GetSide(sign)]
	for _, link := range c.Links {
		if combination := &a.Combinations[link.Combination]; itemReason == "" && sign*combination.Points > 0 && a.PassesParts(combination, ranges, -1) {
			itemReason = combination.Reason
		}
	}
	if itemReason != "" {
		text = append(append(text, itemReason...), ": "...)
	}
	return append(text, c.Subject...)
}

// AppendComparison appends the rest of a reason: `: -25 points, against 0 when under 60`.
func (a *Attribution) AppendComparison(text []byte, reason Reason, ranges []int) []byte {
	c, current := &a.Columns[reason.Column], ranges[reason.Column]
	var buffer [8]int
	active := a.appendActiveLinks(buffer[:0], reason.Column, ranges)
	appendLinks := func(text []byte, index int) []byte {
		for _, i := range active {
			if link := &c.Links[i]; link.Passes[index] {
				text = appendPoints(append(text, " and "...), a.Combinations[link.Combination].Points)
				text = append(append(text, " in combination with "...), link.Partners...)
			}
		}
		return text
	}
	points := c.Ranges[current].Points
	text = append(appendPoints(append(text, ": "...), points), " point"...)
	if points*points != 1 {
		text = append(text, 's')
	}
	text = appendPoints(append(appendLinks(text, current), ", against "...), c.Ranges[reason.Baseline].Points)
	return append(append(appendLinks(text, reason.Baseline), " when "...), c.Ranges[reason.Baseline].Words...)
}

// DescribeNoReason is the sentence for a record that has no [Reason].
func DescribeNoReason(isAdverse bool) string {
	if isAdverse {
		return "no column scores worse than in its best range"
	}
	return "no column scores better than in its worst range"
}

// FormatPoints writes points with their sign.
func FormatPoints(points int) string { return string(appendPoints(nil, points)) }

func appendPoints(text []byte, points int) []byte {
	if points > 0 {
		text = append(text, '+')
	}
	return strconv.AppendInt(text, int64(points), 10)
}
