package rpc_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// fullTask sets every field.
func fullTask(rows int) *plugins.Task {
	jobs := []string{"clerk", "two\nlines", "007"}
	task := &plugins.Task{
		Target: ruleset.Target{Column: "Status", Classes: []string{"no", "yes"}, Positive: "yes"},
		Features: []ruleset.Feature{
			{Name: "income", Column: "Yearly income", Type: ruleset.Number, Range: &ruleset.Range{Max: 9}, Step: 0.1, Missing: []string{"-1"}},
			{Name: "unread", Column: "unread", Type: ruleset.Boolean},
			{Name: "job", Column: "job", Type: ruleset.Category, Values: jobs, Aliases: []ruleset.Alias{{Spelling: "Clerk", Value: "clerk"}}},
		},
		Train:   &table.Table{Rows: rows, Columns: []table.Column{{}, {}, {Levels: jobs}}},
		Options: plugins.Values{"act": "echo", "size": "1"},
	}
	income, job := &task.Train.Columns[0], &task.Train.Columns[2]
	for row := range rows {
		income.Numbers, job.Codes = append(income.Numbers, float64(row)/3), append(job.Codes, int32(row%4-1))
		task.Labels, task.Weights = append(task.Labels, int32(row%2)), append(task.Weights, float64(row%7))
		task.Groups = append(task.Groups, int32(row/2))
	}
	copy(income.Numbers, []float64{math.NaN(), math.Inf(-1)})
	task.Holdout = task.Train.Select([]int{2, 0})
	prior := fullResult(task).Rules
	prior.Rules[1].ID = "last"
	task.Goal = plugins.Goal{
		Seed: -5, Detail: 2, MaxRules: 3, MaxConditions: 4, TimeLimit: time.Minute, ClassWeights: []float64{1, 9},
		MaximizeF1: true, MaxRate: 0.1, Prior: prior, Exact: true, Cuts: [][]float64{{1, 2}, nil, nil},
		Formulas: true, Points: true, PointsToDoubleOdds: 40, Monotone: []string{"yes", "", ""},
	}
	return task
}

func acting(act string) *plugins.Task {
	task := fullTask(5)
	task.Options["act"] = act
	return task
}

// fullResult sets every field.
func fullResult(task *plugins.Task) *plugins.Result {
	return &plugins.Result{
		Rules: &ruleset.RuleSet{
			Target: task.Target, Features: task.Features, Default: ruleset.Rule{ID: ruleset.DefaultID, Then: "no"},
			Rules: []ruleset.Rule{
				{ID: "r2", When: []ruleset.Test{ruleset.Interval(0, 0.1, 0.30000000000000004)}, Then: "yes", Reason: "why"},
				{When: []ruleset.Test{{Feature: 2, Kind: ruleset.In, Texts: []string{"007"}}}, Then: "yes"},
			},
		},
		Network: &plugins.Network{
			LinksBefore: 30, HiddenBefore: 4, InputsBefore: 5, Inputs: []string{"income < 3"}, InputFeatures: [][]int{{0}}, Hidden: 2,
			Links:        []plugins.Link{{To: 1, Weight: -2}, {Output: true, From: 1, To: 1, Weight: 3}},
			Pruning:      []plugins.PruningStep{{Links: 30, Accuracy: 0.9}},
			TrainClasses: task.Labels, HoldoutClasses: []int32{1, 0},
		},
		Notices: []string{"a notice"},
		Stages:  []plugins.Stage{{Name: "train", Seconds: 1.5}},
	}
}

// A field added to the interfaces must join the samples, and so the protocol.
func TestSamplesSetEveryField(t *testing.T) {
	task := fullTask(5)
	result := fullResult(task)
	for _, sample := range []any{*task, task.Goal, *result, *result.Network, result.Network.Links[1], result.Network.Pruning[0], result.Stages[0], fakeInfo, fakeInfo.Info} {
		for field, value := range reflect.ValueOf(sample).Fields() {
			if value.IsZero() {
				t.Errorf("%T.%s is not set", sample, field.Name)
			}
		}
	}
}

func TestTasksAndResultsArriveWhole(t *testing.T) {
	extractor := launch(t).Extractors[0]
	var calls sync.WaitGroup
	for _, rows := range []int{3, 1000, 1 << 17, 300_001} {
		calls.Go(func() {
			task := fullTask(rows)
			if rows == 1000 {
				task.Weights, task.Goal = nil, plugins.Goal{}
			}
			got, err := extractor.Extract(t.Context(), task, nil)
			want := fullResult(task)
			want.Notices = []string{fingerprint(task)}
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%d rows: the task or its result changed on the way (error: %v)", rows, err)
			}
		})
	}
	calls.Wait()
}

