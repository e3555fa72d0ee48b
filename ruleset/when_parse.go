package ruleset

import (
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// ParseWhen reads the `when` of a rule: an `and` of tests on the rule set's
// features. It adds a feature to the rule set for each new formula that stands
// in place of a name. A failure is a [*WhenError], and changes nothing.
func (rs *RuleSet) ParseWhen(text string) ([]Test, error) {
	extended := RuleSet{Features: slices.Clip(rs.Features)}
	tests, fault := newExprParser(&extended).parseWhen(text)
	if fault != nil {
		return nil, fault
	}
	if len(extended.Features) > len(rs.Features) {
		rs.Features = extended.Features
	}
	return tests, nil
}

func (p *exprParser) parseWhen(text string) ([]Test, *WhenError) {
	root, fault := p.tree(text)
	if fault != nil {
		return nil, fault
	}
	var tests []Test
	for _, node := range conjuncts(root, nil) {
		t, fault := p.test(node)
		if fault != nil {
			return nil, fault
		}
		tests = append(tests, t)
	}
	return tests, nil
}

func binary(node ast.Node, operators ...string) (*ast.BinaryNode, bool) {
	b, ok := node.(*ast.BinaryNode)
	return b, ok && slices.Contains(operators, b.Operator)
}

// conjuncts flattens a tree of `and`, but leaves a chained range whole.
func conjuncts(node ast.Node, found []ast.Node) []ast.Node {
	if b, ok := binary(node, "and", "&&"); ok && !isChain(b) {
		return conjuncts(b.Right, conjuncts(b.Left, found))
	}
	return append(found, node)
}

// isChain recognises `a < x < b`, whose two comparisons share the node of x.
func isChain(and *ast.BinaryNode) bool {
	left, leftOK := and.Left.(*ast.BinaryNode)
	right, rightOK := and.Right.(*ast.BinaryNode)
	return leftOK && rightOK && left.Right == right.Left
}

func (p *exprParser) test(node ast.Node) (Test, *WhenError) {
	if b, ok := binary(node, "or", "||"); ok {
		return p.orMissing(b)
	}
	if b, ok := binary(node, "and", "&&"); ok {
		return p.bothEnds(b)
	}
	if b, ok := binary(node, "<", "<=", ">", ">=", "==", "!="); ok {
		return p.comparison(b)
	}
	if b, ok := binary(node, "in"); ok {
		return p.membership(b, In)
	}
	if not, ok := node.(*ast.UnaryNode); ok && not.Operator == "not" {
		// In `x not in L` the word follows x. `not (x in L)` is refused: a
		// reader would expect a missing value to pass it.
		if b, ok := binary(not.Node, "in"); ok && not.Location().From > b.Left.Location().From {
			return p.membership(b, NotIn)
		}
	}
	return Test{}, faultAt(node, "not a test; write one such as `x < 5`, `x == true` or `x not in [\"a\", \"b\"]`")
}

func (p *exprParser) orMissing(or *ast.BinaryNode) (Test, *WhenError) {
	left, right, fault := p.sides(or)
	if fault != nil {
		return Test{}, fault
	}
	isNil := func(t Test) bool { return t.Kind == In && t.Listed() == 0 && t.OrMissing }
	if isNil(right) {
		left, right = right, left
	}
	if !isNil(left) || left.Feature != right.Feature {
		return Test{}, faultAt(or, "`or` is allowed only as `(x == nil or TEST)` on one feature; write two rules, or use `in`")
	}
	right.OrMissing = true
	return right, nil
}

func (p *exprParser) bothEnds(and *ast.BinaryNode) (Test, *WhenError) {
	low, high, fault := p.sides(and)
	if fault != nil {
		return Test{}, fault
	}
	if low.High.Limits() {
		low, high = high, low
	}
	oneSided := func(t Test, open Bound) bool { return t.Kind == Within && !t.OrMissing && !open.Limits() }
	if low.Feature != high.Feature || !oneSided(low, low.High) || !oneSided(high, high.Low) {
		return Test{}, faultAt(and, "a range needs one feature between a lower and an upper end, as in `1 <= x < 5`; "+
			"beside other tests, `(x == nil or TEST)` needs its brackets")
	}
	low.High = high.High
	return low, nil
}

func (p *exprParser) sides(b *ast.BinaryNode) (left, right Test, fault *WhenError) {
	left, fault = p.test(b.Left)
	if fault == nil {
		right, fault = p.test(b.Right)
	}
	return left, right, fault
}

func (p *exprParser) comparison(b *ast.BinaryNode) (Test, *WhenError) {
	name, value, operator := b.Left, b.Right, b.Operator
	if isLiteral(name) && !isLiteral(value) {
		name, value = value, name
		operator = strings.NewReplacer("<", ">", ">", "<").Replace(operator)
	}
	feature, fault := p.feature(name)
	if fault != nil {
		return Test{}, fault
	}
	if operator == "==" || operator == "!=" {
		t := Test{Feature: feature, Kind: In}
		if operator == "!=" {
			t.Kind = NotIn
		}
		if _, isNil := value.(*ast.NilNode); isNil {
			t.OrMissing = t.Kind == In
			return t, nil
		}
		fault := p.addValue(&t, value)
		return t, fault
	}
	if f := &p.rules.Features[feature]; f.Type != Number {
		return Test{}, faultAt(b, "%s is a %s, and `%s` needs a number", f.Name, f.Type, b.Operator)
	}
	x, fault := p.threshold(feature, value)
	t := Interval(feature, math.Inf(-1), math.Inf(1))
	if bound := (Bound{Value: x, Open: len(operator) == 1}); operator[0] == '<' {
		t.High = bound
	} else {
		t.Low = bound
	}
	return t, fault
}

func (p *exprParser) membership(in *ast.BinaryNode, kind Kind) (Test, *WhenError) {
	feature, fault := p.feature(in.Left)
	if fault != nil {
		return Test{}, fault
	}
	list, ok := in.Right.(*ast.ArrayNode)
	if !ok || len(list.Nodes) == 0 {
		return Test{}, faultAt(in.Right, "`in` needs a list of one or more values in square brackets")
	}
	t := Test{Feature: feature, Kind: kind}
	for _, node := range list.Nodes {
		if fault := p.addValue(&t, node); fault != nil {
			return Test{}, fault
		}
	}
	return t, nil
}

// feature reads what a test is on: a name, or a formula.
func (p *exprParser) feature(node ast.Node) (int, *WhenError) {
	name, ok := node.(*ast.IdentifierNode)
	if !ok {
		return p.inlineFeature(node)
	}
	feature, fault := p.named(name)
	if fault == nil && p.rules.Features[feature].Type == Date {
		fault = faultIf(node, p.rules.Features[feature].checkOperand(false))
	}
	return feature, fault
}
