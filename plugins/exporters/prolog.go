package exporters

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// prologReader checks and translates the facts. Its predicates are named
// after classify.
//
//go:embed prolog_reader.pl
var prologReader string

// prologDates adds the type date to the reader.
//
//go:embed prolog_dates.pl
var prologDates string

// prologDerived computes formulas and points.
//
//go:embed prolog_derived.pl
var prologDerived string

var prologFormat = format{
	name: "prolog", summary: "A classify/3 predicate for SWI-Prolog and GNU Prolog",
	extension: ".pl", commentStart: "%",
	options: []plugins.Option{
		{Name: "predicate", Type: plugins.Text, Default: "classify", Help: "The predicate's name, and the prefix of its helpers"},
	},
	write: writeProlog,
}

type prolog struct {
	*printer
	literals
	name      string
	variables map[*lower.Feature]string
}

func writeProlog(out *printer) error {
	if err := cmp.Or(out.refuseOptions(`[a-z]\w*`, "classify_loan", "predicate"), out.refuseRunes("Prolog", true, isNUL)); err != nil {
		return err
	}
	p := &prolog{out, literals{number: floatLiteral, text: atom, boolean: asIs}, out.options["predicate"], uniqueNames(out.Features(), variable, "Known")}
	// Before any of the user's text, which SWI would read by the locale.
	p.line(":- if(current_prolog_flag(dialect, swi)).\n:- encoding(utf8).\n:- endif.\n")
	p.comment(p.heading(), "",
		p.name+"(+Facts, -Class, -Rule)", "",
		"Facts is a list with Column=Value or missing(Column) for each column that",
		"the rules use. The first rule that holds gives the Class and its id.")
	gather := fmt.Sprintf("findall(Column-Value, %s_present(Facts, Column, Value), Known)", p.name)
	if len(p.Derived) > 0 {
		gather = strings.Replace(gather, "Known", "Given", 1) + ",\n    " + p.name + "_derive(Given, Known)"
	}
	p.line(`
%[1]s(Facts, Class, Rule) :-
    %[2]s,
    %[1]s_rule(FirstRule, FirstClass, Known),
    !,
    Class = FirstClass,
    Rule = FirstRule.`, p.name, gather)
	if !slices.Equal(p.outputs, []string{lower.Decision, lower.RuleID}) {
		p.outputClauses(gather)
	}
	for _, rule := range p.Rules {
		p.line("")
		p.comment(p.notes(rule)...)
		p.clause("rule", rule.Tests, atom(rule.ID), atom(rule.Then))
	}
	p.derived()
	p.columns()
	p.include(prologReader)
	if p.Has(isDate) {
		p.out.WriteString(strings.ReplaceAll(prologDates, "classify", p.name)) // its first clause continues the reader's last
	}
	if len(p.Derived) > 0 {
		p.include(prologDerived)
	}
	return nil
}

func (p *prolog) include(source string) {
	p.line("\n%s", strings.TrimSpace(strings.ReplaceAll(source, "classify", p.name)))
}

// outputClauses writes the predicate of two arguments, which gives the chosen outputs.
func (p *prolog) outputClauses(gather string) {
	p.line(`
%% %[1]s(+Facts, -Outputs) gives Name=Value or missing(Name) for each of
%% %[3]s.
%[1]s(Facts, Outputs) :-
    %[2]s,
    %[1]s_rule(Rule, _, Known),
    !,
    %[1]s_outputs(Rule, Known, Outputs).
`, p.name, gather, commas(p.outputs))
	for _, rule := range p.Rules {
		var goals []string
		terms := each(p.outputs, func(output string) string {
			switch value := p.Result(rule, output).(type) {
			case *lower.Feature:
				goals = append(goals, fmt.Sprintf("\n    %s_output(%s, %s, Known, %s)", p.name, output, p.key(value), capital(output)))
				return capital(output)
			case nil:
				return "missing(" + output + ")"
			case float64:
				return output + "=" + p.literal(value)
			default:
				return output + "=(" + p.literal(value) + ")" // the atom may be an operator
			}
		})
		p.line("%s_outputs(%s, %s, [%s])%s.", p.name, atom(rule.ID), pick(goals == nil, "_", "Known"), commas(terms), pick(goals == nil, "", " :-"+strings.Join(goals, ",")))
	}
	if p.listOutputFeatures() != nil {
		p.line(`
%[1]s_output(Name, Key, Known, Output) :-
    ( %[1]s_known(Key, Value, Known) -> Output = (Name=Value) ; Output = missing(Name) ).`, p.name)
	}
}

// clause writes a clause whose last argument is the known values, and whose body is the tests.
func (p *prolog) clause(suffix string, tests []lower.Test, arguments ...string) {
	if len(tests) == 0 {
		p.line("%s_%s(%s, _).", p.name, suffix, commas(arguments))
		return
	}
	p.line("%s_%s(%s, Known) :-\n    %s.", p.name, suffix, commas(arguments), strings.Join(each(tests, p.goal), ",\n    "))
}

