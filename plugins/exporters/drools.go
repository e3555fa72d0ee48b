package exporters

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
)

var droolsFormat = format{
	name: "drools", summary: "A DRL file for Drools 8 and 10",
	extension: ".drl", commentStart: "//",
	options: append(namingOptions("property", lower.ScalarOutputs),
		plugins.Option{Name: "fact", Type: plugins.Text, Help: "Your own class, such as com.acme.Applicant; without it the file declares the type Fact"},
		plugins.Option{Name: "package", Type: plugins.Text, Default: "rules", Help: "The package, which must differ between exports that share a KieBase"},
		plugins.Option{Name: "salience", Type: plugins.Integer, Default: "-1000", Help: "The highest salience in the file; your rules above it prepare the fact"},
		plugins.Option{Name: "agenda-group", Type: plugins.Text, Help: "The agenda group of every rule"},
		plugins.Option{Name: "ruleflow-group", Type: plugins.Text, Help: "The ruleflow group of every rule"}),
	write: writeDrools,
}

// A drools file opens an Assessment whenever a fact changes. The rules for
// points add to it, the first rule that the fact passes fills in its outputs,
// and a last rule copies those to the fact if they differ.
type drools struct {
	*printer
	fact       string
	properties map[*lower.Feature]string
	ruleNames  map[string]bool
	salience   int  // of the next rule
	staged     bool // whether there are any points
	stage      int  // how many features of points are summed
}

func writeDrools(p *printer) error {
	p.alwaysGive(lower.Decision, lower.RuleID)
	d := &drools{printer: p, fact: cmp.Or(p.options["fact"], "Fact"), ruleNames: map[string]bool{}, salience: p.options.Int("salience")}
	d.staged = p.Has((*lower.Feature).IsPoints)
	d.properties = uniqueNames(p.Inputs, property)
	maps.Copy(d.properties, uniqueNames(p.Derived, derivedProperty, append([]string{"fact", "stage"}, lower.Outputs...)...))
	if err := d.refuse(); err != nil {
		return err
	}
	d.comment(d.heading(), "",
		"Insert any number of facts and fire all rules. Once your own rules have prepared",
		"a fact, it gets its "+commas(each(d.outputs, d.outputName))+", and again when it changes.",
		"A decision that you set stays. A missing value is null.")
	d.line("package %s;", p.options["package"])
	d.declarations()
	body := d.capture(func() {
		d.rules()
		d.readers()
	})
	d.out.WriteString(body)
	source := droolsHelpers + "\n" + javaMethodStart.ReplaceAllString(javaFormulas, "function $0")
	if helpers := helpersFor(body, source, "\n\n", javaMethodName); helpers != "" {
		d.line("\n%s", helpers)
	}
	return nil
}

func (d *drools) refuse() error {
	for _, output := range d.outputs {
		if name := d.outputName(output); isWordOf(notProperties, name) || isTakenInConstraints(name) {
			return plugins.Refuse("option %s cannot be %q, which is a keyword or a function in Drools", output, name)
		}
	}
	if d.options["agenda-group"] != "" && d.options["ruleflow-group"] != "" {
		return plugins.Refuse("options agenda-group and ruleflow-group exclude each other")
	}
	const dotted = `[A-Za-z_]\w*(\.[A-Za-z_]\w*)`
	return cmp.Or(
		d.refuseOptions(dotted+"*", "com.acme.loans", "package"),
		d.refuseOptions("|"+dotted+"+", "com.acme.Applicant", "fact"),
		d.refuseOptions(`[\w .-]*`, "scoring", "agenda-group", "ruleflow-group"),
		d.refuseOptions(`[a-z]([a-z0-9]\w*)?`, "loanOutcome", d.outputs...),
		d.refuseCollisions(d.columnsBy(func(f *lower.Feature) string { return d.properties[f] }), asIs),
		d.refuseRunes("Drools", false, isNUL))
}

func (d *drools) declarations() {
	outputs := func(name func(string) string) {
		for _, output := range d.outputs {
			d.line("    %s : %s", name(output), pick(lower.IsNumeric(output), "Double", "String"))
		}
		d.line("end")
	}
	if d.options["fact"] == "" {
		d.line("\ndeclare Fact")
		for _, f := range d.Inputs {
			d.line("    %s : %s // %s", d.properties[f], d.declaredType(f), commentText(f.Column))
		}
		outputs(d.outputName)
	}
	d.line("\n// The work on one fact, from when it changes until it is decided.\ndeclare Assessment\n    fact : %s", d.fact)
	if d.staged {
		d.line("    stage : int // how many sums of points are complete")
	}
	for _, f := range d.Derived {
		d.line("    %s : Double // %s", d.properties[f], commentText(cmp.Or(f.Notation, "points")))
	}
	outputs(asIs)
}

