package eval

import (
	"slices"

	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/ruleset"
)

// A prober asks expr's VM which cells each test passes. It asks only where
// the answer can change, so its work grows with the size of the rule file.
type prober struct {
	writer  sourceWriter
	config  *conf.Config
	machine vm.VM
	env     map[string]any
	known   map[string][]change // by a test's source
}

func newProber(rules *ruleset.RuleSet) *prober {
	return &prober{writer: newSourceWriter(rules), config: conf.CreateNew(), env: map[string]any{}, known: map[string][]change{}}
}

// An answer is what a test says from a cell on, up to the next answer's cell.
type answer struct {
	at     cell
	passes bool
}

func (p *prober) changes(a *axis, t ruleset.Test) ([]change, error) {
	source := p.writer.test(t)
	if changes, ok := p.known[source]; ok {
		return changes, nil
	}
	answers, err := p.answers(a, t)
	if err != nil {
		return nil, err
	}
	var changes []change
	passing := true
	for _, answer := range answers {
		switch {
		case passing && !answer.passes:
			changes = append(changes, change{at: answer.at, failures: +1})
		case !passing && answer.passes:
			changes = append(changes, change{at: answer.at, failures: -1})
		}
		passing = answer.passes
	}
	p.known[source] = changes
	return changes, nil
}

// answers runs a test on its probes. It takes a long list a stretch at a time,
// because expr reads the whole list for each answer.
func (p *prober) answers(a *axis, t ruleset.Test) ([]answer, error) {
	const stretchCells = 16
	var answers []answer
	probed, listed := a.probes(t)
	for stretch := range slices.Chunk(probed, stretchCells) {
		tree, err := parser.ParseWithConfig(p.writer.test(a.shorten(t, stretch, listed)), p.config)
		if err != nil {
			return nil, err
		}
		program, err := compiler.Compile(tree, nil)
		if err != nil {
			return nil, err
		}
		for _, c := range stretch {
			p.env[p.writer.variable(t.Feature)] = a.sample(c)
			passes, err := p.machine.Run(program, p.env)
			if err != nil {
				return nil, err
			}
			answers = append(answers, answer{c, passes == true})
		}
	}
	return answers, nil
}

// sample returns a value in the cell, as the expr program holds it.
func (a *axis) sample(c cell) any {
	switch {
	case c == missingCell:
		return nil
	case a.kind == ruleset.Number:
		return a.edges[c-1]
	case a.kind == ruleset.Boolean:
		return c == trueCell
	}
	return a.texts[c] // for otherCell the empty text, which no test can list
}

// probes returns the cells on which a test's answer can change, in order, and
// which of them hold a value that it lists.
func (a *axis) probes(t ruleset.Test) (probed []cell, listed map[cell]bool) {
	probed, listed = []cell{missingCell, otherCell}, map[cell]bool{}
	if a.kind == ruleset.Boolean {
		probed = append(probed, falseCell, trueCell)
	}
	for _, edge := range cells.Edges([]ruleset.Test{t}) {
		probed = append(probed, cell(cells.CountUpTo(a.edges, edge)))
	}
	for _, x := range t.Numbers {
		listed[a.numberCell(x)] = true
	}
	for _, text := range t.Texts {
		c := a.textCell(text)
		probed, listed[c] = append(probed, c, min(c+1, cell(a.cells()-1))), true
	}
	slices.Sort(probed)
	return slices.Compact(probed), listed
}

// shorten drops from a test's list the values outside a stretch of cells,
// which changes no answer inside it.
func (a *axis) shorten(t ruleset.Test, stretch []cell, listed map[cell]bool) ruleset.Test {
	t.Numbers, t.Texts = nil, nil
	for _, c := range stretch {
		switch {
		case !listed[c]:
		case a.kind == ruleset.Number:
			t.Numbers = append(t.Numbers, a.edges[c-1])
		default:
			t.Texts = append(t.Texts, a.texts[c])
		}
	}
	return t
}
