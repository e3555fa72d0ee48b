package learn_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/neurorule/nrhost/bench/synth"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule"
	"github.com/neurorule/nrhost/ruleset"
)

// spy is the real extractor, and keeps the tasks that it was given.
type spy struct {
	neurorule.Extractor
	mu    sync.Mutex
	tasks []*plugins.Task
}

func (s *spy) Extract(ctx context.Context, task *plugins.Task, progress func(plugins.Progress)) (*plugins.Result, error) {
	s.mu.Lock()
	s.tasks = append(s.tasks, task)
	s.mu.Unlock()
	return s.Extractor.Extract(ctx, task, progress)
}

func read(t *testing.T, text string, o input.LearnOptions) *input.Dataset {
	t.Helper()
	o.Stdin = strings.NewReader(text)
	data, err := input.Learn(t.Context(), input.Stdin, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { data.Close() })
	return data
}

func run(t *testing.T, data *input.Dataset, settings learn.Settings) (*learn.Outcome, []*plugins.Task) {
	t.Helper()
	extractor := &spy{}
	job := learn.Job{Settings: settings, Data: data, Extractor: extractor, Progress: func(plugins.Progress) {}}
	outcome, err := job.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return outcome, extractor.tasks
}

func generated(t *testing.T, source synth.Source, rows int) string {
	t.Helper()
	var text bytes.Buffer
	if err := source.WriteCSV(&text, rows, 5); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func table(header string, rows int, row func(i int, r *rand.Rand) string) string {
	random, lines := rand.New(rand.NewPCG(1, 1)), []string{header}
	for i := range rows {
		lines = append(lines, row(i, random))
	}
	return strings.Join(lines, "\n") + "\n"
}

func whens(rules *ruleset.RuleSet) (texts []string) {
	for _, r := range rules.Rules {
		texts = append(texts, rules.FormatWhen(r.When))
	}
	return texts
}

func notices(o *learn.Outcome) string { return strings.Join(o.Notices, "\n") }

var unvalidated = validation.Scheme{Method: validation.None}

func TestHeldOutRowsChangeNoRule(t *testing.T) {
	head := generated(t, synth.Agrawal(7, true), 1500)
	var outcomes []*learn.Outcome
	for _, row := range []string{"1.5,2,3,4,make1,zip1,5,6,7,A\n", "9e9,0,999,0,other,zip2,1,1,-1,B\n"} {
		outcome, _ := run(t, read(t, head+strings.Repeat(row, 500), input.LearnOptions{}), learn.Settings{Scheme: validation.Scheme{Method: validation.Last, Size: 0.25}})
		outcomes = append(outcomes, outcome)
	}
	a, b := outcomes[0], outcomes[1]
	if !slices.Equal(whens(a.Rules), whens(b.Rules)) || a.Validation.Rows != 500 || a.Counted.Rows != 2000 {
		t.Errorf("%q\n%q\nvalidated on %d of %d", whens(a.Rules), whens(b.Rules), a.Validation.Rows, a.Counted.Rows)
	}
}

func TestFoldsTestEachRowOnceAndNeverTrainOnIt(t *testing.T) {
	outcome, tasks := run(t, read(t, generated(t, synth.Agrawal(1, true), 203), input.LearnOptions{}), learn.Settings{})
	tested := map[float64]int{}
	for _, task := range tasks {
		if task.Holdout == nil {
			continue
		}
		for _, salary := range task.Holdout.Columns[0].Numbers {
			tested[salary]++
			if slices.Contains(task.Train.Columns[0].Numbers, salary) {
				t.Fatalf("the row with salary %v was trained on", salary)
			}
		}
	}
	if len(tasks) != 6 || len(tested) != 203 || outcome.Validation.Rows != 203 || outcome.Validation.Method != "folds:5" {
		t.Errorf("%d tasks tested %d rows: %+v", len(tasks), len(tested), outcome.Validation)
	}
}

func TestRareClassInASampleIsCountedAtItsTrueRate(t *testing.T) {
	data := read(t, generated(t, synth.Payments(), 120_000), input.LearnOptions{MaxRows: 30_000})
	outcome, tasks := run(t, data, learn.Settings{})
	if tasks[0].Train.Rows > 30_000 || !tasks[0].Goal.MaximizeF1 || !strings.Contains(notices(outcome), `"fraud" is rare`) {
		t.Fatalf("%d rows, goal %+v, notices %s", tasks[0].Train.Rows, tasks[0].Goal, notices(outcome))
	}
	fraud := outcome.Counted.Classes[slices.Index(data.Target.Classes, "fraud")]
	if outcome.Counted.Rows != 120_000 || fraud.F1 < 0.8 || len(outcome.Rules.Rules) != 3 || outcome.Validation.Rows < 11_000 {
		t.Errorf("%q: %+v", whens(outcome.Rules), fraud)
	}
	for _, r := range outcome.Rules.Rules {
		if confidence, _ := outcome.Rules.Confidence(&r); confidence < 0.7 || confidence > 0.97 {
			t.Errorf("%s has confidence %v, and nine in ten are fraud", r.ID, confidence)
		}
	}
}

func TestThreePositivesGiveFiniteFigures(t *testing.T) {
	outcome, _ := run(t, read(t, table("x,class", 1000, func(i int, r *rand.Rand) string {
		return fmt.Sprint(r.IntN(100), ",", i%400 == 7)
	}), input.LearnOptions{}), learn.Settings{})
	if text := fmt.Sprint(*outcome.Validation.Score); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") || outcome.Validation.Rows != 1000 {
		t.Error(text)
	}
}

