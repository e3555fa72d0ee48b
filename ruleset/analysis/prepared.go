package analysis

import (
	"context"
	"slices"

	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// prepared is what all explanations have in common.
type prepared struct {
	rules         *ruleset.RuleSet
	used, derived []int    // the features that are needed
	tested        []int    // the features that the rules themselves test
	subjects      []string // by feature, such as `age is `

	space      *solver.Space  // nil if the rules are too large for one
	live       []*solver.Box  // the rules not known to be dead, and the default
	axes       []*solver.Axis // by feature
	quoted     [][]string     // by axis and cell, a listed category in words
	features   []int          // by axis
	alike      [][]int        // by axis and cell, a number shared by cells that get the same reasons
	unlike     [][]int        // by axis, each such number but that of the missing cell
	testedAxes []int
	keyed      bool // the cells of the tested axes fit in one number

	hasCodes    bool // see [scorecard.HasReasonCodes]
	hasPrefixes bool
	ruleFacts   []ruleFacts // by position
	prefixes    []string    // by feature, the code and text that start an adverse reason

	score       int                    // the feature, or -1
	attribution *scorecard.Attribution // nil without a score of points
	rangeByCell [][]int                // by column of the attribution
}

// ruleFacts say how the decisions of one rule are explained.
type ruleFacts struct {
	isAdverse, isExplainedByPoints bool
	codes                          []string // unless isExplainedByPoints
}

func prepare(rules *ruleset.RuleSet) *prepared {
	p := &prepared{rules: rules, used: rules.Used(), subjects: make([]string, len(rules.Features))}
	p.axes = make([]*solver.Axis, len(rules.Features))
	p.score, p.attribution, p.prefixes = rules.ScoreFeature(), scorecard.NewAttribution(rules), make([]string, len(rules.Features))
	p.hasCodes = scorecard.HasReasonCodes(rules)
	for position := range len(rules.Rules) + 1 {
		facts := ruleFacts{isAdverse: scorecard.IsAdverse(rules, position), isExplainedByPoints: scorecard.IsExplainedByPoints(rules, position)}
		if p.hasCodes && !facts.isExplainedByPoints {
			facts.codes = scorecard.ListRuleCodes(rules, position)
		}
		p.ruleFacts = append(p.ruleFacts, facts)
	}
	for _, feature := range rules.Needed() {
		p.subjects[feature], p.prefixes[feature] = subject(rules, feature), scorecard.FormatReasonPrefix(&rules.Features[feature])
		if rules.Features[feature].Derived() {
			p.derived = append(p.derived, feature)
		}
	}
	p.hasPrefixes = slices.ContainsFunc(p.prefixes, func(prefix string) bool { return prefix != "" })
	for _, rule := range rules.Rules {
		for _, t := range rule.When {
			p.tested = append(p.tested, t.Feature)
		}
	}
	p.tested = slices.Compact(slices.Sorted(slices.Values(p.tested)))
	s := solver.New(context.Background(), DefaultLimit, nil, rules)
	if s == nil {
		return p
	}
	p.space, s.Left = s.Space, explainLimit
	boxes := s.Lists[0].Boxes
	for i, b := range boxes {
		if i == len(rules.Rules) || fires(s, boxes, i) != solver.None {
			p.live = append(p.live, b)
		}
	}
	p.features, p.alike = make([]int, len(s.Axes)), make([][]int, len(s.Axes))
	p.unlike = make([][]int, len(s.Axes))
	for i, a := range s.Axes {
		_, p.features[i] = a.Declaration()
		p.quoted = append(p.quoted, make([]string, len(a.Cells)))
		for text, cell := range a.ByText {
			p.quoted[i][cell] = valueWords(&a.Feature, ruleset.Value{Present: true, Text: text})
		}
	}
	for feature := range p.axes {
		p.axes[feature] = s.Lists[0].Axis(feature)
	}
	keys := 1.0
	for _, feature := range p.tested {
		a := p.axes[feature]
		if slices.Contains(p.testedAxes, a.Index) {
			continue
		}
		p.testedAxes, p.alike[a.Index] = append(p.testedAxes, a.Index), alikeCells(s.Space, a, p.live)
		for cell, number := range p.alike[a.Index] {
			if cell == number && cell != solver.MissingCell && a.All.Has(cell) {
				p.unlike[a.Index] = append(p.unlike[a.Index], cell)
			}
		}
		keys *= float64(len(a.Cells))
	}
	p.keyed = keys < 1<<62 && len(p.live) <= searchedRules
	p.prepareScore()
	return p
}

// alikeCells numbers an axis's cells. Categories that no rule tells apart share a number.
func alikeCells(sp *solver.Space, a *solver.Axis, rules []*solver.Box) []int {
	numbers := make([]int, len(a.Cells))
	for cell := range numbers {
		numbers[cell] = cell
	}
	if a.Type == ruleset.Category {
		for _, part := range partition(sp, rules, a.Index) {
			part.Drop(solver.MissingCell)
			for cell := range part.Cells() {
				numbers[cell] = part.First()
			}
		}
	}
	return numbers
}
