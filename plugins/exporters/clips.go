package exporters

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
)

// clipsReader checks and translates slots. Its functions are named after record.
//
//go:embed clips_reader.clp
var clipsReader string

//go:embed clips_dates.clp
var clipsDates string

//go:embed clips_formulas.clp
var clipsFormulas string

// clipsTopSalience leaves room below it for ruleset.MaxRules and the default.
const clipsTopSalience = 10_000

var clipsFormat = format{
	name: "clips", summary: "A template and rules for CLIPS",
	extension: ".clp", commentStart: ";",
	options: append(namingOptions("slot", lower.ScalarOutputs),
		plugins.Option{Name: "template", Type: plugins.Text, Default: "record", Help: "The template's name, and the prefix of every other construct"}),
	write: writeCLIPS,
}

type clips struct {
	*printer
	literals
	template  string
	variables map[*lower.Feature]string
}

const clipsName = `[A-Za-z][\w-]*`

var clipsSymbol = regexp.MustCompile("^" + clipsName + "$")

func writeCLIPS(p *printer) error {
	p.alwaysGive(lower.Decision, lower.RuleID)
	// CLIPS obeys a backspace, even in a string in a file.
	err := cmp.Or(
		p.refuseOptions(clipsName, "loan-result", append([]string{"template"}, p.outputs...)...),
		p.refuseCollisions(p.columnsBy(func(f *lower.Feature) string { return f.Name }), asIs),
		p.refuseRunes("CLIPS", false, func(r rune) bool { return r == 0 || r == '\b' }))
	if err != nil {
		return err
	}
	c := &clips{p, literals{number: floatLiteral, text: clipsString, boolean: strings.ToUpper, null: "nil"}, p.options["template"], uniqueNames(p.Features(), variable)}
	c.comment(c.heading(), "",
		"Assert any number of "+c.template+" facts and run. Each gets its "+c.options["decision"]+" and "+c.options["rule"]+".",
		"A missing value is nil. A value of the wrong type is reported on werror,",
		"and its fact stays undecided.")
	c.templates()
	functions := clipsReader + pick(c.Has(isDate), "\n"+clipsDates, "")
	if c.Has(func(f *lower.Feature) bool { return f.Expression != nil }) {
		functions += "\n" + clipsFormulas
	}
	c.line("\n%s", strings.TrimSpace(strings.ReplaceAll(functions, "record", c.template)))
	c.reader()
	for position, rule := range c.Rules {
		c.rule(position, rule)
	}
	return nil
}

// The slots that nrhost adds have a hyphen, which no feature's name has.
func (c *clips) templates() {
	c.line("\n(deftemplate %s", c.template)
	c.line("   (slot record-id (default-dynamic (gensym*))) ; keeps equal records apart")
	for _, f := range c.Inputs {
		c.line("   (slot %s (default ?NONE)) ; %s: %s", f.Name, commentText(f.Column), f.Type)
	}
	c.line("   (slot %s))", strings.Join(each(c.outputs, c.outputName), ")\n   (slot "))
	c.line("\n; An undecided %s, as the rules test it.\n(deftemplate %[1]s-values", c.template)
	for _, f := range c.Features() {
		c.line("   (slot %s)", f.Name)
	}
	c.line("   (slot of-fact))")
}

func (c *clips) reader() {
	var pattern, binds, slots, variables strings.Builder
	for _, f := range c.Inputs {
		variable := "?" + c.variables[f]
		fmt.Fprintf(&pattern, "\n      (%s %s)", f.Name, variable)
		arguments := append([]string{clipsString(f.Name), variable}, c.missing(f)...)
		fmt.Fprintf(&binds, "   (bind %s (%s-%s %s))\n", variable, c.template, f.Type, strings.Join(arguments, " "))
		if len(f.Aliases) > 0 {
			fmt.Fprintf(&binds, "   (switch %s", variable)
			for _, alias := range f.Aliases {
				fmt.Fprintf(&binds, "\n      (case %s then (bind %s %s))", clipsString(alias.Spelling), variable, clipsString(alias.Value))
			}
			binds.WriteString(")\n")
		}
		variables.WriteString(" " + variable)
	}
	c.line("\n(defrule %[1]s-read\n   ?fact <- (%[1]s (%[2]s nil)%[3]s)\n   =>", c.template, c.options["rule"], &pattern)
	c.line("%s   (if (not (member$ invalid (create$%s))) then", &binds, &variables)
	for _, f := range c.Derived {
		c.derive(f)
	}
	for _, f := range c.Features() {
		fmt.Fprintf(&slots, "\n         (%s ?%s)", f.Name, c.variables[f])
	}
	c.line("      (assert (%s-values (of-fact ?fact)%s))))", c.template, &slots)
}

func (c *clips) rule(position int, rule lower.Rule) {
	tests, possible := c.merged("rule", rule.ID, rule.Tests)
	if !possible {
		return
	}
	name := c.template + "/" + rule.ID
	if !clipsSymbol.MatchString(rule.ID) {
		name = fmt.Sprintf("%s/%d", c.template, position+1)
	}
	c.line("")
	c.comment(c.notes(rule)...)
	c.line("(defrule %s\n   (declare (salience %d))", name, min(len(c.Rules)-1, clipsTopSalience)-position)
	slots := each(tests, func(t lower.Test) string { return fmt.Sprintf("\n      (%s %s)", t.Feature.Name, c.constraint(t)) })
	c.line("   ?values <- (%s-values (of-fact ?fact)%s)\n   =>", c.template, strings.Join(slots, ""))
	results := c.results(rule, c.literals, func(f *lower.Feature) string { return "(fact-slot-value ?values " + f.Name + ")" })
	for i, output := range c.outputs {
		results[i] = "(" + c.outputName(output) + " " + results[i] + ")"
	}
	c.line("   (modify ?fact %s)\n   (retract ?values))", strings.Join(results, " "))
}

// constraint relies on & binding tighter than |, except after the variable.
func (c *clips) constraint(t lower.Test) string {
	variable, alternatives := "?"+c.variables[t.Feature], each(t.Values, c.literal)
	if !t.Only {
		all := strings.Join(append([]string{"~nil"}, alternatives...), "&~")
		for _, b := range t.Bounds {
			all += fmt.Sprintf("&:(%s %s %s)", b.Operator, variable, c.number(b.Threshold))
		}
		alternatives = []string{all}
	}
	if t.OrMissing {
		alternatives = slices.Insert(alternatives, 0, "nil")
	}
	return pick(len(t.Bounds) > 0, variable+"&", "") + strings.Join(alternatives, "|")
}

func clipsString(text string) string { return quoted(text, '"', func(rune) string { return "" }) }
