package exporters

import (
	"regexp"

	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
)

// refuseCollisions refuses an output whose name is empty, or is taken by
// another output or by a column. Taken holds the columns by their folded names
// in the format.
func (p *printer) refuseCollisions(taken map[string]string, fold func(string) string) error {
	earlier := map[string]string{}
	for _, output := range p.outputs {
		name := p.outputName(output)
		if name == "" {
			return plugins.Refuse("option %s cannot be empty", output)
		}
		if column, is := taken[fold(name)]; is {
			return plugins.Refuse("the output %q collides with the column %q; rename it with %s", name, column, setting.With(setting.Set, output+"=NAME"))
		}
		if other, is := earlier[fold(name)]; is {
			return plugins.Refuse("options %s and %s must differ", other, output)
		}
		earlier[fold(name)] = output
	}
	return nil
}

// refuseOptions refuses an option whose value is not a name in the format.
func (p *printer) refuseOptions(pattern, example string, names ...string) error {
	fit := regexp.MustCompile("^(?:" + pattern + ")$")
	for _, name := range names {
		if !fit.MatchString(p.options[name]) {
			return plugins.Refuse("option %s must be a name such as %s, not %q", name, example, p.options[name])
		}
	}
	return nil
}

// refuseRunes refuses rules with a category, class or id that the format
// cannot hold. With columns set, the same goes for the columns' names.
func (p *printer) refuseRunes(format string, columns bool, unfit func(rune) bool) error {
	var err error
	check := func(what string, texts ...string) {
		for _, text := range texts {
			for _, r := range text {
				if err == nil && unfit(r) {
					err = plugins.Refuse("%s cannot hold the character %U, which is in the %s %q", format, r, what, text)
				}
			}
		}
	}
	check("class", p.Source.Target.Classes...)
	check("column", pick(columns, p.Source.Target.Column, ""))
	for _, f := range p.Inputs {
		check("column", pick(columns, f.Column, ""))
		check("missing text", f.Missing...)
		for _, alias := range f.Aliases {
			check("alias", alias.Spelling, alias.Value)
		}
	}
	for _, f := range p.Derived {
		for _, reason := range f.Ranking {
			check("reason code", reason.Code)
		}
		for _, item := range f.Items {
			for _, t := range item.When {
				check("category", t.Texts...)
			}
		}
	}
	check("version", p.Version)
	for _, rule := range p.Rules {
		check("rule id", rule.ID)
		if p.gives(lower.ReasonCodes) {
			codes, _ := p.Result(rule, lower.ReasonCodes).([]string)
			check("reason code", codes...)
		}
		for _, t := range rule.When {
			check("category", t.Texts...)
		}
	}
	return err
}

func isNUL(r rune) bool { return r == 0 }
