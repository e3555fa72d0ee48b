package exporters

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

var pmmlFormat = format{
	name: "pmml", summary: "A PMML 4.4 decision list, after a Scorecard for any points",
	extension: ".pmml", commentStart: "<!--", commentEnd: "-->",
	options: append(namingOptions("output field", lower.Outputs),
		plugins.Option{Name: "model", Type: plugins.Text, Default: "tree", Choices: []string{"tree", "ruleset"}, Help: "A TreeModel of one level, or a RuleSetModel, of which PMML4S gives no rule"}),
	hasReasonCodes: true, write: writePMML,
}

type pmml struct {
	*printer
	fields map[*lower.Feature]string // the field that tests and formulas read
	taken  map[string]bool           // the names of all fields
}

var pmmlLiterals = literals{number: phrase.Number, text: asIs, boolean: asIs}

func writePMML(p *printer) error {
	target, columns := p.Source.Target.Column, p.columnsBy(func(f *lower.Feature) string { return f.Column })
	columns[target] = target
	err := cmp.Or(
		p.refuseOptions(`[^\p{C}]+`, "outcome", lower.Outputs...),
		p.refuseCollisions(columns, asIs),
		p.refuseRunes("PMML", true, isNotXML))
	if err != nil {
		return err
	}
	m := &pmml{printer: p}
	m.nameFields()
	classes := tag("DataField", "name", target, "optype", "categorical", "dataType", "string")
	for _, class := range p.Source.Target.Classes {
		classes.add(tag("Value", "value", class))
	}
	root := tag("PMML", "xmlns", "http://www.dmg.org/PMML-4_4", "version", "4.4").add(
		tag("Header", "description", p.heading()).add(tag("Application", "name", "nrhost")),
		tag("DataDictionary", "numberOfFields", strconv.Itoa(len(p.Inputs)+1)).add(classes).add(each(p.Inputs, dataField)...))
	if p.Has(func(f *lower.Feature) bool { return f.Expression != nil }) {
		if err := m.addFunctions(root); err != nil {
			return err
		}
	}
	inOnePiece(root.add(m.model()).Element)
	return p.document(root)
}

// inOnePiece turns texts into CDATA. An XML parser may deliver other text in
// pieces, of which PMML4S keeps only the last.
func inOnePiece(e *etree.Element) {
	children := e.ChildElements()
	if text := e.Text(); len(children) == 0 && len(text) > 1 && !strings.Contains(text, "\r") {
		e.SetCData(text)
	}
	for _, child := range children {
		inOnePiece(child)
	}
}

// nameFields gives an input that must be translated a second field.
func (m *pmml) nameFields() {
	reserved := append(each(m.outputs, m.outputName), m.Source.Target.Column, m.idField())
	for _, f := range m.Inputs {
		if isTranslated(f) {
			reserved = append(reserved, f.Column)
		}
	}
	m.fields = uniqueNames(m.Features(), func(f *lower.Feature) string {
		return pick(isTranslated(f), string(f.Type)+"("+f.Column+")", cmp.Or(f.Column, f.Name))
	}, reserved...)
	m.taken = map[string]bool{}
	for _, name := range slices.AppendSeq(reserved, maps.Values(m.fields)) {
		m.taken[name] = true
	}
}

// reserveField returns a name that no other field has.
func (m *pmml) reserveField(name string) string {
	for m.taken[name] {
		name += "_"
	}
	m.taken[name] = true
	return name
}

func isTranslated(f *lower.Feature) bool {
	return len(f.Aliases) > 0 || isDate(f) || f.Type == ruleset.Boolean
}

// idField holds the deciding rule's id, whether or not that is an output.
func (m *pmml) idField() string {
	return pick(m.gives(lower.RuleID), m.outputName(lower.RuleID), "id("+m.Source.Target.Column+")")
}

// model is the decision list, or a chain of scorecards that ends in it. A
// formula below points is an output of the scorecard above it.
func (m *pmml) model() element {
	target := m.Source.Target.Column
	schema := tag("MiningSchema").add(tag("MiningField", "name", target, "usageType", "target"))
	derived, chain := tag("LocalTransformations"), tag("Segmentation", "multipleModelMethod", "modelChain")
	segment := func(model element) {
		chain.add(tag("Segment", "id", strconv.Itoa(len(chain.Child)+1)).add(tag("True"), model))
	}
	var card element
	for _, f := range m.Features() {
		if !f.Derived() {
			schema.add(tag("MiningField", "name", f.Column, "invalidValueTreatment", "returnInvalid"))
		}
		switch {
		case len(f.Aliases) > 0:
			derived.add(field("DerivedField", m.fields[f], false).add(pmmlAliases(f)))
		case f.Type == ruleset.Boolean:
			derived.add(field("DerivedField", m.fields[f], false).add(mapValues(f.Column, "spelling", "truth", "string", truths)))
		case isDate(f):
			derived.add(field("DerivedField", m.fields[f], true).add(apply("moment", fieldRef(f.Column))))
		case len(f.Items) > 0:
			card = m.scorecard(f)
			segment(card)
		case f.Derived() && card.Element == nil:
			derived.add(field("DerivedField", m.fields[f], true).add(m.formula(f)))
		case f.Derived():
			m.addAfterScorecard(card, f)
		}
	}
	name := commentText(cmp.Or(m.Source.Name, target))
	transformations := pick(len(derived.Child) > 0, []element{derived}, nil)
	if card.Element == nil {
		return m.list(name, append([]element{schema, m.output()}, transformations...)...)
	}
	var tested []*lower.Feature
	for _, rule := range m.Rules {
		tested = append(tested, each(rule.Tests, func(t lower.Test) *lower.Feature { return t.Feature })...)
	}
	inner := tag("MiningSchema").add(tag("MiningField", "name", target, "usageType", "target"))
	m.addFields(inner, append(tested, m.listOutputFeatures()...))
	segment(m.list(name+" rules", inner, m.output()))
	return tag("MiningModel", "modelName", name, "functionName", "classification").add(schema).add(transformations...).add(chain)
}

