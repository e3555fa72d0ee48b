package learn

import (
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// orderColumns sets the goal's monotone classes: the user's, and the prior's
// where the user gives none for the column.
func (l *learner) orderColumns() error {
	classes := make([]string, len(l.offered))
	if l.Prior != nil {
		for _, f := range l.Prior.Features {
			if at, err := infer.FindFeature(l.Data.Features, f.Column); err == nil && f.Monotone != "" {
				classes[at] = f.Monotone
			}
		}
	}
	for _, column := range slices.Sorted(maps.Keys(l.Monotone)) {
		at, err := infer.FindFeature(l.Data.Features, column)
		if err != nil {
			return fmt.Errorf("%s: %w", setting.Monotone, err)
		}
		classes[at] = l.Monotone[column]
	}
	for at, class := range classes {
		if class == "" {
			continue
		}
		if f := &l.features[at]; f.Type != ruleset.Number {
			return fmt.Errorf("%s: %q is a %s, not a number", setting.Monotone, f.Column, f.Type)
		}
		if _, err := l.class(class, setting.Monotone); err != nil {
			return err
		}
		l.goal.Monotone = classes
	}
	return nil
}

// chooseDirections returns the goal's monotone classes and, if asked, the class that the rows show for each other number.
// A number that a locked rule or a given formula uses gets none, since a constraint could contradict those.
func (l *learner) chooseDirections(subset validation.Subset) ([]string, error) {
	if !l.IsMonotoneAuto {
		return l.goal.Monotone, nil
	}
	if len(l.target.Classes) > 2 && !l.Points {
		return nil, fmt.Errorf("%s needs two classes or %s, and %q has %d classes; give each column as COLUMN=CLASS",
			setting.With(setting.Monotone, "auto"), setting.Points, l.target.Column, len(l.target.Classes))
	}
	weights, _ := l.sumClassWeights(subset)
	positive := max(0, slices.Index(l.target.Classes, l.target.Positive))
	weights[positive] = -1
	classByDirection := map[int]string{1: l.target.Classes[positive], -1: l.target.Classes[floats.MaxIdx(weights)]}
	excluded := l.prior.locked.Used()
	for _, f := range l.features[len(l.Data.Features):][:len(l.Formulas)] {
		excluded = append(excluded, f.Operands()...)
	}
	classes := make([]string, len(l.offered))
	copy(classes, l.goal.Monotone)
	directions, _ := l.listDirections(int32(positive), subset)
	for _, d := range directions {
		if classes[d.feature] == "" && !slices.Contains(excluded, d.feature) {
			classes[d.feature] = classByDirection[d.sign]
		}
	}
	return classes, nil
}

// listContradictedConstraints names each given constraint that the table's rows clearly run against.
func (l *learner) listContradictedConstraints(subset validation.Subset) (constraints []string) {
	for feature, class := range l.goal.Monotone {
		index := int32(slices.Index(l.target.Classes, class))
		if class == "" || !l.measureTrend(feature, index, subset).isMostlyFalling() {
			continue
		}
		if _, reversed := l.listDirections(index, subset); !slices.Contains(reversed, feature) {
			constraints = append(constraints, setting.With(setting.Monotone, phrase.Printable(l.features[feature].Column+"="+class)))
		}
	}
	return constraints
}

// markMonotone writes monotone classes, by feature, into the rules.
func markMonotone(rules *ruleset.RuleSet, classes []string) {
	for feature, class := range classes {
		if class != "" {
			rules.Features[feature].Monotone = class
		}
	}
}
