package app

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/seal"
	"github.com/neurorule/nrhost/host/internal/training/special"
	"github.com/neurorule/nrhost/internal/calibration"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

const (
	defaultBaseOdds = 50

	// learnedCutoffOption records the cut-off that the aim gave. A file whose cut-off differs has a hand-set one.
	learnedCutoffOption = "learned-cutoff"
	noCutoff            = "none"
)

// formatCutoff is the value of learnedCutoffOption.
func formatCutoff(rules *ruleset.RuleSet) string {
	if cutoff, isFound := scorecard.FindCutoff(rules); isFound {
		return phrase.Number(cutoff)
	}
	return noCutoff
}

// hasHandSetCutoff reports whether a person chose the prior's cut-off. In a file that
// does not record the learned one, any edit may have moved it.
func (g *generation) hasHandSetCutoff() bool {
	if g.Prior.Target.Score == "" {
		return false
	}
	for _, o := range recorded(g.Prior) {
		if setting.Name(o.mark) == learnedCutoffOption {
			return o.value != formatCutoff(g.Prior)
		}
	}
	text, err := os.ReadFile(g.PriorPath)
	return formatCutoff(g.Prior) != noCutoff && (err != nil || !seal.Intact(text, "#", ""))
}

// annotateFeatures gives the table's features the prior's reason codes, and their special values.
func (g *generation) annotateFeatures() error {
	features := g.data.Features
	for i := range features {
		features[i].Special, features[i].ReasonCode, features[i].Reason = nil, "", ""
	}
	for _, f := range cmp.Or(g.Prior, &ruleset.RuleSet{}).Features {
		if i, err := infer.FindFeature(features, f.Column); err == nil && !f.Derived() {
			features[i].ReasonCode, features[i].Reason = f.ReasonCode, f.Reason
			if features[i].Type == ruleset.Number {
				features[i].Special = f.Special
			}
		}
	}
	if !g.Given[setting.Special] && g.Prior != nil { // a column that the table no longer has is no reason to stop
		g.Special = slices.DeleteFunc(g.Special, func(d special.Declaration) bool { return d.Column != "" && g.featureName(d.Column) == "" })
	}
	notices, err := special.Mark(g.data, g.Special, g.Points && g.extractor.Describe().RuleFormat >= 3)
	g.notices = append(g.notices, notices...)
	return err
}

// chooseScale sets Scale from the options, or else from the prior, and keeps the prior's hand-set cut-off.
func (g *generation) chooseScale(ctx context.Context) error {
	g.Scale.PointsToDoubleOdds = g.PointsToDoubleOdds
	if g.BaseScore != nil {
		slope := learn.RoundSlope(-math.Ln2 / cmp.Or(g.PointsToDoubleOdds, plugins.DefaultPointsToDoubleOdds))
		intercept := -math.Log(cmp.Or(g.BaseOdds, defaultBaseOdds)) - slope**g.BaseScore
		g.Scale.Calibration = &ruleset.Calibration{Intercept: learn.RoundIntercept(intercept), Slope: slope}
	} else if g.BaseOdds != 0 {
		return fmt.Errorf("%s needs %s, the score that has those odds", setting.BaseOdds, setting.BaseScore)
	}
	if g.Prior == nil || g.Prior.Target.Score == "" || !g.Points || g.NoCarry || g.changesPositive() || !slices.Contains(g.data.Target.Classes, g.Prior.Target.Positive) {
		return nil
	}
	score := &g.Prior.Features[g.Prior.ScoreFeature()]
	inheritsScale := g.Scale == (learn.Scale{}) && score.Points != nil && (g.Prior.Target.Descending || score.Base != 0)
	if !inheritsScale && !g.keepsCutoff {
		return nil
	}
	g.Positive = g.Prior.Target.Positive
	c, err := g.calibratePrior(ctx)
	if err != nil {
		return err
	}
	if inheritsScale {
		g.Scale = learn.Scale{PointsToDoubleOdds: math.Ln2 / math.Abs(c.Slope), Calibration: c}
	}
	if cutoff, _ := scorecard.FindCutoff(g.Prior); g.keepsCutoff {
		if score.Points != nil {
			cutoff -= 0.5 // between the scores on its two sides
		}
		g.Scale.CutoffLogOdds = new(c.LogOdds(cutoff))
		g.ClassWeights = map[string]float64{g.Positive: max(1e-6, min(learn.RoundSlope(math.Exp(-c.LogOdds(cutoff))), 1e6))}
	}
	return nil
}

