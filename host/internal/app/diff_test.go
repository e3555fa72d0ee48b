package app_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

func TestDiffCountsALongTableFromStdin(t *testing.T) {
	rules := func(column string) *ruleset.RuleSet {
		parsed, err := ruleset.Parse(fmt.Appendf(nil, `{format: 1, target: {column: class, classes: [low, high]},
features: [{name: x, column: %s, type: number}], rules: [{when: x < 5, then: low}], default: {then: high}}`, column))
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	const rows = 350_000
	var table strings.Builder
	var want app.Moved
	table.WriteString("a,b,class\n")
	for row := range rows {
		a, b, class := row%10, row%7, row%3 == 0
		fmt.Fprintf(&table, "%d,%d,%s\n", a, b, map[bool]string{true: "low", false: "high"}[class])
		switch {
		case a < 5 == (b < 5):
		case b < 5 == class:
			want.Changed, want.Gained = want.Changed+1, want.Gained+1
		default:
			want.Changed, want.Lost = want.Changed+1, want.Lost+1
		}
	}
	diff := func(text string) (*app.Difference, error) {
		options := app.DiffOptions{Data: "-", WorkLimit: analysis.DefaultLimit}
		options.Table.Stdin = strings.NewReader(text)
		return app.Diff(t.Context(), rules("a"), rules("b"), options)
	}
	if d, err := diff(table.String()); err != nil || d.Data.Rows != rows || d.Data.Moved != want {
		t.Fatalf("got %+v, %v; want %+v", d, err, want)
	}
	for _, bad := range []string{"oops,1,low\n", "1,oops,low\n"} {
		if _, err := diff(table.String() + bad + table.String()[len("a,b,class\n"):]); err == nil || !strings.Contains(err.Error(), "oops") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

// loans has bad rows mostly where x is high, and a weight that is 3 on them.
func loans(seed uint64, rows int) string {
	random := rand.New(rand.NewPCG(seed, 1))
	var table strings.Builder
	table.WriteString("x,w,class\n")
	for range rows {
		x, rest := random.Float64(), "1,good"
		if random.Float64() < 0.5*x*x {
			rest = "3,bad"
		}
		fmt.Fprintf(&table, "%.4f,%s\n", x, rest)
	}
	return table.String()
}

func gate(t *testing.T, options string, oldCut, newCut float64, weight, table string) *app.Gate {
	t.Helper()
	rules := func(cut float64) *ruleset.RuleSet {
		parsed, err := ruleset.Parse(fmt.Appendf(nil, `{format: 1, source: {options: [%s]}, target: {column: class, classes: [good, bad], positive: bad},
features: [{name: x, type: number}], rules: [{when: x >= %v, then: bad}], default: {then: good}}`, options, cut))
		if err != nil {
			t.Fatal(err)
		}
		return parsed
	}
	o := app.DiffOptions{Data: "-", Weight: weight, NoWorse: true, WorkLimit: analysis.DefaultLimit}
	o.Table.Stdin = strings.NewReader(table)
	d, err := app.Diff(t.Context(), rules(oldCut), rules(newCut), o)
	if err != nil {
		t.Fatal(err)
	}
	return d.Data.Gate
}

func TestTheGateGoesByTheOldAim(t *testing.T) {
	table := loans(1, 3000)
	for _, c := range []struct {
		options        string
		oldCut, newCut float64
		aim            scoring.Metric
		worse          bool
	}{
		{`"class-weight=bad=5"`, 0.55, 2, scoring.WeightedAccuracy, true}, // approving everyone is more accurate
		{`"class-weight=bad=5"`, 0.55, 0.58, scoring.WeightedAccuracy, false},
		{`"aim=accuracy"`, 0.55, 2, scoring.Accuracy, false},
		{`"aim=f1"`, 0.6, 0.95, scoring.F1, true},
		{`"max-rate=0.2"`, 0.8, 0.85, scoring.Recall, true},
		{`"max-rate=0.2"`, 0.8, 0.79, scoring.Recall, false},
		{`"max-rate=0.2"`, 0.8, 0.5, scoring.Recall, true}, // it catches more, by flagging too many
	} {
		if g := gate(t, c.options, c.oldCut, c.newCut, "", table); g.Metric != c.aim || g.Worse != c.worse {
			t.Errorf("%+v: %+v, %+v", c, g, g.OnAim)
		}
	}
	costs, weights := gate(t, `"class-weight=bad=3"`, 0.55, 2, "", table), gate(t, `"aim=accuracy"`, 0.55, 2, "w", table)
	if *costs.OnAim != *weights.Accuracy || costs.Recall.New != 0 || costs.AUC.New != 0.5 || costs.AUC.Old < 0.65 {
		t.Errorf("by costs %+v, by weights %+v; %+v, %+v", costs.OnAim, weights.Accuracy, costs.Recall, costs.AUC)
	}
}

func TestThePairedIntervalHoldsTheTrueDifference(t *testing.T) {
	truth, held := gate(t, `"aim=f1"`, 0.6, 0.75, "", loans(0, 200_000)).OnAim.Difference, 0
	const trials = 200
	for seed := range uint64(trials) {
		if v := gate(t, `"aim=f1"`, 0.6, 0.75, "", loans(seed+1, 500)).OnAim.Interval; v[0] <= truth && truth <= v[1] {
			held++
		}
	}
	if held < trials*90/100 || held == trials {
		t.Errorf("%d of %d intervals held it", held, trials)
	}
}
