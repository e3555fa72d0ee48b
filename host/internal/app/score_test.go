package app_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/ruleset"
)

const scorecardFile = `format: 2
target: {column: class, classes: [good, bad], positive: bad, score: risk}
features:
  - {name: height, type: number}
  - {name: debt, type: number}
  - name: risk
    points: [{id: a, when: height < 170, add: 20}, {id: b, when: debt >= 1, add: 5}]
rules: [{id: high, when: risk >= 20, then: bad}]
default: {then: good}
`

// scoreBy scores 1,000 rows from stdin. Nine in ten women and one in ten men are
// short, and so flagged. The rows with a debt are the bad ones.
func scoreBy(t *testing.T, column string) *app.Scored {
	t.Helper()
	rules, err := ruleset.Parse([]byte(scorecardFile))
	if err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	table.WriteString("sex,height,debt,age,applied,class\n")
	for i := range 1000 {
		sex, height, debt := []string{"f", "m", "F", "m"}[i%4], 180, i/20%2
		if (i%2 == 0) != (i%20 < 2) {
			height = 160
		}
		fmt.Fprintf(&table, "%s,%d,%d,%d,%d/%d/2024,%s\n", sex, height, debt, 20+i%50, 1+i%28, 1+i/500, []string{"good", "bad"}[debt])
	}
	options := app.ScoreOptions{Data: input.Stdin, By: column}
	options.Table.Stdin = strings.NewReader(table.String())
	scored, err := app.Score(t.Context(), rules, options)
	if err != nil {
		t.Fatal(err)
	}
	return scored
}

func TestGroupsAreScoredApartAndAProxyIsNamed(t *testing.T) {
	s := scoreBy(t, "sex")
	women := s.Groups[0]
	got := fmt.Sprintf("%s %d %.2f %.2f %.2f %.3f", women.Group, women.Rows, women.Flagged, *women.FalsePositiveRate, *women.FalseNegativeRate, s.Ratio)
	if want := "f 500 0.90 0.90 0.10 0.111"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	// The score ranks within a band too: a bad row loses only if tall, to a short good one.
	if math.Abs(s.AUC-0.75) > 1e-9 || math.Abs(*women.AUC-0.91) > 1e-9 {
		t.Errorf("AUC %v, and %v for women", s.AUC, *women.AUC)
	}
	if notices := strings.Join(s.Notices, "\n"); !strings.Contains(notices, `"height", which nearly reveals "sex"`) || strings.Contains(notices, "debt") {
		t.Error(notices)
	}
}

func TestNumbersAndDatesAreGroupedByRangeAndMonth(t *testing.T) {
	for column, want := range map[string]string{
		"age":     "under 30: 200; 30 to under 40: 200; 40 to under 50: 200; 50 to under 60: 200; 60 or more: 200; ",
		"applied": "2024-01: 500; 2024-02: 500; ",
		"debt":    "0: 500; 1: 500; ",
	} {
		got := ""
		for _, g := range scoreBy(t, column).Groups {
			got += fmt.Sprintf("%s: %d; ", g.Group, g.Rows)
		}
		if got != want {
			t.Errorf("%s: got %s", column, got)
		}
	}
}