// addFields adds to a segment's schema the features that it lacks.
func (m *pmml) addFields(schema element, features []*lower.Feature) {
	has := map[string]bool{}
	for _, e := range schema.ChildElements() {
		has[e.SelectAttrValue("name", "")] = true
	}
	for _, f := range features {
		if !has[m.fields[f]] {
			has[m.fields[f]] = true
			schema.add(tag("MiningField", "name", m.fields[f]))
		}
	}
}

func field(kind, name string, numeric bool, attributes ...string) element {
	return tag(kind, append([]string{"name", name, "optype", pick(numeric, "continuous", "categorical"), "dataType", pick(numeric, "double", "string")}, attributes...)...)
}

func newIntermediateField(name string, isNumeric bool, value element) element {
	return field("OutputField", name, isNumeric, "feature", "transformedValue", "isFinalResult", "false").add(value)
}

func (m *pmml) output() element {
	fields := tag("Output")
	id := field("OutputField", m.idField(), false, "feature", "entityId")
	if m.gives(lower.Decision) {
		fields.add(field("OutputField", m.outputName(lower.Decision), false, "feature", "predictedValue"))
	}
	if !m.gives(lower.RuleID) {
		id.CreateAttr("isFinalResult", "false")
	}
	fields.add(id)
	for _, output := range m.outputs {
		if output == lower.Decision || output == lower.RuleID {
			continue
		}
		value := m.lookUpResult(output)
		if output == lower.ReasonCodes {
			// Empty text for no code; the lookup is built twice, since an element has one parent.
			value = apply("if", apply("isMissing", value), pmmlText(""), m.lookUpResult(output))
		}
		fields.add(field("OutputField", m.outputName(output), lower.IsNumeric(output), "feature", "transformedValue").add(value))
	}
	return fields
}

// lookUpResult gives an output by the deciding rule's id.
func (m *pmml) lookUpResult(output string) element {
	feature, featureRules := m.FindOutputFeature(output)
	switch {
	case output == lower.Version:
		return pmmlText(m.Version)
	case len(featureRules) == len(m.Rules):
		return fieldRef(m.fields[feature])
	}
	var rows [][2]string
	for _, rule := range m.Rules {
		if constant := m.writeResult(rule, output, pmmlLiterals, func(*lower.Feature) string { return "" }); constant != "" {
			rows = append(rows, [2]string{rule.ID, constant})
		}
	}
	dataType := pick(lower.IsNumeric(output), "double", "string")
	constants := pick(rows == nil, tag("Constant", "dataType", dataType, "missing", "true"), mapValues(m.idField(), "rule", "value", dataType, rows))
	if feature == nil {
		return constants
	}
	ids := each(featureRules, func(rule lower.Rule) element { return pmmlText(rule.ID) })
	return apply("if", apply("isIn", fieldRef(m.idField())).add(ids...), fieldRef(m.fields[feature]), constants)
}

// truths are the spellings of a boolean. Its field is a string, since PMML4S
// cannot load a boolean for which some text stands for missing.
var truths = [][2]string{
	{"true", "true"}, {"True", "true"}, {"TRUE", "true"}, {"1", "true"}, {"1.0", "true"},
	{"false", "false"}, {"False", "false"}, {"FALSE", "false"}, {"0", "false"}, {"0.0", "false"},
}

// dataField lists no valid categories, which would make an unseen one invalid.
func dataField(f *lower.Feature) element {
	e := field("DataField", f.Column, f.Type == ruleset.Number)
	if f.Type == ruleset.Boolean {
		for _, truth := range truths {
			if !slices.Contains(f.Missing, truth[0]) {
				e.add(tag("Value", "value", truth[0]))
			}
		}
	}
	for _, value := range slices.Concat([]string{""}, f.Missing, pick(f.Type == ruleset.Number, []string{"NaN"}, nil)) {
		e.add(tag("Value", "value", value, "property", "missing"))
	}
	return e
}

// pmmlAliases maps a spelling to its category, and leaves other values alone.
func pmmlAliases(f *lower.Feature) element {
	rows := each(f.Aliases, func(a ruleset.Alias) [2]string { return [2]string{a.Spelling, a.Value} })
	lookUp := func() element { return mapValues(f.Column, "spelling", "category", "string", rows) }
	return apply("if", apply("isMissing", lookUp()), fieldRef(f.Column), lookUp())
}

// mapValues looks a field up in a table of two columns.
func mapValues(field, from, to, dataType string, rows [][2]string) element {
	table := tag("InlineTable")
	for _, row := range rows {
		table.add(tag("row").add(tag(from).withText(row[0]), tag(to).withText(row[1])))
	}
	return tag("MapValues", "outputColumn", to, "dataType", dataType).add(tag("FieldColumnPair", "field", field, "column", from), table)
}

func apply(function string, arguments ...element) element {
	return tag("Apply", "function", function).add(arguments...)
}

func fieldRef(name string) element { return tag("FieldRef", "field", name) }
