package exporters

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
)

// A decisionTable gives each of its parts an id, without which Camunda does not load it.
type decisionTable struct {
	element
	id      string
	columns map[*lower.Feature]int
	counts  map[string]int // by kind of part
}

// newTable starts a table with an input for each of the features.
func (d *dmn) newTable(id string, features []*lower.Feature, rows int) (*decisionTable, error) {
	if rows*len(features) > maxDMNCells {
		return nil, plugins.Refuse("a DMN table of %d rules and %d columns would pass the limit of %d cells", rows, len(features), maxDMNCells)
	}
	t := &decisionTable{tag("decisionTable", "id", id), id, map[*lower.Feature]int{}, map[string]int{}}
	for i, f := range features {
		t.columns[f] = i
		t.input(commentText(cmp.Or(f.Column, f.Name)), feelType(f), d.value(f))
	}
	return t, nil
}

func (t *decisionTable) part(name string, attributes ...string) element {
	t.counts[name]++
	return tag(name, append([]string{"id", fmt.Sprintf("%s-%s%d", t.id, name, t.counts[name])}, attributes...)...)
}

func (t *decisionTable) input(label, typeRef, expression string) {
	t.add(t.part("input", "label", label).add(t.part("inputExpression", "typeRef", typeRef).add(tag("text").withText(expression))))
}

func (t *decisionTable) output(name, typeRef string) {
	t.add(t.part("output", "name", name, "typeRef", typeRef))
}

// cells returns a cell for each input, given merged tests.
func (t *decisionTable) cells(tests []lower.Test) []string {
	cells := slices.Repeat([]string{"-"}, t.counts["input"])
	for _, test := range tests {
		cells[t.columns[test.Feature]] = unaryTests(test)
	}
	return cells
}

func (t *decisionTable) row(cells, results []string, note string) {
	row := t.part("rule")
	for _, cell := range cells {
		row.add(t.part("inputEntry").add(tag("text").withText(cell)))
	}
	for _, result := range results {
		row.add(t.part("outputEntry").add(tag("text").withText(result)))
	}
	t.add(row.add(tag("annotationEntry").add(tag("text").withText(note))))
}