func TestNoticesNameLeakageAndUndecidedClasses(t *testing.T) {
	outcome, _ := run(t, read(t, table("x,refund,class", 600, func(i int, r *rand.Rand) string {
		class := []string{"kept", "lost"}[r.IntN(2)]
		refund := map[string]int{"lost": 1 + r.IntN(90)}[class]
		if i == 5 {
			class = "odd"
		}
		return fmt.Sprint(r.IntN(100), ",", refund, ",", class)
	}), input.LearnOptions{}), learn.Settings{Scheme: unvalidated})
	if text := notices(outcome); !strings.Contains(text, `"refund" alone`) || strings.Contains(text, `"x" alone`) || !strings.Contains(text, `no rule predicts "odd"`) {
		t.Error(text)
	}
}

func TestColumnsThatTellARareClassOnlyTogetherAreNoLeakage(t *testing.T) {
	outcome, _ := run(t, read(t, table("amount,device,class", 20_000, func(_ int, r *rand.Rand) string {
		amount, device := r.IntN(910), []string{"new", "old", "old", "old"}[r.IntN(4)]
		return fmt.Sprint(amount, ",", device, ",", amount >= 900 && device == "new")
	}), input.LearnOptions{}), learn.Settings{Scheme: unvalidated, MaxRate: 0.02})
	if text := notices(outcome); strings.Contains(text, "alone") {
		t.Error(text)
	}
	// Room in the rate is no reason to flag rows that catch nothing.
	if got := whens(outcome.Rules); !slices.Equal(got, []string{`amount >= 900 and device == "new"`}) {
		t.Errorf("got %q", got)
	}
}

func TestScaleOfWeightsChangesNoRule(t *testing.T) {
	var found [][]string
	for _, scale := range []float64{1.0 / 1024, 1024} {
		outcome, _ := run(t, read(t, table("x,y,w,class", 800, func(_ int, r *rand.Rand) string {
			x, y := r.IntN(100), r.IntN(100)
			return fmt.Sprint(x, ",", y, ",", scale*float64(1+r.IntN(50)), ",", x+y+r.IntN(40) > 120)
		}), input.LearnOptions{Weight: "w"}), learn.Settings{Scheme: unvalidated})
		found = append(found, whens(outcome.Rules))
	}
	if len(found[0]) == 0 || !slices.Equal(found[0], found[1]) {
		t.Errorf("%q", found)
	}
}

func TestLockedRulesDecideAsTheyDoAlone(t *testing.T) {
	data := read(t, generated(t, synth.Agrawal(3, true), 200), input.LearnOptions{})
	rapid.Check(t, func(rt *rapid.T) {
		prior := &ruleset.RuleSet{Target: data.Target, Features: data.Features}
		alone := *prior
		for i := range rapid.IntRange(1, 4).Draw(rt, "rules") {
			when := fmt.Sprintf(rapid.SampledFrom([]string{
				"age > %v", "age <= %v and elevel != 2", `(age == nil or age < %v) and car not in ["make1", "none"]`, "hyears >= %v",
			}).Draw(rt, "form"), rapid.Float64Range(0, 90).Draw(rt, "threshold"))
			tests, err := prior.ParseWhen(when)
			if err != nil {
				rt.Fatal(err)
			}
			rule := ruleset.Rule{
				ID: fmt.Sprint("r", i+2), When: tests, Reason: when,
				Then: rapid.SampledFrom(data.Target.Classes).Draw(rt, "class"), Locked: rapid.Bool().Draw(rt, "locked"),
			}
			prior.Rules = append(prior.Rules, rule)
			if rule.Locked {
				alone.Rules = append(alone.Rules, rule)
			}
		}
		outcome, _ := run(t, data, learn.Settings{Prior: prior, Scheme: unvalidated})
		if err := outcome.Rules.Validate(); err != nil {
			rt.Fatal(err)
		}
		for row := range data.Table.Rows {
			record := data.Table.Record(row)
			want, got := alone.Match(record), *outcome.Rules.Rule(outcome.Rules.Match(record))
			got.Counts = nil
			if got.Locked != (want < len(alone.Rules)) || got.Locked && !reflect.DeepEqual(got, alone.Rules[want]) {
				rt.Fatalf("row %d is decided by %+v", row, got)
			}
		}
	})
}