// calibratePrior returns the prior's calibration, or else fits one to its scores on the table.
func (g *generation) calibratePrior(ctx context.Context) (*ruleset.Calibration, error) {
	prior := g.Prior
	if prior.Target.Calibration != nil {
		return prior.Target.Calibration, nil
	}
	prior = prior.Keeping(prior.Needed()) // the table may lack the others
	var levels []calibration.Level
	indexByScore := map[float64]int{}
	err := learn.Decide(prior, learn.DatasetRows(ctx, g.data), func(b *input.Batch, rows scoring.Rows) {
		for row, score := range rows.Scores {
			if !prior.IsBand(int(rows.Positions[row])) || math.IsNaN(score) || math.IsInf(score, 0) {
				continue
			}
			if _, isKnown := indexByScore[score]; !isKnown {
				indexByScore[score], levels = len(levels), append(levels, calibration.Level{Score: score})
			}
			level, weight := &levels[indexByScore[score]], 1.0
			if b.Weights != nil {
				weight = b.Weights[row]
			}
			if g.data.Target.Classes[b.Labels[row]] == prior.Target.Positive {
				level.Positives += weight
			} else {
				level.Negatives += weight
			}
		}
	})
	if err != nil {
		return nil, err
	}
	c := calibration.Fit(levels)
	if !(c.Slope*float64(prior.Target.ScoreSign()) > 0) {
		return nil, fmt.Errorf("on this table the prior's score does not rank %q in the order that its target states, so neither its scale nor its cut-off can be kept; correct `score_order`, or give %s",
			prior.Target.Positive, setting.NoCarry)
	}
	return &ruleset.Calibration{Intercept: learn.RoundIntercept(c.Intercept), Slope: learn.RoundSlope(c.Slope)}, nil
}

// describeScorecard says which values are special, which class a low score means, and what became of a hand-set cut-off.
func (g *generation) describeScorecard(rules *ruleset.RuleSet) (notices []string) {
	for _, i := range rules.Used() {
		f := &rules.Features[i]
		var detected []string
		for _, x := range f.Special {
			if !slices.ContainsFunc(g.Special, func(d special.Declaration) bool { return !d.IsNone && d.Value == x }) {
				detected = append(detected, phrase.Number(x))
			}
		}
		if len(detected) > 0 && g.Points {
			notices = append(notices, fmt.Sprintf("%q has special values, which lie outside its order: %s; %s reads them as ordinary numbers",
				f.Column, strings.Join(detected, ", "), setting.With(setting.Special, f.Name+"=none")))
		}
	}
	if rules.Target.Descending && g.Positive == "" {
		notices = append(notices, fmt.Sprintf("a low score means %q, the rarer class; %s chooses the other", rules.Target.Positive, setting.Positive))
	}
	switch {
	case g.Prior == nil || !g.Points || !g.hasHandSetCutoff():
	case formatCutoff(g.Prior) == noCutoff:
		notices = append(notices, "the prior's edited bands have no single cut-off to keep; the new one is "+formatCutoff(rules))
	case g.Scale.CutoffLogOdds != nil && rules.Target.Score != "":
		notices = append(notices, fmt.Sprintf("the prior's hand-set cut-off, %s, is kept as the same odds, and is now %s; %s chooses another",
			formatCutoff(g.Prior), formatCutoff(rules), setting.Aim))
	default:
		notices = append(notices, fmt.Sprintf("the prior's hand-set cut-off, %s, is not kept; the new one is %s", formatCutoff(g.Prior), formatCutoff(rules)))
	}
	return notices
}
