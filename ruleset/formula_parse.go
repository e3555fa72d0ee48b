package ruleset

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/neurorule/nrhost/internal/phrase"
)

// ParseFormula reads a formula on the rule set's features. A failure is a [*WhenError].
func (rs *RuleSet) ParseFormula(text string) (*Formula, error) {
	formula, fault := newExprParser(rs).parseFormula(text)
	if fault != nil {
		return nil, fault
	}
	return formula, nil
}

func (p *exprParser) parseFormula(text string) (*Formula, *WhenError) {
	root, fault := p.tree(text)
	if fault != nil {
		return nil, fault
	}
	return p.formula(root)
}

func (p *exprParser) formula(root ast.Node) (*Formula, *WhenError) {
	formula, fault := p.term(root, false)
	if fault != nil {
		return nil, fault
	}
	return formula, faultIf(root, checkFormula(formula, p.rules.Features))
}

func (p *exprParser) term(node ast.Node, wantDate bool) (*Formula, *WhenError) {
	if name, ok := node.(*ast.IdentifierNode); ok {
		feature, fault := p.named(name)
		if fault != nil {
			return nil, fault
		}
		return Ref(feature), faultIf(node, p.rules.Features[feature].checkOperand(wantDate))
	}
	if x, fault := p.number(node); fault == nil {
		return Constant(x), nil
	}
	if wantDate {
		return nil, faultAt(node, datesByName)
	}
	op, args, fault := operationOf(node)
	if fault != nil {
		return nil, fault
	}
	formula := Call(op)
	for _, arg := range args {
		term, fault := p.term(arg, op.OnDates())
		if fault != nil {
			return nil, fault
		}
		if len(formula.Args) == 2 { // min(a, b, c) is min(min(a, b), c)
			formula = Call(op, formula)
		}
		formula.Args = append(formula.Args, term)
	}
	return formula, nil
}

// operationOf recognises an operator or a call, and returns its arguments.
func operationOf(node ast.Node) (Op, []ast.Node, *WhenError) {
	var name string
	var args []ast.Node
	switch n := node.(type) {
	case *ast.BinaryNode:
		name, args = n.Operator, []ast.Node{n.Left, n.Right}
	case *ast.UnaryNode:
		if n.Operator == "-" {
			return OpNegate, []ast.Node{n.Node}, nil
		}
	case *ast.BuiltinNode:
		name, args = n.Name, n.Arguments
	case *ast.CallNode:
		name, args = n.Callee.String(), n.Arguments
	}
	var names []string
	for _, known := range operations[OpAdd:] {
		names = append(names, known.name)
	}
	at := slices.Index(names, name)
	if at < 0 {
		return 0, nil, faultAt(node, "a formula holds only number features, numbers, + - * /, brackets, "+
			"abs, min, max, year, month, day, weekday, hour and days%s", phrase.DidYouMean(name, names))
	}
	op := OpAdd + Op(at)
	want := operations[op].args
	if len(args) < want || len(args) > want && op != OpMin && op != OpMax {
		return 0, nil, faultAt(node, "%s takes %s", op, []string{"one argument", "two arguments"}[want-1])
	}
	return op, args, nil
}

// inlineFeature returns the feature for a formula that stands in a test, and
// adds it to the rule set if it is new.
func (p *exprParser) inlineFeature(node ast.Node) (int, *WhenError) {
	formula, fault := p.formula(node)
	if fault != nil {
		return 0, fault
	}
	if p.format == 1 {
		return 0, faultAt(node, "a formula needs `format: 2` at the top of the file")
	}
	if feature, known := p.index[p.rules.FormatFormula(formula)]; known {
		return feature, nil
	}
	return p.add(FormulaFeature("", formula)), nil
}
