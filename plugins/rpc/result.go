package rpc

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc/internal/wire"
	"github.com/neurorule/nrhost/ruleset"
)

// unnamed starts the id that a rule without one travels under. The file's own
// default, its position, could collide with an id kept from the prior.
const unnamed = "unnamed-"

func encodeResult(result *plugins.Result) (*wire.Result, error) {
	if result == nil || result.Rules == nil {
		return nil, errors.New("it returned no rules")
	}
	if err := checkFeatures(result.Rules); err != nil {
		return nil, fmt.Errorf("it returned invalid rules: %w", err)
	}
	rules := result.Rules.Keeping(result.Rules.Needed()) // the host has the others
	for i := range rules.Rules {
		if rules.Rules[i].ID == "" {
			rules.Rules[i].ID = unnamed + strconv.Itoa(i+1)
		}
	}
	file, err := rules.Marshal()
	if err != nil {
		return nil, fmt.Errorf("it returned invalid rules: %w", err)
	}
	return &wire.Result{
		Rules:   file,
		Network: encodeNetwork(result.Network),
		Notices: each(result.Notices, validText),
		Stages:  each(result.Stages, func(s plugins.Stage) *wire.Stage { return &wire.Stage{Name: s.Name, Seconds: s.Seconds} }),
	}, nil
}

// checkFeatures makes sure that the rules' indexes can be followed.
func checkFeatures(rules *ruleset.RuleSet) error {
	var named []int
	for i := range rules.Features {
		named = append(named, rules.Features[i].Operands()...)
	}
	for _, rule := range rules.Rules {
		for _, t := range rule.When {
			named = append(named, t.Feature)
		}
	}
	if at := slices.IndexFunc(named, func(i int) bool { return !within(i, 0, len(rules.Features)-1) }); at >= 0 {
		return fmt.Errorf("a rule or a formula tests feature %d of %d", named[at], len(rules.Features))
	}
	return nil
}

// decodeResult trusts nothing. Its errors continue "the plugin returned".
func decodeResult(message *wire.Result, task *plugins.Task) (*plugins.Result, error) {
	rules, err := ruleset.Parse(message.Rules)
	if err != nil {
		return nil, fmt.Errorf("invalid rules:\n%w", err)
	}
	if err := adopt(rules, task); err != nil {
		return nil, fmt.Errorf("rules %w", err)
	}
	result := &plugins.Result{Rules: rules, Network: decodeNetwork(message.Network), Notices: message.Notices}
	if result.Network != nil {
		if err := checkNetwork(result.Network, task); err != nil {
			return nil, fmt.Errorf("a network with %w", err)
		}
	}
	for _, stage := range message.Stages {
		if !within(stage.Seconds, 0, math.MaxFloat64) {
			return nil, fmt.Errorf("%v seconds for the stage %q", stage.Seconds, stage.Name)
		}
		result.Stages = append(result.Stages, plugins.Stage{Name: stage.Name, Seconds: stage.Seconds})
	}
	return result, nil
}

// adopt restates rules over the task's own target and features, followed by
// those that the extractor derived.
func adopt(rules *ruleset.RuleSet, task *plugins.Task) error {
	if got, want := rules.Target, task.Target; got.Column != want.Column || !slices.Equal(got.Classes, want.Classes) {
		return fmt.Errorf("for the target %q with the classes %q, not %q with %q", got.Column, got.Classes, want.Column, want.Classes)
	}
	features, places, err := placeFeatures(rules.Features, task)
	if err != nil {
		return err
	}
	for i := range rules.Rules {
		rule := &rules.Rules[i]
		if strings.HasPrefix(rule.ID, unnamed) {
			rule.ID = ""
		}
		for j, test := range rule.When {
			rule.When[j].Feature = places[test.Feature]
		}
	}
	target := task.Target
	if score := rules.ScoreFeature(); score >= 0 {
		target.Score, target.Calibration = features[places[score]].Name, rules.Target.Calibration
	}
	if rules.Target.Descending {
		return errors.New("with a descending score, where the host sets the order")
	}
	rules.Target, rules.Features = target, features
	return nil
}

// placeFeatures finds each of an extractor's features among the task's, and
// appends those that it derived.
func placeFeatures(theirs []ruleset.Feature, task *plugins.Task) (features []ruleset.Feature, places []int, err error) {
	type key struct{ column, derived string }
	keyOf := func(f *ruleset.Feature) key {
		if f.Derived() {
			return key{derived: f.Name}
		}
		return key{column: f.Column}
	}
	given := make(map[key]int, len(task.Features))
	for i := range task.Features {
		given[keyOf(&task.Features[i])] = i
	}
	features, places = slices.Clone(task.Features), make([]int, len(theirs))
	for i := range theirs {
		f := &theirs[i]
		place, known := given[keyOf(f)]
		switch {
		case known && f.Type != features[place].Type:
			return nil, nil, fmt.Errorf("that take the %s column %q for a %s", features[place].Type, f.Column, f.Type)
		case known:
		case !f.Derived():
			return nil, nil, fmt.Errorf("over the column %q, which it was not given", f.Column)
		case f.Formula != nil && !task.Goal.Formulas || f.Points != nil && !task.Goal.Points:
			return nil, nil, errors.New("with a formula or points, which were not asked for")
		default:
			place = len(features)
			features = append(features, f.Renumbered(func(operand int) int { return places[operand] }))
		}
		places[i] = place
	}
	return features, places, nil
}

// within is false for NaN.
func within[T int | float64](x, low, high T) bool { return low <= x && x <= high }
