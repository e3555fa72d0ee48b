package learn_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

// visits has rows of 60 people in turn. A person's height tells who it is, and
// the class is the person's own, at random.
func visits(dated bool) string {
	classes := rand.New(rand.NewPCG(3, 3)).Perm(60)
	return table("person,day,height,pulse,class", 600, func(i int, r *rand.Rand) string {
		day := "2024-01-01"
		if dated {
			day = fmt.Sprintf("%d-%02d-%02d", 2020+i/300, 1+i%300/25, 1+i%25)
		}
		return fmt.Sprint("p", i%60, ",", day, ",", 150.5+float64(i%60), ",", 50+r.Float64(), ",", classes[i%60]%2 == 0)
	})
}

func column(task *plugins.Task, name string) int {
	return slices.IndexFunc(task.Features, func(f ruleset.Feature) bool { return f.Column == name })
}

func evidence(task *plugins.Task) (sum float64) {
	for _, weight := range task.Weights {
		sum += weight
	}
	return sum
}

func TestAGroupStaysOnOneSideAndCountsOnce(t *testing.T) {
	for _, method := range []string{"auto", "holdout:0.2", "last:0.2", "dated"} {
		scheme, _ := validation.ParseScheme(method)
		outcome, tasks := run(t, read(t, visits(method == "dated"), input.LearnOptions{Group: "person"}), learn.Settings{Scheme: scheme})
		for i, task := range tasks {
			heights := task.Train.Columns[column(task, "height")].Numbers
			people := len(slices.Compact(slices.Sorted(slices.Values(heights))))
			if i == 0 && math.Abs(evidence(task)-float64(people)) > 1e-6 { // a later round relaxes the discount
				t.Errorf("%s: %d people count as %v", method, people, evidence(task))
			}
			if task.Holdout != nil && slices.ContainsFunc(task.Holdout.Columns[column(task, "height")].Numbers, func(h float64) bool { return slices.Contains(heights, h) }) {
				t.Errorf("%s: a person is on both sides", method)
			}
		}
		v := outcome.Validation
		if width := v.AccuracyInterval[1] - v.AccuracyInterval[0]; width < 0.22 || v.GroupedBy != "person" || (v.OrderedBy == "day") != (method == "dated") {
			t.Errorf("%s: %s, with the interval %v", method, v.Title(), v.AccuracyInterval)
		}
	}
}

func TestVariedRowsOfAFewGroupsCountAsMany(t *testing.T) {
	_, tasks := run(t, read(t, table("shop,price,class", 2000, func(i int, r *rand.Rand) string {
		price := r.Float64()
		return fmt.Sprint("s", i%20, ",", price, ",", price > 0.5)
	}), input.LearnOptions{Group: "shop"}), learn.Settings{Scheme: unvalidated})
	if got := evidence(tasks[0]); got < 1000 || got > 2000 {
		t.Errorf("2,000 independent sales count as %v", got)
	}
}

func TestOrderedRowsAreValidatedOnTheLatestAndAllLearnedFrom(t *testing.T) {
	for _, newestFirst := range []bool{false, true} {
		// The pattern turns round in the last fifth of the time.
		outcome, tasks := run(t, read(t, table("day,x,class", 500, func(i int, r *rand.Rand) string {
			if newestFirst {
				i = 499 - i
			}
			x := r.Float64()
			return fmt.Sprintf("%d-%02d-%02d,%v,%v", 2020+i/300, 1+i%300/25, 1+i%25, x, (x > 0.5) != (i >= 400))
		}), input.LearnOptions{}), learn.Settings{FormulasOff: true})
		v := outcome.Validation
		all := slices.ContainsFunc(tasks, func(task *plugins.Task) bool { return task.Train.Rows == 500 })
		if v.Rows != 100 || v.Accuracy > 0.1 || v.OrderedBy != "day" || !all || !strings.Contains(outcome.Verdicts()[0], "no better") {
			t.Errorf("%s: accuracy %v, %q", v.Title(), v.Accuracy, outcome.Verdicts())
		}
	}
}

func TestVerdictsGoByTheAim(t *testing.T) {
	rules := &ruleset.RuleSet{
		Target: ruleset.Target{Classes: []string{"good", "bad"}, Positive: "bad"},
		Rules:  []ruleset.Rule{{Then: "bad"}}, Default: ruleset.Rule{Then: "good"},
	}
	f1, costs := plugins.Goal{MaximizeF1: true}, plugins.Goal{ClassWeights: []float64{1, 9}}
	for _, test := range []struct {
		goal   plugins.Goal
		caught int // by 200 flags, of 100 bad rows in 1,000
		want   string
	}{
		{plugins.Goal{}, 60, "Nothing beats the commonest class"},
		{f1, 60, ""},
		{f1, 23, "could be chance"},
		{f1, 15, "did no better"},
		{costs, 60, ""},
		{costs, 23, "could be chance"},
		{plugins.Goal{MaxRate: 0.25}, 60, ""},
		{plugins.Goal{MaxRate: 0.15}, 60, "was exceeded: the rules flagged 20.0%"},
	} {
		tally := scoring.NewTally(rules)
		for cell, rows := range []int{200 - test.caught, test.caught, 700 + test.caught, 100 - test.caught} {
			tally.AddRows(scoring.Rows{Positions: slices.Repeat([]int32{int32(cell / 2)}, rows), Labels: slices.Repeat([]int32{int32(cell % 2)}, rows)})
		}
		outcome := learn.Outcome{Rules: rules, Goal: test.goal, Validation: &learn.Validated{Score: tally.Score()}}
		if got := strings.Join(outcome.Verdicts(), " "); !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestLeakageIsSeenThroughAFewErrorsAndInGaps(t *testing.T) {
	outcome, _ := run(t, read(t, table("fee,status,closed_by,strong,class", 4000, func(i int, r *rand.Rand) string {
		lost := r.IntN(10) == 0
		fee, status, closedBy, strong := r.Float64(), "open", "", r.NormFloat64()
		if lost != (i%200 == 0) {
			fee, status = fee+1, "closed"
		}
		if lost {
			strong += 3
		}
		if lost && r.IntN(10) < 7 {
			closedBy = fmt.Sprint(r.Float64())
		}
		return fmt.Sprint(fee, ",", status, ",", closedBy, ",", strong, ",", lost)
	}), input.LearnOptions{}), learn.Settings{Scheme: unvalidated})
	got := strings.Join(outcome.Warnings, "\n")
	for text, want := range map[string]bool{`"fee" alone`: true, `"status" alone`: true, `"closed_by" alone gives the answer away, by being missing`: true, `"strong"`: false} {
		if strings.Contains(got, text) != want {
			t.Errorf("%s should be %v in:\n%s", text, want, got)
		}
	}
}

func TestTheLatestRowsHoldMoreThanOneClass(t *testing.T) {
	data := read(t, table("day,x,class", 1000, func(i int, r *rand.Rand) string {
		x := r.IntN(100)
		return fmt.Sprint(time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), ",", x, ",", x < 50 && i < 750)
	}), input.LearnOptions{})
	outcome, _ := run(t, data, learn.Settings{})
	if v := outcome.Validation; v.Method != "last:0.3" || v.Rows != 300 {
		t.Errorf("validated by %s on %v rows", v.Method, v.Rows)
	}
}
