package scorecard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// An Attribution divides a score of points among the inputs and formulas that its items test.
type Attribution struct {
	Columns      []Column      `json:"columns"` // in the order of the features, which breaks ties between reasons
	Combinations []Combination `json:"combinations"`
	Base         int           `json:"base"`
	ScoreSign    int           `json:"scoreSign"` // see [ruleset.Target.ScoreSign]
}

// A Column is an input or a formula, cut into ranges that no item tells apart.
type Column struct {
	Feature int     `json:"feature"`
	Code    string  `json:"code"`    // see [GetReasonCode]
	Prefix  string  `json:"prefix"`  // see [FormatReasonPrefix]
	Subject string  `json:"subject"` // such as `income is `
	Ranges  []Range `json:"ranges"`  // a value lies in the first whose Test it passes
	Links   []Link  `json:"links"`

	extremes [2]int // by side, the regular range that is furthest from that side when no Link is active
}

// A Range is values of a column that get the same points in every record.
type Range struct {
	Test      ruleset.Test `json:"-"`
	Words     string       `json:"words"`   // such as "under 60"
	Points    int          `json:"points"`  // of the items that test nothing else
	IsRegular bool         `json:"regular"` // it has a value that is present, not special, and within the feature's `range`

	// ItemReasons holds, by [GetSide], the reason of an item that moves the score in that direction.
	ItemReasons [2]string `json:"itemReasons"`
}

// A Link is one column's part in a combination.
type Link struct {
	Combination int    `json:"combination"`
	Passes      []bool `json:"passes"`   // by range, whether the item's tests on this column pass
	Partners    string `json:"partners"` // the labels of the item's other columns
}

// A Combination is an item that tests several columns.
type Combination struct {
	Item   *ruleset.Item `json:"-"`
	Label  string        `json:"-"`     // its columns, joined by " & "
	Words  string        `json:"words"` // its tests
	Points int           `json:"points"`
	Reason string        `json:"reason"`
	Parts  []Part        `json:"parts"`
}

// A Part locates a [Link].
type Part struct {
	Column int `json:"column"`
	Link   int `json:"link"`
}

// GetSide is the index for a direction of the score: 0 for down, and 1 for up.
func GetSide(sign int) int { return max(0, min(sign, 1)) }

// NewAttribution returns nil unless the rules' score is a points feature.
func NewAttribution(rules *ruleset.RuleSet) *Attribution {
	score := rules.ScoreFeature()
	if score < 0 || rules.Features[score].Points == nil {
		return nil
	}
	points := &rules.Features[score]
	a := &Attribution{Columns: []Column{}, Combinations: []Combination{}, Base: points.Base, ScoreSign: rules.Target.ScoreSign()}
	singleItems, combinedItems := splitItems(points.Points, score)
	combinationsByFeature := make([][]int, score)
	for i := range combinedItems {
		item := &combinedItems[i]
		a.Combinations = append(a.Combinations, Combination{
			Item: item, Label: joinLabels(rules, item, -1, " & "), Words: describeTests(rules, item.When), Points: item.Add, Reason: phrase.Printable(item.Reason),
		})
		for _, feature := range listTestedFeatures(item.When) {
			combinationsByFeature[feature] = append(combinationsByFeature[feature], i)
		}
	}
	declaresSpecial := slices.ContainsFunc(rules.Features, func(f ruleset.Feature) bool { return f.Special != nil })
	for _, feature := range points.Operands() {
		special := rules.Features[feature].Special
		if !declaresSpecial {
			special = listEqualityValues(singleItems[feature])
		}
		a.addColumn(rules, feature, singleItems[feature], combinationsByFeature[feature], special)
	}
	return a
}

