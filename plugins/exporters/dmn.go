package exporters

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// maxDMNCells bounds a table, which has a cell for every rule and feature
// however few of them each rule tests.
const maxDMNCells = 1_000_000

var dmnFormat = format{
	name: "dmn", summary: "A DMN 1.3 decision table with the first-hit policy",
	extension: ".dmn", commentStart: "<!--", commentEnd: "-->",
	options: []plugins.Option{
		{Name: "engine", Type: plugins.Text, Default: "standard", Choices: []string{"standard", "camunda"}, Help: "With camunda, expressions put names in backticks, as Camunda needs for one with a space"},
	},
	write: writeDMN,
}

// A dmn model has an input for each column, a decision for each date and each
// derived feature, and one for the rules.
type dmn struct {
	*printer
	names map[*lower.Feature]string // of the inputs and the derived features
	dates map[*lower.Feature]string // of the decisions that parse the dates
	ids   map[*lower.Feature]string
}

func writeDMN(p *printer) error {
	if p.options["engine"] == "camunda" {
		if err := p.refuseRunes("Camunda", false, isNotXML); err != nil {
			return err
		}
	}
	d := &dmn{printer: p, ids: map[*lower.Feature]string{}}
	target := d.nameFeatures()
	model := commentText(cmp.Or(p.Source.Name, target))
	root := tag("definitions", "xmlns", "https://www.omg.org/spec/DMN/20191111/MODEL/",
		"id", "rules", "name", model, "namespace", "urn:nrhost:"+url.PathEscape(model), "exporter", "nrhost").
		add(tag("description").withText(p.heading()))
	for n, f := range p.Features() {
		d.ids[f] = pick(f.Derived(), "derived", "input") + strconv.Itoa(n+1)
	}
	for _, f := range p.Inputs {
		if d.names[f] != f.Column {
			p.warnings = append(p.warnings, fmt.Sprintf("the column %q is the input %q, since FEEL does not allow its name", f.Column, d.names[f]))
		}
		// An input that may also come as text or digits has no one type.
		given := pick(f.Type == ruleset.Category || isDate(f) || len(f.Missing) > len(f.Codes), "Any", feelType(f))
		root.add(tag("inputData", "id", d.ids[f], "name", d.names[f], "label", commentText(f.Column)).add(tag("variable", "name", d.names[f], "typeRef", given)))
	}
	rules, err := d.rules(target)
	if err != nil {
		return err
	}
	root.add(rules)
	for _, f := range p.Features() {
		switch {
		case isDate(f):
			root.add(d.literalDecision("date-"+d.ids[f], d.dates[f], "Any", []element{d.requires(f)}, feelDate(f, d.use(d.names[f]))))
		case f.Expression != nil:
			root.add(d.literalDecision(d.ids[f], d.names[f], "number", each(f.Uses, d.requiresValue), d.formula(f)))
		case f.IsPoints():
			points, err := d.points(f)
			if err != nil {
				return err
			}
			root.add(points)
		}
	}
	return p.document(root)
}

// nameFeatures names the inputs and the decisions, and returns the name of the target's.
func (d *dmn) nameFeatures() string {
	isCalibrated := d.gives(lower.Probability) && d.Source.Target.Calibration != nil
	name := func(text string) string {
		name := feelName(text)
		if len(d.Derived) > 0 && isWordOf(feelFormulaFunctions, name) || name == "exp" && isCalibrated {
			return name + "_"
		}
		return name
	}
	target := name(d.Source.Target.Column)
	d.names = uniqueNames(d.Features(), func(f *lower.Feature) string { return name(cmp.Or(f.Column, f.Name)) }, target)
	dates := slices.DeleteFunc(slices.Clone(d.Inputs), func(f *lower.Feature) bool { return !isDate(f) })
	d.dates = uniqueNames(dates, func(f *lower.Feature) string { return name(f.Name + "_parsed") }, append(slices.Collect(maps.Values(d.names)), target)...)
	return target
}

func (d *dmn) requires(f *lower.Feature) element {
	return tag("informationRequirement").add(tag(pick(f.Derived(), "requiredDecision", "requiredInput"), "href", "#"+d.ids[f]))
}