// key is a feature's key among the known values.
func (p *prolog) key(f *lower.Feature) string {
	return pick(f.Derived(), "derived("+atom(f.Name)+")", atom(f.Column))
}

// derived writes each formula as a term, and each item of points as a clause.
func (p *prolog) derived() {
	if len(p.Derived) == 0 {
		return
	}
	terms := arithmetic{
		feature: func(f *lower.Feature) string { return "value(" + p.key(f) + ")" }, constant: floatLiteral,
		calls: map[ruleset.Op]string{ruleset.OpMin: "min($a, $b)", ruleset.OpMax: "max($a, $b)", ruleset.OpDays: "days($a, $b)", lower.OpExp: "exp($a)"},
	}
	for _, op := range []ruleset.Op{ruleset.OpNegate, ruleset.OpAbs, ruleset.OpYear, ruleset.OpMonth, ruleset.OpDay, ruleset.OpWeekday, ruleset.OpHour} {
		terms.calls[op] = op.String() + "($a)"
	}
	p.facts("derived", "The derived features, in order: points and their base, or a formula and the scale of any rounding.", "", each(p.Derived, func(f *lower.Feature) string {
		switch {
		case f.IsPoints():
			return fmt.Sprintf("%s, points(%d)", atom(f.Name), f.Base)
		case !f.IsRounded():
			return fmt.Sprintf("%s, formula(%s)", atom(f.Name), terms.write(f.Expression))
		}
		return fmt.Sprintf("%s, formula(%s, %s)", atom(f.Name), terms.write(f.Expression), floatLiteral(f.Scale()))
	}))
	for _, f := range p.Derived {
		for _, item := range f.Items {
			p.line("\n%% %s", itemNote(item))
			p.clause("points", item.Tests, atom(f.Name), strconv.Itoa(item.Add))
		}
	}
	if !p.Has(isDate) {
		p.facts("calendar", "No formula reads a date.", "_, _", nil)
	}
	if !p.Has(func(f *lower.Feature) bool { return len(f.Items) > 0 }) {
		p.facts("points", "No feature has points.", "_, _, _", nil)
	}
}

func (p *prolog) goal(t lower.Test) string {
	variable := p.variables[t.Feature]
	known := func(value string) string {
		return fmt.Sprintf("%s_known(%s, %s, Known)", p.name, p.key(t.Feature), value)
	}
	checks := each(p.bounds(variable, t), func(check string) string { return strings.Replace(check, "<=", "=<", 1) })
	switch values := each(t.Values, p.literal); {
	case t.OnlyMissing():
		return `\+ ` + known("_")
	case t.Only && len(values) == 1 && !t.OrMissing:
		return known(values[0])
	case len(values) > 0:
		checks = []string{fmt.Sprintf("%smemberchk(%s, [%s])", pick(t.Only, "", `\+ `), variable, commas(values))}
	}
	switch {
	case len(checks) == 0 && t.OrMissing:
		return "( " + known("_") + " -> true ; true )"
	case len(checks) == 0:
		return known("_")
	case t.OrMissing:
		return "( " + known(variable) + " -> " + commas(checks) + " ; true )"
	}
	return known(variable) + ", " + commas(checks)
}

func (p *prolog) columns() {
	var types, missing, aliases []string
	for _, f := range p.Inputs {
		types = append(types, atom(f.Column)+", "+string(f.Type))
		for _, value := range p.missing(f) {
			missing = append(missing, atom(f.Column)+", "+value)
		}
		for _, day := range f.MissingDays() {
			parts := strings.ReplaceAll(day, "-", ", ")
			missing = append(missing, atom(f.Column)+", date("+parts+")", atom(f.Column)+", date("+parts+", 0, 0, _, _, _, _)")
		}
		for _, alias := range f.Aliases {
			aliases = append(aliases, commas([]string{atom(f.Column), atom(alias.Spelling), atom(alias.Value)}))
		}
	}
	p.facts("column", "The columns that the rules use, and their types.", "_, _", types)
	p.facts("missing", "The values that stand for a missing one.", "_, _", missing)
	p.facts("alias", "Other spellings, and the categories that they stand for.", "_, _, _", aliases)
}

func (p *prolog) facts(suffix, about, blanks string, arguments []string) {
	p.line("\n%% %s", about)
	if arguments == nil {
		p.line("%s_%s(%s) :- fail.", p.name, suffix, blanks)
	}
	for _, list := range arguments {
		p.line("%s_%s(%s).", p.name, suffix, list)
	}
}

// atom leaves other scripts unescaped: GNU Prolog counts bytes where SWI
// counts characters, so no escape means the same in both. Atoms stand only as
// arguments, where an operator needs no brackets.
func atom(text string) string {
	if bareAtom.MatchString(text) {
		return text
	}
	return quoted(text, '\'', func(r rune) string {
		if r < ' ' || r == 0x7f {
			return fmt.Sprintf(`\x%x\`, r)
		}
		return ""
	})
}

var bareAtom = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