func (a *Attribution) addColumn(rules *ruleset.RuleSet, feature int, items []ruleset.Item, combinations []int, special []float64) {
	ax := axis{rules: rules, feature: feature}
	c := Column{Feature: feature, Code: GetReasonCode(rules, feature), Prefix: FormatReasonPrefix(&rules.Features[feature]), Subject: ax.subject() + " is ", Links: []Link{}}
	var linkTests [][]ruleset.Test
	for _, i := range combinations {
		combination := &a.Combinations[i]
		combination.Parts = append(combination.Parts, Part{len(a.Columns), len(c.Links)})
		c.Links = append(c.Links, Link{Combination: i, Partners: phrase.Printable(joinLabels(rules, combination.Item, feature, " and "))})
		linkTests = append(linkTests, slices.DeleteFunc(slices.Clone(combination.Item.When), func(t ruleset.Test) bool { return t.Feature != feature }))
	}
	describeValue := func(v ruleset.Value) (r Range, passed []bool) {
		for _, item := range slices.Backward(items) {
			if passes(item.When, v) {
				r.Points += item.Add
				if item.Add != 0 && item.Reason != "" {
					r.ItemReasons[GetSide(item.Add)] = phrase.Printable(item.Reason)
				}
			}
		}
		for _, tests := range linkTests {
			passed = append(passed, passes(tests, v))
		}
		return r, passed
	}
	outcomes := map[string]int{}
	ax.outcome = func(v ruleset.Value) int {
		r, passed := describeValue(v)
		key := fmt.Sprint(r.Points, r.ItemReasons, passed)
		if _, isKnown := outcomes[key]; !isKnown {
			outcomes[key] = len(outcomes)
		}
		return outcomes[key]
	}
	ax.tests = slices.Concat(linkTests...)
	for _, item := range items {
		ax.tests = append(ax.tests, item.When...)
	}
	lines := ax.listLines()
	for _, line := range lines {
		r, passed := describeValue(line.value)
		r.Test = line.tests[0]
		r.Test.Feature = feature
		for i := range passed {
			c.Links[i].Passes = append(c.Links[i].Passes, passed[i])
		}
		c.Ranges = append(c.Ranges, r)
	}
	c.markRegularRanges(ax, special)
	for _, sign := range []int{-1, 1} {
		c.extremes[GetSide(sign)] = c.findBaseline(sign, nil, nil)
	}
	a.Columns = append(a.Columns, c)
}

// markRegularRanges sets IsRegular and Words. A column always gets a regular range, if need be a special one.
func (c *Column) markRegularRanges(ax axis, special []float64) {
	f, listed := &ax.rules.Features[c.Feature], ax.listListedValues()
	for i := range c.Ranges {
		r := &c.Ranges[i]
		r.Words = ax.describeRange(r.Test, listed, special)
		switch t := r.Test; {
		case t.OrMissing:
		case t.Kind == ruleset.Within:
			r.IsRegular = hasRegularNumber(f, t, listed.Numbers)
		case t.Numbers != nil:
			r.IsRegular = !slices.Contains(special, t.Numbers[0])
		case t.Kind == ruleset.NotIn:
			r.IsRegular = f.Values == nil || len(subtractTexts(f.Values, listed.Texts)) > 0
		default:
			r.IsRegular = true
		}
	}
	if !slices.ContainsFunc(c.Ranges, func(r Range) bool { return r.IsRegular }) {
		for i := range c.Ranges {
			t := c.Ranges[i].Test
			c.Ranges[i].IsRegular = !t.OrMissing && (t.Numbers != nil) == (listed.Numbers != nil)
		}
	}
}

// hasRegularNumber reports whether an interval has a number within the feature's `range`, on its `step`, and not among the excluded.
func hasRegularNumber(f *ruleset.Feature, interval ruleset.Test, excluded []float64) bool {
	bounds := cmp.Or(f.Range, &ruleset.Range{Min: -math.MaxFloat64, Max: math.MaxFloat64})
	low, high := max(interval.Low.Value, bounds.Min), min(interval.High.Value, bounds.Max)
	candidates := []float64{low, high, low/2 + high/2}
	if first := math.Floor(low / f.Step); math.Abs(first) < 1<<52 { // false without a step
		candidates = nil
		for i := range len(excluded) + 3 {
			candidates = append(candidates, ruleset.Round((first+float64(i))*f.Step, 12))
		}
	}
	missing := f.MissingCodes()
	return slices.ContainsFunc(candidates, func(x float64) bool {
		return low <= x && x <= high && interval.Passes(number(x)) && !slices.Contains(excluded, x) && !slices.Contains(missing, x)
	})
}

// FindRange returns the index of the range in which a value lies.
func (c *Column) FindRange(v ruleset.Value) int {
	return slices.IndexFunc(c.Ranges, func(r Range) bool { return r.Test.Passes(v) })
}

// listEqualityValues returns the numbers that have an `==` item of their own.
func listEqualityValues(items []ruleset.Item) (values []float64) {
	for _, item := range items {
		if t := item.When[0]; len(item.When) == 1 && t.Kind == ruleset.In && len(t.Numbers) == 1 {
			values = append(values, t.Numbers[0])
		}
	}
	return values
}

// listTestedFeatures returns each feature once, in the order of the tests.
func listTestedFeatures(tests []ruleset.Test) (features []int) {
	for _, t := range tests {
		if !slices.Contains(features, t.Feature) {
			features = append(features, t.Feature)
		}
	}
	return features
}

// joinLabels names the features that an item tests, but for one.
func joinLabels(rules *ruleset.RuleSet, item *ruleset.Item, excluded int, separator string) string {
	var labels []string
	for _, feature := range listTestedFeatures(item.When) {
		if feature != excluded {
			labels = append(labels, rules.Label(feature))
		}
	}
	return strings.Join(labels, separator)
}
