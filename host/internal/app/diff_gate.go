package app

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset/table"
)

// The new rules are worse if the whole interval of the difference lies more than
// gateMargin below 0. So that few rows cannot excuse anything, they are also
// worse if the metric itself falls by more than maxFall.
const (
	gateMargin = 0.01
	maxFall    = 0.10
)

// Where the objective of a Gate comes from.
const (
	AimFromFlags = "flags"
	AimFromFile  = "file"
	AimFromTable = "table"
)

// A Gate compares two rule sets on labelled rows. The changes that concern the
// positive class are nil without one.
type Gate struct {
	scoring.Objective
	AimFrom string          `json:"aim_from"`
	OnAim   *scoring.Change `json:"on_aim"`

	Worse    bool `json:"worse"`
	OverRate bool `json:"over_rate,omitempty"` // it is worse by flagging more than both MaxRate and the old rules

	Accuracy  *scoring.Change `json:"accuracy"`
	Precision *scoring.Change `json:"precision,omitempty"`
	Recall    *scoring.Change `json:"recall,omitempty"`
	Flagged   *scoring.Change `json:"flagged,omitempty"`
	AUC       *scoring.Change `json:"auc,omitempty"`
}

// newGate takes the objective that the user gave, or else the recorded one, or else
// the one that generate would choose. It fails if the table cannot measure that objective.
func (t *traffic) newGate(given, recorded *learn.Settings) (*Gate, error) {
	g, aim := &Gate{AimFrom: AimFromTable, AUC: t.ranking.compareAUC()}, &learn.Settings{}
	switch {
	case given.HasAim():
		g.AimFrom, aim = AimFromFlags, given
	case recorded.HasAim() && (given.Positive == "" || given.Positive == t.rules[0].Target.Positive):
		g.AimFrom, aim = AimFromFile, recorded
	}
	positive := cmp.Or(given.Positive, positiveOf(t.rules), t.findRarerClass())
	maximizeF1 := aim.Aim == learn.AimF1 || g.AimFrom == AimFromTable && positive != "" && t.needsF1(positive)
	g.Objective = scoring.NewObjective(positive, maximizeF1, aim.ClassWeights, aim.MaxRate)
	if err := t.checkMeasurable(g); err != nil {
		return nil, err
	}

	comparison := t.newComparison()
	g.OnAim, g.Accuracy = comparison.MeasureObjective(g.Objective), comparison.MeasureObjective(scoring.Objective{})
	if positive != "" {
		g.Precision, g.Recall, g.Flagged = comparison.MeasurePrecision(positive), comparison.MeasureRecall(positive), comparison.MeasureFlagged(positive)
	}
	if g.Metric == scoring.Recall {
		excess := g.Flagged.New - max(g.MaxRate, g.Flagged.Old)
		g.OverRate = excess-(g.Flagged.Interval[1]-g.Flagged.Difference) > g.MaxRate*maxFall
	}
	g.Worse = g.OverRate || g.OnAim.Interval[1] < -gateMargin || g.OnAim.Difference < -maxFall
	return g, nil
}

// checkClasses rejects a class in the user's settings that neither rule set has.
func (t *traffic) checkClasses(given *learn.Settings) error {
	marks := map[string]string{given.Positive: setting.Positive}
	for class := range given.ClassWeights {
		marks[class] = setting.ClassWeight
	}
	for _, class := range slices.Sorted(maps.Keys(marks)) {
		if class != "" && !slices.Contains(t.classes, class) {
			return fmt.Errorf("%s: neither file has the class %q%s", marks[class], class, phrase.DidYouMean(class, t.classes))
		}
	}
	return nil
}

func (t *traffic) checkMeasurable(g *Gate) error {
	weights := t.sumClassWeights()
	requiredClasses := slices.Sorted(maps.Keys(g.Costs))
	if g.Metric == scoring.F1 || g.Metric == scoring.Recall {
		if g.Positive == "" {
			return fmt.Errorf("%s and %s need a positive class, and neither file names one; give %s", setting.With(setting.Aim, learn.AimF1), setting.MaxRate, setting.Positive)
		}
		requiredClasses = []string{g.Positive}
	}
	for _, class := range requiredClasses {
		if weights[class] == 0 {
			return fmt.Errorf("the table has no row of the class %q, so it cannot measure %s; give a table with such rows, or another objective with %s", class, g.Objective, setting.Aim)
		}
	}
	if len(weights) < 2 && (g.AimFrom != AimFromFlags || g.Metric != scoring.Accuracy) {
		return fmt.Errorf("every row of the table has the same class, so it cannot measure %s; give a table with several classes, or %s", g.Objective, setting.With(setting.Aim, learn.AimAccuracy))
	}
	return nil
}

// needsF1 applies the test by which generate chooses F1. In place of learning,
// it takes the most accurate decision for each pair of an old and a new rule.
func (t *traffic) needsF1(positive string) bool {
	weights, total := t.sumClassWeights(), 0.0
	for _, class := range slices.Sorted(maps.Keys(weights)) {
		total += weights[class]
	}
	if weights[positive] < learn.RareFraction*total {
		return true
	}
	if weights[positive] == slices.Max(slices.Collect(maps.Values(weights))) {
		return false
	}
	var caught float64
	for _, r := range t.listLabelledRoutes() {
		if label, _ := t.outcome(r); label == positive && t.isCommonestClass(r) {
			caught += t.flows[r].weight
		}
	}
	return caught < learn.MinAccuracyRecall*weights[positive]
}

// isCommonestClass reports whether no other class outweighs the route's among the rows of its pair of rules.
func (t *traffic) isCommonestClass(r route) bool {
	for class := range int32(len(t.classes) + 1) {
		if other := t.flows[route{r.Pair, class}]; class != r.class && other != nil && other.weight >= t.flows[r].weight {
			return false
		}
	}
	return true
}

// listLabelledRoutes returns the routes of the rows that have a class, in a fixed order.
func (t *traffic) listLabelledRoutes() []route {
	routes := slices.SortedFunc(maps.Keys(t.flows), func(p, q route) int { return cmp.Or(p.Old-q.Old, p.New-q.New, int(p.class-q.class)) })
	return slices.DeleteFunc(routes, func(r route) bool { return r.class == table.Missing })
}

// sumClassWeights lists only the classes that have weight.
func (t *traffic) sumClassWeights() map[string]float64 {
	weights := map[string]float64{}
	for _, r := range t.listLabelledRoutes() {
		if label, _ := t.outcome(r); t.flows[r].weight > 0 {
			weights[label] += t.flows[r].weight
		}
	}
	return weights
}

// findRarerClass returns the rarer of two classes in the table, and "" if there are more.
func (t *traffic) findRarerClass() string {
	if len(t.classes) != 2 {
		return ""
	}
	if weights := t.sumClassWeights(); weights[t.classes[0]] < weights[t.classes[1]] {
		return t.classes[0]
	}
	return t.classes[1]
}

func (t *traffic) newComparison() *scoring.Comparison {
	comparison := &scoring.Comparison{}
	for _, r := range t.listLabelledRoutes() {
		label, decisions := t.outcome(r)
		f := *t.flows[r]
		if t.hasCounts {
			f.squares = f.weight
		}
		comparison.AddRows(label, decisions, f.weight, f.squares)
	}
	return comparison
}
