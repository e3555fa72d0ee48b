package plugintest_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/plugintest"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/eval"
)

// The plugins under examples/plugins pass the checks. These must fail them.

type careless struct{ calls atomic.Int64 }

func (*careless) Describe() plugins.Info {
	return plugins.Info{Name: "careless", Options: []plugins.Option{{Name: "depth", Type: plugins.Integer, Default: "deep"}}}
}

func (c *careless) Extract(_ context.Context, task *plugins.Task, _ func(plugins.Progress)) (*plugins.Result, error) {
	rule := ruleset.Rule{When: []ruleset.Test{ruleset.Interval(0, float64(c.calls.Add(1)), 80)}, Then: task.Target.Positive}
	return &plugins.Result{Rules: &ruleset.RuleSet{Target: task.Target, Features: task.Features, Rules: []ruleset.Rule{rule, rule}}}, nil
}

type exporterFunc func() (*plugins.Export, error)

func (exporterFunc) Describe() plugins.ExporterInfo {
	return plugins.ExporterInfo{Info: plugins.Info{Name: "test", Version: "1", Summary: "A test"}}
}

func (f exporterFunc) Export(context.Context, *ruleset.RuleSet, plugins.Values) (*plugins.Export, error) {
	return f()
}

func wantFindings(t *testing.T, err error, findings ...string) {
	t.Helper()
	for _, finding := range findings {
		if !strings.Contains(fmt.Sprint(err), finding) {
			t.Errorf("%q is not among the findings:\n%v", finding, err)
		}
	}
}

func TestFindsFaultsOfAnExtractor(t *testing.T) {
	wantFindings(t, plugintest.Extractor(t.Context(), &careless{}, nil),
		"needs a version", "depth has no help", "must be a whole number", "from a number: the rules are right on only",
		"from a category", "different rules", "MaxRules", "MaxConditions", "MaxRate")
}

func TestFindsFaultsOfAnExporter(t *testing.T) {
	calls := byte(0)
	changing := exporterFunc(func() (*plugins.Export, error) { calls++; return &plugins.Export{Text: []byte{calls}}, nil })
	wantFindings(t, plugintest.Exporter(t.Context(), changing, nil, nil), "a second export")

	refusing := exporterFunc(func() (*plugins.Export, error) { return nil, plugins.Refuse("never") })
	wantFindings(t, plugintest.Exporter(t.Context(), refusing, nil, nil), "plain rules: never")

	constant := exporterFunc(func() (*plugins.Export, error) { return &plugins.Export{Text: []byte("x")}, nil })
	wantFindings(t, plugintest.Exporter(t.Context(), constant, nil, func(_ []byte, records []map[string]any) ([]plugintest.Answer, error) {
		return make([]plugintest.Answer, len(records)), nil
	}), "the engine answers")
}

// A baseDropper exports a rule file without its base, and claims to read the format that it holds.
type baseDropper int

func (d baseDropper) Describe() plugins.ExporterInfo {
	return plugins.ExporterInfo{Info: plugins.Info{Name: "test", Version: "1", Summary: "A test", RuleFormat: int(d)}}
}

func (baseDropper) Export(_ context.Context, rules *ruleset.RuleSet, _ plugins.Values) (*plugins.Export, error) {
	rules = rules.Clone()
	for i := range rules.Features {
		rules.Features[i].Base = 0
	}
	text, err := rules.Marshal()
	return &plugins.Export{Text: text}, err
}

func decideByRuleFile(export []byte, records []map[string]any) ([]plugintest.Answer, error) {
	rules, err := ruleset.Parse(export)
	if err != nil {
		return nil, err
	}
	engine, err := eval.New(rules)
	if err != nil {
		return nil, err
	}
	var answers []plugintest.Answer
	for _, record := range records {
		decision, err := engine.Decide(record)
		if err != nil {
			return nil, err
		}
		answers = append(answers, plugintest.Answer{Decision: decision.Class, Rule: decision.Rule})
	}
	return answers, nil
}

func TestFindsADroppedBaseOnlyIfTheExporterClaimsFormat3(t *testing.T) {
	if err := plugintest.Exporter(t.Context(), baseDropper(2), nil, decideByRuleFile); err != nil {
		t.Error(err)
	}
	wantFindings(t, plugintest.Exporter(t.Context(), baseDropper(3), nil, decideByRuleFile), "points with a base: the engine answers")
}
