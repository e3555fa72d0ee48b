package exporters

import (
	"slices"

	"github.com/beevik/etree"
)

// An element lets an XML tree be built in one expression.
type element struct{ *etree.Element }

// tag takes the attributes as alternating names and values.
func tag(name string, attributes ...string) element {
	e := etree.NewElement(name)
	for pair := range slices.Chunk(attributes, 2) {
		e.CreateAttr(pair[0], pair[1])
	}
	return element{e}
}

func (e element) add(children ...element) element {
	for _, child := range children {
		e.AddChild(child.Element)
	}
	return e
}

func (e element) withText(text string) element {
	e.CreateText(text)
	return e
}

func (p *printer) document(root element) error {
	doc := etree.NewDocument()
	doc.WriteSettings = etree.WriteSettings{CanonicalText: true, CanonicalAttrVal: true}
	doc.CreateProcInst("xml", `version="1.0" encoding="UTF-8"`)
	doc.SetRoot(root.Element)
	doc.IndentWithSettings(&etree.IndentSettings{Spaces: 2, PreserveLeafWhitespace: true})
	for _, cell := range doc.FindElements("//*[text]") { // a DMN cell takes one line
		cell.IndentWithSettings(&etree.IndentSettings{Spaces: etree.NoIndent})
	}
	_, err := doc.WriteTo(&p.out)
	return err
}

func isNotXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff
}
