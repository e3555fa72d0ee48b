package plugintest

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/cases"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// An Engine loads an export into the engine that it is meant for, and decides
// each record. Records are as [cases.Case] describes its Values.
type Engine func(export []byte, records []map[string]any) ([]Answer, error)

// An Answer is the class that an engine decided, and the id of the rule.
type Answer struct{ Decision, Rule string }

// Exporter returns every way in which an exporter from [Start] fails these:
//
//   - the same rules give the same text;
//   - the engine agrees with nrhost on every rule, threshold and missing value;
//   - it exports plain rules, and either exports or refuses those with aliases,
//     missing codes, awkward names or extreme numbers;
//   - up to its RuleFormat, it exports or refuses formulas, points and a base.
//
// With a nil engine, what the export decides is not checked.
func Exporter(ctx context.Context, exporter plugins.Exporter, options plugins.Values, engine Engine) error {
	var found findings
	found.addInfo(exporter.Describe().Info)
	awkward := rulesettest.Options{Rules: 25, Features: 12, Awkward: true}
	for _, sample := range []struct {
		name      string
		rules     *ruleset.RuleSet
		mayRefuse bool
	}{
		{"plain rules", withoutSpellings(rulesettest.Rules(1, rulesettest.Options{Rules: 25})), false},
		{"no rules", withoutSpellings(rulesettest.Rules(2, rulesettest.Options{})), true},
		{"awkward names and numbers", withoutSpellings(rulesettest.Rules(3, awkward)), true},
		{"aliases and missing codes", rulesettest.Rules(4, awkward), true},
		{"formulas and points", withoutSpellings(rulesettest.Rules(5, rulesettest.Options{Rules: 8, Formulas: 2, Points: 8})), true},
		{"points with a base", withoutSpellings(rulesettest.Rules(13, rulesettest.Options{Rules: 8, Points: 8, Scaled: true})), true},
	} {
		if sample.rules.Format() > max(exporter.Describe().RuleFormat, 1) {
			continue
		}
		if err := checkExport(ctx, exporter, sample.rules, options, engine); !sample.mayRefuse || !refused(err) {
			found.add(sample.name, err)
		}
	}
	return errors.Join(found...)
}

func withoutSpellings(rules *ruleset.RuleSet) *ruleset.RuleSet {
	for i := range rules.Features {
		rules.Features[i].Aliases, rules.Features[i].Missing = nil, nil
	}
	return rules
}

func checkExport(ctx context.Context, exporter plugins.Exporter, rules *ruleset.RuleSet, options plugins.Values, engine Engine) error {
	export, err := exporter.Export(ctx, rules, options)
	if err != nil {
		return err
	}
	if again, err := exporter.Export(ctx, rules, options); err != nil || !bytes.Equal(export.Text, again.Text) {
		return errors.New("a second export of the same rules differs")
	}
	if engine == nil {
		return nil
	}
	tests := cases.For(rules)
	records := make([]map[string]any, len(tests))
	for i, test := range tests {
		records[i] = test.Values
	}
	answers, err := engine(export.Text, records)
	if err != nil {
		return err
	}
	if len(answers) != len(records) {
		return fmt.Errorf("%d answers for %d records", len(answers), len(records))
	}
	for i, test := range tests {
		if want := (Answer{test.Decision, test.Rule}); answers[i] != want {
			return fmt.Errorf("the engine answers %q and nrhost %q for %#v", answers[i], want, test.Values)
		}
	}
	return nil
}
