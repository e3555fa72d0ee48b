package learn

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// MaxCuts is the most cut points that may be given for one column.
const MaxCuts = 200

// A learner holds a job's settings in terms of its table.
type learner struct {
	*Job
	structure    *validation.Structure
	target       ruleset.Target
	features     []ruleset.Feature // the table's, then those derived by the user or the prior
	offered      []ruleset.Feature // the same, as the extractor gets them
	table        *table.Table      // parallel to features
	offeredTable *table.Table      // parallel to offered
	codes        []int             // the numeric features that are offered as categories
	goal         plugins.Goal
	prior        *prior
	minority     minority
	notices      []string
}

func newLearner(j *Job, structure *validation.Structure) (*learner, error) {
	l := &learner{Job: j, structure: structure, target: j.Data.Target, features: slices.Clone(j.Data.Features), goal: plugins.Goal{
		Seed: j.Seed, Detail: j.Detail, MaxRules: j.MaxRules, MaxConditions: j.MaxConditions, MaxRate: j.MaxRate, Exact: j.Exact,
		PointsToDoubleOdds: j.Scale.PointsToDoubleOdds,
	}}
	if !(j.Detail == 0 || 0.01 <= j.Detail && j.Detail <= 100) {
		return nil, errors.New(setting.Detail + " must be from 0.01 to 100")
	}
	if j.MaxRules < 0 || j.MaxConditions < 0 || !(0 <= j.MaxRate && j.MaxRate < 1) {
		return nil, fmt.Errorf("%s and %s must be above 0, and %s between 0 and 1", setting.MaxRules, setting.MaxConditions, setting.MaxRate)
	}
	for i := range l.features {
		l.features[i].Monotone = "" // it travels in the goal, which a format 1 extractor can also read
	}
	if (j.Scale.PointsToDoubleOdds != 0 || j.Scale.Calibration != nil) && j.Extractor.Describe().RuleFormat < 3 {
		return nil, fmt.Errorf("the extractor %s does not understand format 3, which a scaled score needs; upgrade the plugin", j.Extractor.Describe().Name)
	}
	for _, step := range []func() error{
		l.CheckAim, l.addFormulas, l.fitPrior, l.findIndependentPrior, l.offerFeatures, l.weighClasses, l.placeCuts, l.orderColumns, l.offerCodes,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (l *learner) class(name, where string) (int, error) {
	classes := l.target.Classes
	if class := slices.Index(classes, name); class >= 0 {
		return class, nil
	}
	hint := phrase.DidYouMean(name, classes)
	if hint == "" && len(classes) <= 10 {
		hint = fmt.Sprintf(" (it has %q)", classes)
	}
	return 0, fmt.Errorf("%s: the column %q has no class %q%s", where, l.target.Column, name, hint)
}

func (l *learner) weighClasses() error {
	if len(l.ClassWeights) == 0 {
		return nil
	}
	l.goal.ClassWeights = slices.Repeat([]float64{1}, len(l.target.Classes))
	for _, name := range slices.Sorted(maps.Keys(l.ClassWeights)) {
		class, err := l.class(name, setting.ClassWeight)
		if err != nil {
			return err
		}
		l.goal.ClassWeights[class] = l.ClassWeights[name]
	}
	return nil
}

func (l *learner) placeCuts() error {
	if len(l.Cuts) == 0 {
		return nil
	}
	l.goal.Cuts = make([][]float64, len(l.offered))
	for _, column := range slices.Sorted(maps.Keys(l.Cuts)) {
		feature := slices.IndexFunc(l.offered, func(f ruleset.Feature) bool { return f.Derived() && f.Name == column })
		var err error
		if feature < 0 {
			feature, err = infer.FindFeature(l.Data.Features, column)
		}
		if err != nil {
			return fmt.Errorf(setting.Cuts+": %w", err)
		}
		cuts := slices.Concat(l.goal.Cuts[feature], l.Cuts[column])
		switch {
		case l.features[feature].Type != ruleset.Number:
			return fmt.Errorf(setting.Cuts+": %q is a %s, not a number", column, l.features[feature].Type)
		case len(cuts) > MaxCuts:
			return fmt.Errorf(setting.Cuts+": %q has %d cuts, and the limit is %d", column, len(cuts), MaxCuts)
		case slices.ContainsFunc(cuts, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }):
			return fmt.Errorf(setting.Cuts+": the cuts of %q must be finite numbers", column)
		}
		l.goal.Cuts[feature] = cuts
	}
	return nil
}
