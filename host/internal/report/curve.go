package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

// The plotting area of the "curve" template.
const curveLeft, curveRight, curveTop, curveBottom = 48, 424, 12, 196

// A curve is a chart of shares.
type curve struct {
	Description, Across string
	Points              []point
	Columns, Levels     []tick
	Diagonal            bool
	Scatter             bool // no line joins the points
}

type point struct {
	X, Y     float64
	Interval []float64 // round Y; may be nil
	Tip      string
}

// growthCurve plots the first rules, followed by the default, against their size.
func growthCurve(counted *ruleset.RuleSet) *curve {
	if len(counted.Rules) == 0 {
		return nil
	}
	weight := func(rule *ruleset.Rule, class string) float64 {
		return classWeights(rule)[slices.Index(counted.Target.Classes, class)]
	}
	var total, right float64
	for position := range len(counted.Rules) + 1 {
		total += sum(classWeights(counted.Rule(position)))
		right += weight(counted.Rule(position), counted.Default.Then)
	}
	points := []point{accuracyAt(0, ratio(right, total), "the default alone")}
	size, isCounted := 0, make([]bool, len(counted.Features))
	for i := range counted.Rules {
		rule := &counted.Rules[i]
		size += rule.Conditions()
		for _, t := range rule.When {
			if counted.Features[t.Feature].Derived() && !isCounted[t.Feature] { // its own conditions count once
				size, isCounted[t.Feature] = (&ruleset.RuleSet{Features: counted.Features, Rules: counted.Rules[:i+1]}).Conditions(), true
			}
		}
		right += weight(rule, rule.Then) - weight(rule, counted.Default.Then)
		points = append(points, accuracyAt(float64(size), ratio(right, total), fmt.Sprintf("up to %s, %s", phrase.Printable(rule.ID), figure.Of(size, "condition"))))
	}
	across := axis{0, float64(size), curveLeft, curveRight}
	c := plot(points, across, accuracyAxis(points))
	c.Description, c.Across, c.Columns = "Accuracy as rules are added", "conditions", across.ticks(8, 1, axisNumber)
	return c
}

// classWeights returns the weight of the rule's rows in each class.
func classWeights(rule *ruleset.Rule) []float64 {
	if rule.Weights != nil {
		return rule.Weights
	}
	weights := make([]float64, len(rule.Counts))
	for class, rows := range rule.Counts {
		weights[class] = float64(rows)
	}
	return weights
}

// pruningCurve runs from many links to few, on a scale of powers of ten.
func pruningCurve(steps []plugins.PruningStep) *curve {
	if len(steps) < 2 {
		return nil
	}
	var points []point
	across := axis{low: math.Inf(1), from: curveRight, to: curveLeft}
	for _, step := range steps {
		x := math.Log10(float64(max(1, step.Links)))
		across.low, across.high = min(across.low, x), max(across.high, x)
		points = append(points, accuracyAt(x, step.Accuracy, figure.Of(step.Links, "link")))
	}
	c := plot(points, across, accuracyAxis(points))
	c.Description, c.Across = "The network's accuracy as links are cut", "links left"
	// The ends are labelled, and the round numbers that have room between them.
	mark := func(links float64) {
		at := across.at(math.Log10(links))
		if !slices.ContainsFunc(c.Columns, func(t tick) bool { return math.Abs(t.At-at) < 40 }) {
			c.Columns = append(c.Columns, tick{At: at, Label: figure.Count(math.Round(links))})
		}
	}
	mark(math.Pow(10, across.low))
	mark(math.Pow(10, across.high))
	for links := 1.0; math.Log10(links) < across.high; links = roundStep(1.1 * links) {
		mark(links)
	}
	return c
}

func accuracyAt(x, accuracy float64, where string) point {
	return point{X: x, Y: accuracy, Tip: where + ": " + figure.Percent(accuracy)}
}

// accuracyAxis spans the points, with a little room above and below.
func accuracyAxis(points []point) axis {
	low, high := 1.0, 0.0
	for _, p := range points {
		low, high = min(low, p.Y), max(high, p.Y)
	}
	step := max(0.01, roundStep((high-low)/5))
	return axis{max(0, multiple(math.Ceil(low/step)-1, step)), min(1, multiple(math.Floor(high/step)+1, step)), curveBottom, curveTop}
}

// plot moves points to their places in the drawing.
func plot(points []point, across, up axis) *curve {
	c := &curve{Levels: up.ticks(7, 0.01, wholePercent)}
	for _, p := range points {
		placed := point{X: across.at(p.X), Y: up.at(p.Y), Tip: p.Tip}
		for _, y := range p.Interval {
			placed.Interval = append(placed.Interval, up.at(y))
		}
		c.Points = append(c.Points, placed)
	}
	return c
}
