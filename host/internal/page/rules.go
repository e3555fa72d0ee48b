package page

import (
	"html/template"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
)

// ruleFunctions give the shared templates what they show of the rules.
func ruleFunctions(rules *ruleset.RuleSet) template.FuncMap {
	card, bands := scorecard.Of(rules), map[string]string{}
	if card != nil {
		for position, scores := range card.Bands {
			if scores != "" {
				bands[rules.Rule(position).ID] = card.Score + " is " + scores
			}
		}
	}
	return template.FuncMap{
		"words":     rules.Words,
		"formulas":  func() []formula { return formulas(rules) },
		"scorecard": func() *scorecard.Card { return card },
		"band":      func(rule string) string { return bands[rule] },
	}
}

// A formula is a line of the "formulas" template.
type formula struct {
	Name, Words, Rounding string
	Text                  string // as the rule file has it, unless that is the name
}

// formulas lists those that the decision needs, each after any that it uses.
func formulas(rules *ruleset.RuleSet) (lines []formula) {
	for _, i := range rules.Needed() {
		f := &rules.Features[i]
		if f.Formula == nil {
			continue
		}
		line := formula{Name: rules.Label(i), Words: rules.FormulaWords(f.Formula), Rounding: "rounded to " + figure.Of(f.Decimals, "decimal place")}
		if f.Name != "" {
			line.Text = rules.FormatFormula(f.Formula)
		}
		lines = append(lines, line)
	}
	return lines
}
