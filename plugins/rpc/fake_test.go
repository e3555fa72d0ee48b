package rpc_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc"
	"github.com/neurorule/nrhost/ruleset"
)

// The test binary is also the plugin, and the host that tests kill.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "plugin" {
		runPlugin(os.Args[2])
	}
	if len(os.Args) == 3 && os.Args[1] == "host" {
		runHost(os.Args[2])
	}
	os.Exit(m.Run())
}

func program(mode string) rpc.Program {
	return rpc.Program{Path: os.Args[0], Args: []string{"plugin", mode}}
}

func launch(t testing.TB) *rpc.Plugin {
	t.Helper()
	plugin, err := rpc.Launch(t.Context(), program("sound"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(plugin.Close)
	return plugin
}

var fakeInfo = plugins.ExporterInfo{
	Info: plugins.Info{Name: "fake", Version: "1.2", Summary: "Does as it is told", RuleFormat: ruleset.Format, Options: []plugins.Option{
		{Name: "act", Type: plugins.Text, Help: "what to do"},
		{Name: "size", Type: plugins.Integer, Default: "1", Choices: []string{"1", "6000000"}},
	}},
	Extension: ".txt", CommentStart: "/*", CommentEnd: "*/",
}

func runPlugin(mode string) {
	switch mode {
	case "exit":
		fmt.Fprintln(os.Stderr, strings.Repeat("noise\n", 50_000)+"no licence \x1b[2J")
		os.Exit(3)
	case "chatty":
		fmt.Println("hello")
	case "newer", "older":
		fmt.Printf("1|%d|unix|none|grpc|\n", map[string]int{"newer": rpc.Protocol + 1, "older": rpc.Protocol - 1}[mode])
		time.Sleep(time.Hour)
	case "hang":
		notePID()
		time.Sleep(time.Hour)
	case "old format":
		fakeInfo.RuleFormat = -1
	case "bad extension":
		fakeInfo.Extension = "/../x"
	case "bad option":
		fakeInfo.Options[0].Type = "colour"
	}
	rpc.Serve(plugins.Set{Extractors: []plugins.Extractor{fakeExtractor{}}, Exporters: []plugins.Exporter{fakeExporter{}}})
}

func notePID() {
	if path := os.Getenv("PID_FILE"); path != "" {
		_ = os.WriteFile(path, []byte(strconv.Itoa(os.Getpid())), 0o644)
	}
}

// runHost waits on a plugin that never finishes.
func runHost(mode string) {
	if plugin, err := rpc.Launch(context.Background(), program(mode)); err == nil {
		_, _ = plugin.Extractors[0].Extract(context.Background(), acting("spin"), nil)
	}
	os.Exit(1)
}

type fakeExporter struct{}

func (fakeExporter) Describe() plugins.ExporterInfo { return fakeInfo }

func (fakeExporter) Export(_ context.Context, rules *ruleset.RuleSet, options plugins.Values) (*plugins.Export, error) {
	switch options["act"] {
	case "refuse":
		return nil, plugins.Refuse("cannot say größe in 100%%")
	case "hang":
		time.Sleep(time.Hour)
	case "nothing":
		return &plugins.Export{}, nil
	}
	return &plugins.Export{Text: bytes.Repeat([]byte{0xff}, options.Int("size")), Warnings: []string{rules.Name}}, nil
}

type fakeExtractor struct{}

func (fakeExtractor) Describe() plugins.Info { return fakeInfo.Info }

func (fakeExtractor) Extract(_ context.Context, task *plugins.Task, progress func(plugins.Progress)) (*plugins.Result, error) {
	result := fullResult(task)
	switch act := task.Options["act"]; act {
	case "echo":
		result.Notices = []string{fingerprint(task)}
	case "progress":
		for _, done := range []float64{0.5, math.NaN(), 7} {
			progress(plugins.Progress{Stage: "train", Done: done})
		}
		fmt.Println(strings.Repeat("harmless by now ", 20_000))
	case "spin":
		notePID()
		progress(plugins.Progress{})
		time.Sleep(time.Hour)
	case "panic":
		panic("out of ideas")
	case "exit":
		fmt.Fprintln(os.Stderr, "last words")
		os.Exit(4)
	case "fail":
		return nil, errors.New(strings.Repeat("no luck ", 1<<20))
	case "refuse":
		return nil, plugins.Refuse("too few rows")
	default:
		if fault, ok := faults[act]; ok {
			fault.commit(result)
		}
	}
	return result, nil
}

// fingerprint covers every field of a task, and every bit of its cells.
func fingerprint(task *plugins.Task) string {
	hash := sha256.New()
	values := []any{task.Target, task.Labels, task.Weights, task.Options, *task.Train}
	if task.Holdout != nil {
		values = append(values, *task.Holdout)
	}
	goal := task.Goal
	schema := ruleset.RuleSet{Features: task.Features}
	for _, rules := range []*ruleset.RuleSet{&schema, goal.Prior} {
		if rules != nil {
			file, _ := rules.Marshal()
			values = append(values, file)
		}
	}
	goal.Prior = nil
	fmt.Fprint(hash, values, goal)
	return fmt.Sprintf("%x", hash.Sum(nil))
}
