package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset/table"
)

// An Aim is what the rules should be good at, where neither costs nor a rate say.
type Aim string

// The aims. The zero value is AimAuto.
const (
	AimAuto     Aim = ""
	AimAccuracy Aim = "accuracy"
	AimF1       Aim = "f1"
)

// When AimAuto leaves accuracy for F1.
const (
	RareFraction      = 0.05 // of the rows: so rare a class goes to F1 without a trial
	MinAccuracyRecall = 0.2  // that rules aimed at accuracy must reach
)

// A minority is the class whose F1 AimAuto may yet turn to. The zero value is none.
type minority struct {
	class int32
	share float64
}

// chooseAim sets the positive class, and aims at its F1 if that is known to be
// needed before any rules are learned.
func (l *learner) chooseAim(train validation.Subset) error {
	costed := l.MaxRate > 0 || l.goal.ClassWeights != nil
	if l.Aim == AimF1 && l.Exact {
		return fmt.Errorf("%s has no refinement, so it cannot aim at F1", setting.Exact)
	}
	weights, total := l.sumClassWeights(train)
	positive := slices.Index(weights, slices.Min(weights))
	switch {
	case l.Positive != "":
		var err error
		positive, err = l.class(l.Positive, setting.Positive)
		if err != nil {
			return err
		}
	case len(weights) == 2:
	case l.Points:
		return fmt.Errorf("%s needs %s to say which of the classes the score should rise with", setting.Points, setting.Positive)
	case l.MaxRate > 0:
		return fmt.Errorf("%s needs %s to say which of the classes to flag", setting.MaxRate, setting.Positive)
	case l.Aim == AimF1:
		return fmt.Errorf("%s needs %s to say which of the classes to catch", setting.With(setting.Aim, AimF1), setting.Positive)
	default:
		return nil
	}
	class, share := l.target.Classes[positive], weights[positive]/total
	if l.Positive != "" || l.MaxRate > 0 || l.Aim == AimF1 || l.Points || share < RareFraction {
		l.target.Positive = class
	}
	switch {
	case l.Aim != AimAuto || costed || l.Exact:
		l.goal.MaximizeF1 = l.Aim == AimF1
	case share < RareFraction:
		l.goal.MaximizeF1 = true
		l.notices = append(l.notices, fmt.Sprintf("%q is rare (%.2g%% of the rows), so the rules aim at its F1, not at accuracy; %s", class, 100*share, otherAims))
	case weights[positive] < slices.Max(weights) || l.Points:
		l.minority = minority{int32(positive), share}
	}
	return nil
}

const otherAims = setting.Aim + ", " + setting.ClassWeight + " or " + setting.MaxRate + " sets another aim"

// fitAll learns rules for each part of a split. If those aimed at accuracy
// catch too little of the minority, and aiming at F1 finds a signal, every part
// is learned again, so that validation measures the aim that was used.
func (l *learner) fitAll(ctx context.Context, parts []validation.Part, timeFraction float64) ([]*fit, error) {
	if l.minority == (minority{}) {
		return l.fitParts(ctx, parts, timeFraction)
	}
	if l.Points {
		return l.fitScores(ctx, parts, timeFraction)
	}
	// Accuracy seldom passes over a class with a third of the rows, so only a
	// rarer one makes time be kept for a second round.
	firstFraction := timeFraction
	if l.minority.share < 1.0/3 {
		firstFraction /= 2
	}
	forAccuracy, err := l.fitParts(ctx, parts, firstFraction)
	if err != nil {
		return nil, err
	}
	recall := l.minorityRecall(forAccuracy[0])
	if recall >= MinAccuracyRecall || l.needsRetry(forAccuracy[0]) { // a retry reaches the fallback, and tests its rules
		return forAccuracy, nil
	}

	second := *l
	second.goal.MaximizeF1, second.target.Positive = true, l.target.Classes[l.minority.class]
	forF1, err := second.fitParts(ctx, parts, timeFraction)
	if _, refused := errors.AsType[*plugins.InputError](err); refused {
		return forAccuracy, nil // this extractor aims only at accuracy
	}
	if err != nil {
		return nil, err
	}
	if l.minorityRecall(forF1[0]) <= recall || len(forF1[0].Rules.Rules) == len(l.prior.locked.Rules) { // a default alone is no signal
		return forAccuracy, nil
	}
	*l = second
	l.notices = append(l.notices, fmt.Sprintf("rules aimed at accuracy would catch only %s of %q, so these aim at its F1; %s",
		figure.Percent(recall), l.target.Positive, otherAims))
	return forF1, nil
}

// minorityRecall is the share of the minority's training rows that a fit catches.
func (l *learner) minorityRecall(f *fit) float64 {
	minority := f.Train.FilterRows(func(i int) bool { return l.Data.Labels[f.Train.Rows[i]] == l.minority.class })
	var caught agreement
	caught.add(f.classesOf(minority.Rows), table.Pick(l.Data.Labels, minority.Rows), minority.Weights)
	return caught.share()
}

// sumClassWeights returns the weight of each class in a subset, and their sum.
func (l *learner) sumClassWeights(subset validation.Subset) (byClass []float64, total float64) {
	byClass = make([]float64, len(l.target.Classes))
	for i, row := range subset.Rows {
		byClass[l.Data.Labels[row]] += subset.GetWeight(i)
		total += subset.GetWeight(i)
	}
	return byClass, total
}