// requiresValue asks for a date as it is once parsed.
func (d *dmn) requiresValue(f *lower.Feature) element {
	if isDate(f) {
		return tag("informationRequirement").add(tag("requiredDecision", "href", "#date-"+d.ids[f]))
	}
	return d.requires(f)
}

func (d *dmn) literalDecision(id, name, typeRef string, requirements []element, text string) element {
	return tag("decision", "id", id, "name", name).add(tag("variable", "name", name, "typeRef", typeRef)).
		add(requirements...).add(tag("literalExpression", "id", id+"-value").add(tag("text").withText(text)))
}

// rules is the first-hit table. Its last input is whether every value has its type.
func (d *dmn) rules(target string) (element, error) {
	tested := map[*lower.Feature]bool{}
	for _, rule := range d.Rules {
		for _, t := range rule.Tests {
			tested[t.Feature] = true
		}
	}
	table, err := d.newTable("table", slices.DeleteFunc(d.Features(), func(f *lower.Feature) bool { return !tested[f] }), len(d.Rules)-1)
	if err != nil {
		return element{}, err
	}
	table.CreateAttr("hitPolicy", "FIRST")
	checks := each(d.Inputs, func(f *lower.Feature) string { return feelCheck(f, d.use(d.names[f])) })
	table.input("Every value has its type", "boolean", "("+cmp.Or(strings.Join(checks, " and "), "true")+") = true")
	for _, output := range d.outputs {
		table.output(output, pick(lower.IsNumeric(output), "number", "string"))
	}
	table.add(tag("annotation", "name", "Reason"))

	// A value of the wrong type would fail every test, and get the default.
	cells := table.cells(nil)
	cells[len(cells)-1] = "false"
	table.row(cells, slices.Repeat([]string{"null"}, len(d.outputs)), "A value has the wrong type, so nothing is decided")
	for _, rule := range d.Rules {
		if tests, possible := d.merged("rule", rule.ID, rule.Tests); possible {
			table.row(table.cells(tests), d.results(rule, feelLiterals, d.value), strings.Join(d.notes(rule), "; "))
		}
	}
	outputFeatures := d.listOutputFeatures()
	required := slices.DeleteFunc(d.Features(), func(f *lower.Feature) bool { return f.Derived() && !tested[f] && !slices.Contains(outputFeatures, f) })
	return tag("decision", "id", "decision", "name", target).add(tag("variable", "name", target)).add(each(required, d.requires)...).add(table.element), nil
}

// points is a table that collects the items that pass, and sums them.
func (d *dmn) points(f *lower.Feature) (element, error) {
	table, err := d.newTable(d.ids[f]+"-table", f.Uses, len(f.Items))
	if err != nil {
		return element{}, err
	}
	table.CreateAttr("hitPolicy", "COLLECT")
	table.CreateAttr("aggregation", "SUM")
	if len(f.Uses) == 0 {
		table.input("Always", "boolean", "true")
	}
	table.output(d.names[f], "number")
	table.add(tag("annotation", "name", "Reason"))
	table.row(table.cells(nil), []string{strconv.Itoa(f.Base)}, "The sum starts at "+strconv.Itoa(f.Base))
	for _, item := range f.Items {
		if tests, possible := d.merged("item", item.ID, item.Tests); possible {
			table.row(table.cells(tests), []string{strconv.Itoa(item.Add)}, itemNote(item))
		}
	}
	return tag("decision", "id", d.ids[f], "name", d.names[f]).add(tag("variable", "name", d.names[f], "typeRef", "number")).
		add(each(f.Uses, d.requires)...).add(table.element), nil
}

// value is a feature as tests and formulas see it.
func (d *dmn) value(f *lower.Feature) string {
	if f.Derived() {
		return d.use(d.names[f])
	}
	return feelValue(f, d.use(d.names[f]))
}

// use writes a name in an expression.
func (d *dmn) use(name string) string {
	return pick(d.options["engine"] == "camunda", "`"+name+"`", name)
}
