package exporters

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// pmmlFunctions defines the functions that formulas call, each after those that it calls.
//
//go:embed pmml_functions.xml
var pmmlFunctions string

// addFunctions adds the definitions of the functions that the formulas need.
func (m *pmml) addFunctions(root element) error {
	doc := etree.NewDocument()
	if err := doc.ReadFromString(strings.ReplaceAll(pmmlFunctions, "ISO_DATE", "^"+isoDay+isoTime+"$")); err != nil {
		return err
	}
	called := map[string]bool{"moment": m.Has(isDate)}
	note := func(e *etree.Element) {
		for _, call := range e.FindElements(".//Apply") {
			called[call.SelectAttrValue("function", "")] = true
		}
	}
	for _, f := range m.Derived {
		if f.Expression != nil {
			note(tag("formula").add(m.formula(f)).Element)
		}
	}
	for _, definition := range slices.Backward(doc.Root().ChildElements()) {
		if called[definition.SelectAttrValue("name", "")] {
			note(definition)
		} else {
			doc.Root().RemoveChild(definition)
		}
	}
	root.AddChild(doc.Root())
	return nil
}

// addAfterScorecard derives a feature that has no items, as an output of card.
func (m *pmml) addAfterScorecard(card element, f *lower.Feature) {
	output := element{card.SelectElement("Output")}
	outside := slices.DeleteFunc(slices.Clone(f.Uses), func(operand *lower.Feature) bool {
		return slices.ContainsFunc(output.ChildElements(), func(e *etree.Element) bool { return e.SelectAttrValue("name", "") == m.fields[operand] })
	})
	m.addFields(element{card.SelectElement("MiningSchema")}, outside)
	if f.Ranking != nil {
		output.add(newIntermediateField(m.fields[f], false, m.rankReasons(output, f.Ranking)))
	} else {
		output.add(newIntermediateField(m.fields[f], true, m.formula(f)))
	}
}

func (m *pmml) formula(f *lower.Feature) element {
	if f.IsPoints() { // without items
		return pmmlNumber(float64(f.Base))
	}
	if !f.IsRounded() {
		return m.expression(f.Expression)
	}
	return apply("rounded", m.expression(f.Expression), pmmlNumber(f.Scale()))
}

// pmmlCalls are the operations that have a function of another name than their own.
var pmmlCalls = map[ruleset.Op]string{ruleset.OpDivide: "quotient", ruleset.OpMin: "least", ruleset.OpMax: "greatest", ruleset.OpAbs: "magnitude"}

func (m *pmml) expression(e *lower.Expression) element {
	switch e.Op {
	case ruleset.OpNumber:
		return pmmlNumber(e.Number)
	case ruleset.OpFeature:
		return fieldRef(m.fields[e.Feature])
	case ruleset.OpNegate:
		return apply("*", pmmlNumber(-1), m.expression(e.Args[0]))
	case lower.OpExp:
		return apply("exponential", m.expression(e.Args[0]))
	}
	call := apply(cmp.Or(pmmlCalls[e.Op], e.Op.String()), each(e.Args, m.expression)...)
	if e.Op == ruleset.OpAdd || e.Op == ruleset.OpSubtract || e.Op == ruleset.OpMultiply {
		call.CreateAttr("invalidValueTreatment", "asMissing") // NaN, out of an infinity
	}
	return call
}

func pmmlNumber(x float64) element {
	return tag("Constant", "dataType", "double").withText(phrase.Number(x))
}

func pmmlText(text string) element { return tag("Constant", "dataType", "string").withText(text) }
