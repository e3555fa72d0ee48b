package scorecard_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
	"github.com/neurorule/nrhost/ruleset/table"
)

func parseCard(t *testing.T, items string) *ruleset.RuleSet {
	t.Helper()
	rules, err := ruleset.Parse([]byte(`{format: 2, target: {column: y, classes: [good, bad], positive: bad, score: risk},
features: [{name: x, type: number}, {name: job, type: category}, {name: risk, points: [` + items + `]}],
rules: [{when: risk >= 10, then: bad}], default: {then: good}}`))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestReviewGivesWeightsOfEvidenceAndInformationValue(t *testing.T) {
	review := scorecard.NewReview(parseCard(t, `{when: x >= 5, add: 10}`))
	values := slices.Concat(slices.Repeat([]float64{1}, 60), slices.Repeat([]float64{9}, 40))
	labels := make([]int32, 100)
	for _, row := range []int{0, 1, 2, 3, 4, 60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70, 71, 72, 73, 74} {
		labels[row] = 1
	}
	review.AddRows(&table.Table{Rows: 100, Columns: []table.Column{{Numbers: values}, {}, {}}}, labels, nil)
	group := review.ListGroups()[0]
	low, high := math.Log(5.0/20/(55.0/80)), math.Log(15.0/20/(25.0/80))
	expected := []float64{low, high, 15.0 / 40, (5.0/20-55.0/80)*low + (15.0/20-25.0/80)*high}
	actual := []float64{*group.Lines[0].WeightOfEvidence, *group.Lines[1].WeightOfEvidence, *group.Lines[1].PositiveRate, *group.InformationValue}
	if !floats.EqualApprox(actual, expected, 1e-12) || group.Lines[2].PositiveRate != nil {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

// The points of the lines on which rows are counted must add up to the rows' scores.
func TestReviewCountsEachRowOnTheLinesThatScoreIt(t *testing.T) {
	for seed := range uint64(60) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 3, Features: 6, Formulas: 2, Points: 14})
		for _, record := range rulesettest.Records(seed, rules, 40) {
			row := &table.Table{Rows: 1, Columns: make([]table.Column, len(rules.Features))}
			for i, f := range rules.Features {
				switch value := record[i]; {
				case f.Type != ruleset.Number && f.Type != ruleset.Date:
					row.Columns[i] = table.Column{Codes: []int32{map[bool]int32{false: table.Missing}[value.Present]}, Levels: []string{value.Text}}
				case value.Present:
					row.Columns[i].Numbers = []float64{value.Number}
				default:
					row.Columns[i].Numbers = []float64{math.NaN()}
				}
			}
			review, points := scorecard.NewReview(rules), 0
			review.AddRows(row, []int32{0}, nil)
			for _, group := range review.ListGroups() {
				for _, line := range group.Lines {
					points += int(line.Rows) * line.Points
				}
			}
			if score := rules.Derive(record)[rules.ScoreFeature()].Number; float64(points) != score {
				t.Fatalf("seed %d: the lines of %v add up to %d, and the score is %v", seed, record, points, score)
			}
		}
	}
}

func TestComparePointsCutsWhereEitherCardDoes(t *testing.T) {
	oldRules := parseCard(t, `{when: x >= 5, add: 10}, {when: x == -9, add: 3}, {when: 'job in ["a", "b"]', add: 4}, {when: 'x > 8 and job == "a"', add: 2}`)
	newRules := parseCard(t, `{when: x >= 3, add: 10}, {when: x >= 7, add: 5}, {when: x == -9, add: 3}`)
	expected := `[x, at least 3 and under 5: from 0 to +10 x, at least 7: from +10 to +15 job, one of "a", "b": from +4 to 0 In combination, x is over 8, and job is "a": from +2 to 0]`
	if actual := fmt.Sprint(scorecard.ComparePoints(oldRules, newRules)); actual != expected {
		t.Errorf("got %s", actual)
	}
	if changes := scorecard.ComparePoints(oldRules, oldRules); changes == nil || len(changes) > 0 {
		t.Errorf("a card differs from itself: %v", changes)
	}
}
