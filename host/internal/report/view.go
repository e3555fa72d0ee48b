package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/host/internal/reservoir"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
)

// With more classes than a matrix can show, the commonest mistakes are listed.
const (
	maxMatrixClasses      = 16
	maxPhoneMatrixClasses = 4
	maxMistakes           = 25
)

var functions = template.FuncMap{
	"px":           func(x float64) string { return strconv.FormatFloat(x, 'f', 1, 64) },
	"width":        func(share float64) template.CSS { return template.CSS(fmt.Sprintf("%.2f%%", 100*share)) },
	"wholePercent": wholePercent,
}

// view is what the templates see.
type view struct {
	About
	Title string
	Rules *ruleset.RuleSet
	Unit  string // what shares are shares of: "rows" or "weight"

	// Lead holds the validated figures if there are any, and else is Table.
	Table, Lead basis
	Positive    *scoring.ClassScore // of Lead

	Lines    []ruleLine
	Matrix   [][]confusion
	Mistakes []confusion
	Listed   bool // a phone, at least, gets lists in place of the matrix
	Growth   *curve

	Cutoffs []scoring.Cutoff
	Review  []scorecard.ReviewedGroup

	Gains, Calibration *curve
	Observed           basis    // of the Calibration
	Miscalibrated      []string // the rules whose stated rate is outside the interval of their observed one
	Scores             []classScores

	Distributions []distribution
	Undrawn       int
	SampleRows    int64 // 0 when the distributions show every row
	Untested      []string
	Drawing       *drawing
	Pruning       *curve
	Form          form
}

// A basis is figures, with the label that says which rows they are from.
type basis struct {
	*scoring.Score
	Label string // empty if the page has only one kind of rows
}

type ruleLine struct {
	scoring.RuleScore
	Definition *ruleset.Rule
}

// A confusion is the rows of one class that get one decision.
type confusion struct {
	Actual, Decided string
	Weight          float64
	Share           float64 // of the actual class
}

func (r *Report) view(about About) *view {
	v := &view{About: about, Title: cmp.Or(r.rules.Name, r.rules.Target.Column), Rules: r.rules, Unit: "rows", Form: newForm(r.rules, r.sample)}
	if r.counted.Default.Weights != nil {
		v.Unit = "weight"
	}
	v.chooseBases(r.Score)
	v.Cutoffs, v.Review = r.Cutoffs, r.Review
	for position, figures := range r.Score.ByRule {
		v.Lines = append(v.Lines, ruleLine{figures, r.rules.Rule(position)})
	}
	matrix := confusions(v.Lead.Score)
	v.Mistakes, v.Listed = mistakes(matrix), len(matrix) > maxPhoneMatrixClasses
	if len(matrix) <= maxMatrixClasses {
		v.Matrix = matrix
	}
	if r.rules.Target.Score == "" {
		v.Growth = growthCurve(r.counted)
	}
	if positive, known := v.Lead.Class(r.rules.Target.Positive); known {
		v.Positive = &positive
	}
	if v.Lead.Ranking != nil {
		v.Gains, v.Calibration = gainsCurve(v.Lead.Gains, v.Lead.Positive), calibrationCurve(v.Observed.ByRule)
		v.Miscalibrated = listMiscalibrated(v.Observed.ByRule)
		v.Scores = scoresByClass(r.rules, r.sample)
	}
	v.addColumns(r.sample)
	if about.Network != nil {
		v.Drawing, v.Pruning = draw(about.Network, r.rules.Target.Classes), pruningCurve(about.Network.Pruning)
	}
	return v
}

func (v *view) chooseBases(table *scoring.Score) {
	v.Table = basis{Score: table}
	if v.TrainingRows > 0 {
		v.Table.Label = "training rows"
	}
	v.Lead, v.Observed = v.Table, v.Table
	if v.Validation == nil {
		return
	}
	v.Lead = basis{v.Validation.Score, "validated"}
	if len(v.Lead.ByRule) > 0 { // folds and a split in time test other rules than these
		v.Observed = v.Lead
	}
}

func (v *view) addColumns(s *sample) {
	tests, used := v.Rules.Tests(), v.Rules.Used()
	for _, feature := range s.drawn {
		v.Distributions = append(v.Distributions, newDistribution(v.Rules, s, feature, tests[feature]))
	}
	v.Undrawn = s.undrawn
	if s.Seen > reservoir.Size {
		v.SampleRows = reservoir.Size
	}
	for i, feature := range v.Rules.Features {
		if _, isUsed := slices.BinarySearch(used, i); !isUsed && !feature.Derived() {
			v.Untested = append(v.Untested, feature.Column)
		}
	}
}

func confusions(score *scoring.Score) [][]confusion {
	matrix := make([][]confusion, len(score.Classes))
	for actual, row := range score.Confusion {
		total := sum(row)
		for decided, weight := range row {
			matrix[actual] = append(matrix[actual], confusion{score.Classes[actual].Class, score.Classes[decided].Class, weight, ratio(weight, total)})
		}
	}
	return matrix
}

func mistakes(matrix [][]confusion) []confusion {
	wrong := slices.DeleteFunc(slices.Concat(matrix...), func(c confusion) bool { return c.Weight == 0 || c.Actual == c.Decided })
	slices.SortStableFunc(wrong, func(a, b confusion) int { return cmp.Compare(b.Weight, a.Weight) })
	return wrong[:min(len(wrong), maxMistakes)]
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

// ratio is 0 for a part of nothing.
func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
