package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// dropIgnoredRules takes from the prior the points and rules that test a column
// which is left out. It refuses to drop a locked rule.
func (g *generation) dropIgnoredRules() error {
	prior := g.Prior.Clone()
	g.Prior = prior
	for _, column := range g.Ignore {
		feature, err := infer.FindFeature(prior.Features, column)
		if err != nil {
			continue
		}
		needsColumn := func(t ruleset.Test) bool { return slices.Contains(prior.Inputs(t.Feature), feature) }
		for i := range prior.Features {
			f := &prior.Features[i]
			f.Points = slices.DeleteFunc(slices.Clone(f.Points), func(item ruleset.Item) bool { return slices.ContainsFunc(item.When, needsColumn) })
		}
		var kept []ruleset.Rule
		for _, rule := range prior.Rules {
			switch id := phrase.Printable(rule.ID); {
			case !slices.ContainsFunc(rule.When, needsColumn):
				kept = append(kept, rule)
			case rule.Locked:
				return fmt.Errorf("the prior's locked rule %s tests %q, which %s leaves out", id, column, setting.Ignore)
			default:
				g.notices = append(g.notices, fmt.Sprintf("the prior's rule %s tests %q, which is now left out, so it is dropped", id, column))
			}
		}
		prior.Rules = kept
	}
	return nil
}

// needsIgnored reports whether one of the prior's formulas, as NAME=FORMULA, uses a column that is left out.
func (g *generation) needsIgnored(named string) bool {
	_, text, _ := strings.Cut(named, "=")
	formula, err := g.Prior.ParseFormula(text)
	return err == nil && slices.ContainsFunc(g.Ignore, func(column string) bool {
		ignored, err := infer.FindFeature(g.Prior.Features, column)
		return err == nil && slices.ContainsFunc(formula.Features(), func(f int) bool { return slices.Contains(g.Prior.Inputs(f), ignored) })
	})
}

// declarePrior has the table read as the prior reads it.
func declarePrior(prior *ruleset.RuleSet, o *input.LearnOptions) {
	o.Target, o.Classes = cmp.Or(o.Target, prior.Target.Column), prior.Target.Classes
	tested := prior.TestedCategories()
	for _, i := range prior.Used() {
		declared := prior.Features[i]
		if declared.Type == ruleset.Category {
			declared.Values = slices.Compact(slices.Sorted(slices.Values(slices.Concat(declared.Values, tested[i]))))
		}
		o.Declared = append(o.Declared, declared)
	}
}