func (d *drools) rules() {
	d.open()
	for i, f := range d.Derived {
		if !f.IsPoints() {
			continue
		}
		name := capital(d.properties[f])
		for _, item := range f.Items {
			d.rule(f.Name+" "+item.ID, d.metadata(item.Reason), d.patterns(item.Tests),
				fmt.Sprintf("$assessment.set%s($assessment.get%[1]s() %s %d);", name, pick(item.Add < 0, "-", "+"), max(item.Add, -item.Add)))
		}
		d.salience--
		d.rule("("+f.Name+" is summed)", nil, d.patterns(nil),
			append(d.formulas("$assessment", d.Derived[i+1:]), fmt.Sprintf("modify($assessment) { setStage(%d) }", d.stage+1))...)
		d.salience--
		d.stage++
	}
	for _, rule := range d.Rules {
		results := d.results(rule, literals{number: floatLiteral, text: consequenceString, null: "null"}, func(f *lower.Feature) string { return d.getter("$assessment", f) })
		for i, output := range d.outputs {
			results[i] = "set" + capital(output) + "(" + results[i] + ")"
		}
		d.rule(rule.ID, append(d.metadata(rule.Reason), d.counts(rule)...), d.patterns(rule.Tests, "rule == null"), "modify($assessment) { "+commas(results)+" }")
		d.salience--
	}
}

// open writes the rules that start and end an assessment. A decision is this
// file's own if the fact's rule is one that gives it.
func (d *drools) open() {
	decision, id := d.outputName(lower.Decision), d.outputName(lower.RuleID)
	ours := []string{id + " == null && " + decision + " == null"}
	for _, class := range d.Source.Target.Classes {
		ids := lower.Test{Only: true}
		for _, rule := range d.Rules {
			if rule.Then == class {
				ids.Values = append(ids.Values, rule.ID)
			}
		}
		if ids.Values != nil {
			ours = append(ours, fmt.Sprintf("%s && (%s == null || %[2]s == %s)", droolsTest(id, ids), decision, constraintString(class)))
		}
	}
	d.line("\n// Starts afresh whenever a fact changes, unless its decision came from elsewhere.")
	d.bareRule("(open)", nil, []string{fmt.Sprintf("$fact : %s( %s ) @watch( * )", d.fact, strings.Join(ours, "\n        || "))},
		slices.Concat([]string{"Assessment assessment = new Assessment();", "assessment.setFact($fact);"}, d.formulas("assessment", d.Derived), []string{"insertLogical(assessment);"})...)
	d.salience--

	differs := each(d.outputs, func(output string) string {
		return fmt.Sprintf("!java.util.Objects.equals($fact.get%s(), $assessment.get%s())", capital(d.outputName(output)), capital(output))
	})
	setters := each(d.outputs, func(output string) string {
		return fmt.Sprintf("set%s($assessment.get%s())", capital(d.outputName(output)), capital(output))
	})
	d.line("\n// Changes the fact only if its outputs differ, so that your rules react once.")
	d.bareRule("(close)", nil, []string{"$assessment : Assessment( rule != null, $subject : fact )", "$fact : " + d.pattern(d.fact, d.checks()) + " from $subject"},
		"delete($assessment);",
		"if ("+strings.Join(differs, "\n        || ")+") {",
		"    modify($fact) { "+commas(setters)+" }",
		"}")
	d.salience--
}

// formulas returns the statements that derive features up to the next sum of points, which they start.
func (d *drools) formulas(assessment string, features []*lower.Feature) []string {
	java := arithmetic{constant: floatLiteral, feature: func(f *lower.Feature) string {
		return pick(isDate(f), d.getter(assessment, f), "operand("+d.getter(assessment, f)+")")
	}}
	var statements []string
	for _, f := range features {
		setter := assessment + ".set" + capital(d.properties[f])
		if f.IsPoints() {
			return append(statements, setter+"("+floatLiteral(float64(f.Base))+");")
		}
		java.calls = helperCalls(f, "", "Math.")
		if value := java.write(f.Expression); f.IsRounded() {
			statements = append(statements, fmt.Sprintf("%s(rounded(%s, %s));", setter, value, floatLiteral(f.Scale())))
		} else {
			statements = append(statements, fmt.Sprintf("%s(known(%s));", setter, value))
		}
	}
	return statements
}

func (d *drools) metadata(reason string) []string {
	return pick(reason == "", nil, []string{"@reason(" + consequenceString(reason) + ")"})
}

func (d *drools) counts(rule lower.Rule) []string {
	confidence, counted := d.Source.Confidence(rule.Rule)
	if !counted {
		return nil
	}
	return []string{"@counts(" + consequenceString(d.countsNote(rule)) + ")", "@confidence(" + floatLiteral(confidence) + ")"}
}

func (d *drools) rule(name string, metadata, patterns []string, actions ...string) {
	d.line("")
	d.bareRule(name, metadata, patterns, actions...)
}

// bareRule names a rule after the target and its id, so that the name outlasts retraining.
func (d *drools) bareRule(name string, metadata, patterns []string, actions ...string) {
	name = strings.Map(func(r rune) rune { return pick(isPlainInDRL(r), r, '_') }, d.Source.Target.Column+": "+name)
	for stem, n := name, len(d.ruleNames); d.ruleNames[name]; n++ {
		name = stem + " " + strconv.Itoa(n)
	}
	d.ruleNames[name] = true
	head := append(slices.Clone(metadata), "salience "+strconv.Itoa(d.salience))
	for _, group := range []string{"agenda-group", "ruleflow-group"} {
		if d.options[group] != "" {
			head = append(head, group+` "`+d.options[group]+`"`)
		}
	}
	const next = "\n    "
	d.line("rule \"%s\"%s\nwhen%s\nthen%s\nend", name, next+strings.Join(head, next), next+strings.Join(patterns, next), next+strings.Join(actions, next))
}
