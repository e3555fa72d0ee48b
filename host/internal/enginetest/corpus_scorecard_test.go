package enginetest

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

const reasonCodes = "reason_codes"

var reasonCodeFormats = []string{"sql", "pmml", "python", "javascript", "java"}

// restrictTo returns the suite without the outputs that a format lacks, or nil if none remains.
func (s *suite) restrictTo(format string) *suite {
	index := slices.Index(s.outputs, reasonCodes)
	if index < 0 || slices.Contains(reasonCodeFormats, format) {
		return s
	}
	if len(s.outputs) == 1 {
		return nil
	}
	restricted := *s
	restricted.setOutputs(slices.Delete(slices.Clone(s.outputs), index, index+1))
	restricted.batches = slices.Clone(s.batches)
	for i := range restricted.batches {
		b := &restricted.batches[i]
		b.want = slices.Clone(b.want)
		for row, expected := range b.want {
			b.want[row] = slices.Delete(slices.Clone(expected), index, index+1)
		}
	}
	return &restricted
}

func (s *suite) setOutputs(outputs []string) {
	s.outputs, s.options = outputs, []string{"outputs=" + strings.Join(outputs, ",")}
}

// sampleRanges returns records that vary all columns at once across their thresholds, so that reasons compete.
func sampleRanges(s *suite, recordCount int) batch {
	b := batch{name: "ranges"}
	for _, record := range rulesettest.Records(1, s.rules, recordCount) {
		var values []any
		for _, feature := range s.rules.Used() {
			var value any
			if v := record[feature]; v.Present {
				value = map[ruleset.Type]any{ruleset.Number: v.Number, ruleset.Category: v.Text, ruleset.Boolean: v.Text == ruleset.True}[s.rules.Features[feature].Type]
			}
			values = append(values, value)
		}
		b.records, b.want = append(b.records, values), append(b.want, s.answer(values))
	}
	return b
}

// newWideCard has two items for each column, and a combination that takes a distance close to the limit on points.
func newWideCard(columnCount int) *ruleset.RuleSet {
	rules := &ruleset.RuleSet{
		Target:  ruleset.Target{Column: "outcome", Classes: []string{"yes", "no"}, Positive: "yes", Score: "points"},
		Default: ruleset.Rule{ID: ruleset.DefaultID, Then: "no"},
	}
	isBelow := func(feature int, x float64) ruleset.Test { return ruleset.Interval(feature, math.Inf(-1), x) }
	items := []ruleset.Item{{When: []ruleset.Test{isBelow(0, 1), isBelow(1, 1)}, Add: ruleset.MaxPoints - 100_000}}
	for i := range columnCount {
		rules.Features = append(rules.Features, ruleset.Feature{Name: fmt.Sprint("x", i), Type: ruleset.Number, ReasonCode: fmt.Sprint("R", i/2)})
		items = append(items,
			ruleset.Item{When: []ruleset.Test{isBelow(i, 1)}, Add: 10 + i%12},
			ruleset.Item{When: []ruleset.Test{ruleset.Interval(i, 2, math.Inf(1))}, Add: -(i % 3)})
	}
	rules.Features = append(rules.Features, ruleset.PointsFeature("points", items))
	rules.Rules = []ruleset.Rule{{ID: "high", When: []ruleset.Test{ruleset.Interval(columnCount, 0, math.Inf(1))}, Then: "yes"}}
	return rules.Clone()
}
