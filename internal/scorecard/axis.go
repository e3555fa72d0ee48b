package scorecard

import (
	"math"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/ruleset"
)

// An axis is a feature with an outcome that changes only where one of its tests does.
type axis struct {
	rules   *ruleset.RuleSet
	feature int
	tests   []ruleset.Test
	outcome func(ruleset.Value) int
}

// subject is the feature's name in the words for a test.
func (a axis) subject() string {
	return strings.TrimSuffix(a.rules.Words(ruleset.Test{Feature: a.feature, Kind: ruleset.In, OrMissing: true}), " is missing")
}

func (a axis) words(t ruleset.Test) string {
	t.Feature = a.feature
	return strings.TrimPrefix(a.rules.Words(t), a.subject()+" is ")
}

func (a axis) newLine(when string, test ruleset.Test, value ruleset.Value) Line {
	return Line{When: when, Points: a.outcome(value), value: value, tests: []ruleset.Test{test}}
}

// listListedValues returns the test that fails the special values, and those that the axis's tests list.
func (a axis) listListedValues() ruleset.Test {
	listed := ruleset.Test{Kind: ruleset.NotIn, Numbers: slices.Clone(a.rules.Features[a.feature].Special)}
	for _, t := range a.tests {
		listed.Numbers, listed.Texts = append(listed.Numbers, t.Numbers...), append(listed.Texts, t.Texts...)
	}
	listed.Numbers = slices.Compact(slices.Sorted(slices.Values(listed.Numbers)))
	listed.Texts = slices.Compact(slices.Sorted(slices.Values(listed.Texts)))
	return listed
}

// describeRange puts a line's test in words that hold without the lines above it,
// special values aside. Of many categories it names the first few.
func (a axis) describeRange(t, listed ruleset.Test, special []float64) string {
	const maxCategories = 3
	if t.Kind == ruleset.NotIn {
		t.Kind, t.Texts = ruleset.In, subtractTexts(a.rules.Features[a.feature].Values, listed.Texts)
		if len(t.Texts) == 0 {
			return a.words(listed)
		}
	}
	switch {
	case t.Kind != ruleset.Within:
		t.Texts = t.Texts[:min(len(t.Texts), maxCategories)]
		return a.words(t)
	case t.Low.Value == t.High.Value:
		return a.words(ruleset.Test{Kind: ruleset.In, Numbers: []float64{t.Low.Value}})
	case !t.Low.Limits() && !t.High.Limits():
		return a.words(listed)
	}
	listed.Numbers = slices.DeleteFunc(slices.Clone(listed.Numbers), func(x float64) bool { return !t.Passes(number(x)) || slices.Contains(special, x) })
	if len(listed.Numbers) == 0 {
		return a.words(t)
	}
	return a.words(t) + " and " + a.words(listed)
}

// subtractTexts returns the texts that are not among the excluded ones, which are sorted.
func subtractTexts(texts, excluded []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		_, isExcluded := slices.BinarySearch(excluded, text)
		return isExcluded
	})
}

// listLines returns lines that cover every value, the missing one last.
func (a axis) listLines() []Line {
	missing := a.newLine("missing", ruleset.Test{Kind: ruleset.In, OrMissing: true}, ruleset.Value{})
	if a.rules.Features[a.feature].Type == ruleset.Number {
		return append(a.numberLines(), missing)
	}
	return append(a.categoryLines(), missing)
}

func number(x float64) ruleset.Value { return ruleset.Value{Present: true, Number: x} }

// numberLines returns a line for each listed number, such as a special code,
// and then the widest ranges of one outcome.
func (a axis) numberLines() (lines []Line) {
	codes := a.listListedValues().Numbers
	for _, code := range codes {
		test := ruleset.Test{Kind: ruleset.In, Numbers: []float64{code}}
		lines = append(lines, a.newLine(a.words(test), test, number(code)))
	}
	ranges, values := a.listRanges(codes)
	for i, r := range ranges {
		words := a.words(r)
		switch {
		case r.Low.Value == r.High.Value:
			words = a.words(ruleset.Test{Kind: ruleset.In, Numbers: []float64{r.Low.Value}})
		case !r.Low.Limits() && !r.High.Limits():
			words = "any value"
		}
		f := &a.rules.Features[a.feature]
		if slices.ContainsFunc(codes, func(code float64) bool { return r.Passes(number(code)) && (!f.IsSpecial(code) || len(ranges) == 1) }) {
			words = "otherwise " + words
		}
		lines = append(lines, a.newLine(words, r, values[i]))
	}
	return lines
}

// listRanges cuts the numbers at the tests' bounds, wherever the outcome changes
// for a number that is not among the codes. It also returns a value in each range.
func (a axis) listRanges(codes []float64) (ranges []ruleset.Test, values []ruleset.Value) {
	for _, run := range cells.Numbers(a.tests, codes...) {
		if slices.Contains(codes, run.Least()) {
			continue
		}
		value, last := number(run.Least()), len(ranges)-1
		if last >= 0 && a.outcome(values[last]) == a.outcome(value) {
			continue
		}
		if last >= 0 {
			ranges[last].High = ruleset.Bound{Value: run.Low.Value, Open: !run.Low.Open}
		}
		ranges, values = append(ranges, ruleset.Test{Low: run.Low, High: ruleset.Bound{Value: math.Inf(1)}}), append(values, value)
	}
	return ranges, values
}

// categoryLines returns a line for the named categories of each outcome, and one for the rest.
func (a axis) categoryLines() (lines []Line) {
	boolean := a.rules.Features[a.feature].Type == ruleset.Boolean
	texts := a.listListedValues().Texts
	if boolean {
		texts = []string{ruleset.False, ruleset.True}
	}
	byOutcome := map[int][]string{}
	for _, text := range texts {
		outcome := a.outcome(ruleset.Value{Present: true, Text: text})
		if byOutcome[outcome] == nil {
			lines = append(lines, a.newLine("", ruleset.Test{}, ruleset.Value{Present: true, Text: text}))
		}
		byOutcome[outcome] = append(byOutcome[outcome], text)
	}
	for i := range lines {
		lines[i].tests[0] = ruleset.Test{Kind: ruleset.In, Texts: byOutcome[lines[i].Points]}
		lines[i].When = a.words(lines[i].tests[0])
	}
	if boolean {
		return lines
	}
	unnamed := strings.Join(texts, "") + "?" // longer than any of them
	return append(lines, a.newLine("any other", ruleset.Test{Kind: ruleset.NotIn}, ruleset.Value{Present: true, Text: unnamed}))
}