func TestProgress(t *testing.T) {
	var got []plugins.Progress
	_, err := launch(t).Extractors[0].Extract(t.Context(), acting("progress"), func(p plugins.Progress) { got = append(got, p) })
	if want := []plugins.Progress{{Stage: "train", Done: 0.5}, {Stage: "train", Done: 1}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

// faults spoil a result, each with the error that the host must give.
var faults = map[string]struct {
	commit func(*plugins.Result)
	want   string
}{
	"no rules":      {func(r *plugins.Result) { r.Rules = nil }, "returned no rules"},
	"unknown class": {func(r *plugins.Result) { r.Rules.Rules[0].Then = "maybe" }, "returned invalid rules:\nline"},
	"wild feature":  {func(r *plugins.Result) { r.Rules.Rules[0].When[0].Feature = 9 }, "tests feature 9 of 3"},
	"other target":  {func(r *plugins.Result) { r.Rules.Target.Column = "y" }, `for the target "y"`},
	"other classes": {func(r *plugins.Result) { r.Rules.Target.Classes = []string{"yes", "no"} }, `classes ["yes" "no"]`},
	"other column":  {func(r *plugins.Result) { r.Rules.Features[0].Column = "age" }, `"age", which it was not given`},
	"other type": {func(r *plugins.Result) {
		r.Rules.Features[1].Type, r.Rules.Rules[0].When[0].Feature = ruleset.Number, 1
	}, `boolean column "unread" for a number`},
	"few answers":                {func(r *plugins.Result) { r.Network.TrainClasses = nil }, "0 answers for 5 training rows"},
	"wild answer":                {func(r *plugins.Result) { r.Network.HoldoutClasses[0] = 2 }, "class 2 of 2 for a held-out row"},
	"wild input":                 {func(r *plugins.Result) { r.Network.Links[0].From = 1 }, "a link from unit 1 of 1"},
	"feature index out of range": {func(r *plugins.Result) { r.Network.InputFeatures[0][0] = -1 }, "an input from feature -1"},
	"extra feature list":         {func(r *plugins.Result) { r.Network.InputFeatures = [][]int{{0}, {0}} }, "2 feature lists for 1 inputs"},
	"wild output":                {func(r *plugins.Result) { r.Network.Links[1].To = -1 }, "to unit -1 of 2"},
	"wild size":                  {func(r *plugins.Result) { r.Network.Hidden = math.MaxInt }, "hidden units"},
	"wild weight":                {func(r *plugins.Result) { r.Network.Links[0].Weight = math.NaN() }, "a weight of NaN"},
	"wild step":                  {func(r *plugins.Result) { r.Network.Pruning[0].Accuracy = 90 }, "an accuracy of 90"},
	"wild time":                  {func(r *plugins.Result) { r.Stages[0].Seconds = math.Inf(1) }, "+Inf seconds"},
	"fewer features": {func(r *plugins.Result) {
		r.Rules.Features, r.Rules.Rules = r.Rules.Features[2:], r.Rules.Rules[1:]
		r.Rules.Rules[0].When[0].Feature = 0
	}, ""},
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %.2000v\nwant one with %q", err, part)
		}
	}
}

func TestBadResultsAreErrors(t *testing.T) {
	extractor := launch(t).Extractors[0]
	for act, fault := range faults {
		if fault.want != "" {
			_, err := extractor.Extract(t.Context(), acting(act), nil)
			wantError(t, err, "plugin fake ", fault.want)
		}
	}
}

func TestRulesComeBackOverTheTasksFeatures(t *testing.T) {
	task := acting("fewer features")
	result, err := launch(t).Extractors[0].Extract(t.Context(), task, nil)
	if err != nil || !reflect.DeepEqual(result.Rules.Features, task.Features) || result.Rules.Rules[0].When[0].Feature != 2 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestFailedCalls(t *testing.T) {
	for act, want := range map[string][]string{
		"panic": {"plugin fake crashed (exit status 2)", "panic: out of ideas", "fake_test.go"},
		"exit":  {"plugin fake crashed (exit status 4)", "last words"},
		"fail":  {"plugin fake failed: no luck"},
	} {
		_, err := launch(t).Extractors[0].Extract(t.Context(), acting(act), nil)
		wantError(t, err, want...)
	}
}

func TestRefusalsArriveAsTheyAre(t *testing.T) {
	plugin := launch(t)
	_, extracting := plugin.Extractors[0].Extract(t.Context(), acting("refuse"), nil)
	_, exporting := plugin.Exporters[0].Export(t.Context(), fullTask(3).Goal.Prior, plugins.Values{"act": "refuse"})
	_, resolving := plugin.Exporters[0].Export(t.Context(), nil, plugins.Values{"size": "2"})
	for want, err := range map[string]error{
		"too few rows": extracting, "cannot say größe in 100%": exporting, `option size of fake must be one of 1, 6000000, not "2"`: resolving,
	} {
		if !reflect.DeepEqual(err, plugins.Refuse("%s", want)) {
			t.Errorf("got %#v, want the refusal %q", err, want)
		}
	}
}

func TestRaggedTaskIsNotSent(t *testing.T) {
	task := fullTask(5)
	task.Train.Columns[2].Codes = []int32{0}
	_, err := launch(t).Extractors[0].Extract(t.Context(), task, nil)
	wantError(t, err, `column "job" does not have one cell for each row`)
}

func TestCancellingLeavesThePluginUsable(t *testing.T) {
	extractor := launch(t).Extractors[0]
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := extractor.Extract(ctx, acting("spin"), func(plugins.Progress) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := extractor.Extract(t.Context(), acting("echo"), nil); err != nil {
		t.Error(err)
	}
}

func TestExport(t *testing.T) {
	exporter := launch(t).Exporters[0]
	if got := exporter.Describe(); !reflect.DeepEqual(got, fakeInfo) {
		t.Errorf("described as %+v", got)
	}
	rules := fullTask(3).Goal.Prior
	rules.Name = strings.Repeat("n", 5<<20)
	export, err := exporter.Export(t.Context(), rules, plugins.Values{"size": "6000000"})
	if err != nil || len(export.Text) != 6000000 || export.Warnings[0] != rules.Name {
		t.Errorf("a large export changed on the way (error: %v)", err)
	}
	rules.Name = ""
	_, err = exporter.Export(t.Context(), rules, plugins.Values{"act": "nothing"})
	wantError(t, err, "returned no text")
}

func BenchmarkSendTask(b *testing.B) {
	const rows = 1_000_000
	task, extractor := fullTask(rows), launch(b).Extractors[0]
	task.Options["act"] = "refuse"
	b.SetBytes(rows * (8 + 4 + 4 + 8))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := extractor.Extract(b.Context(), task, nil); fmt.Sprint(err) != "too few rows" {
			b.Fatal(err)
		}
	}
}
