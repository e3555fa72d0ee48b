package report

import (
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// gainsCurve plots the positive rows caught against the rows taken, beside what chance would catch.
func gainsCurve(gains []scoring.Gain, positive string) *curve {
	points := []point{{Tip: "none"}}
	for _, g := range gains {
		points = append(points, point{X: g.Share, Y: g.Caught, Tip: "the top " + wholePercent(g.Share) + " catch " + figure.Percent(g.Caught)})
	}
	c := squarePlot(points, 1)
	c.Description, c.Across = "The share of "+positive+" caught", "share taken, from the highest rank down"
	return c
}

// calibrationCurve plots each rule's observed rate of the positive class against
// the probability that the rule file states. It is nil if the file states none.
func calibrationCurve(byRule []scoring.RuleScore) *curve {
	var points []point
	highest := 0.1
	for _, observed := range byRule {
		if observed.StatedRate != nil && observed.Rows > 0 {
			stated := *observed.StatedRate
			tip := fmt.Sprintf("%s: stated %s, observed %s on %s",
				phrase.Printable(observed.Rule), figure.Percent(stated), figure.Percent(observed.Rate), figure.Of(observed.Rows, "row"))
			points = append(points, point{X: stated, Y: observed.Rate, Interval: observed.RateInterval[:], Tip: tip})
			highest = max(highest, stated, observed.RateInterval[1])
		}
	}
	if points == nil {
		return nil
	}
	c := squarePlot(points, min(1, roundStep(highest)))
	c.Description, c.Across, c.Scatter = "Observed against stated rates", "stated rate", true
	return c
}

// listMiscalibrated describes each rule whose observed interval excludes its stated rate.
func listMiscalibrated(byRule []scoring.RuleScore) (descriptions []string) {
	for _, observed := range byRule {
		if stated := observed.StatedRate; stated != nil && observed.Rows > 0 && (*stated < observed.RateInterval[0] || *stated > observed.RateInterval[1]) {
			descriptions = append(descriptions, fmt.Sprintf("%s states %s and has %s", phrase.Printable(observed.Rule), figure.Percent(*stated), figure.Percent(observed.Rate)))
		}
	}
	return descriptions
}

// squarePlot has shares from 0 to top on both axes, and their diagonal.
func squarePlot(points []point, top float64) *curve {
	across := axis{0, top, curveLeft, curveRight}
	c := plot(points, across, axis{0, top, curveBottom, curveTop})
	c.Columns, c.Diagonal = across.ticks(5, 0.01, wholePercent), true
	return c
}

// A classScores is the distribution of the score in one class, or in all but the positive one.
type classScores struct {
	Title string
	*histogram
}

// scoresByClass draws the positive class apart from the rest, on one axis, so that a rare class can be seen.
// Rules without a score rank by their probability, which then takes its place.
func scoresByClass(rules *ruleset.RuleSet, s *sample) (charts []classScores) {
	var known []observation
	var cuts []cells.Run
	if score := rules.ScoreFeature(); score >= 0 {
		known, _, _ = s.observations(score)
		cuts = cutsOf(rules.Tests()[score])
	} else {
		for _, row := range s.rows {
			known = append(known, observation{ruleset.Value{Number: ruleset.Round(rules.Rank(int(row.position), 0), 3)}, row.class, row.weight})
		}
		slices.SortFunc(known, byValue)
	}
	if known == nil {
		return nil
	}
	target, b := rules.Target, newBins(known, cuts)
	positive, rest := int32(slices.Index(target.Classes, target.Positive)), "Other classes"
	if len(target.Classes) == 2 {
		rest = target.Classes[1-positive]
	}
	for side, title := range []string{target.Positive, rest} {
		own := slices.DeleteFunc(slices.Clone(known), func(o observation) bool { return (o.class == positive) != (side == 0) })
		if len(own) > 0 {
			charts = append(charts, classScores{title, newHistogram(own, b, target.Classes)})
		}
	}
	return charts
}
