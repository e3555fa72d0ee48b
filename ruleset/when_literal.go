package ruleset

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
)

// addValue appends a literal of the feature's type to the test's value set.
func (p *exprParser) addValue(t *Test, node ast.Node) *WhenError {
	f := &p.rules.Features[t.Feature]
	if meansMissing(node) {
		return faultAt(node, "test for a missing value with `%s == nil`, or `(%[1]s == nil or TEST)`", p.rules.nameInWhen(t.Feature))
	}
	if f.Type == Number {
		x, fault := p.threshold(t.Feature, node)
		t.Numbers = append(t.Numbers, x)
		return cmp.Or(fault, faultIf(node, f.checkListedNumber(x)))
	}
	if f.Type == Boolean {
		truth, ok := node.(*ast.BoolNode)
		if !ok {
			return faultAt(node, "%s is a boolean; compare it with true or false", f.Name)
		}
		t.Texts = append(t.Texts, strconv.FormatBool(truth.Value))
		return nil
	}
	text, fault := p.category(f, node)
	t.Texts = append(t.Texts, text)
	return cmp.Or(fault, faultIf(node, f.checkListedText(text)))
}

// meansMissing recognises nil, and other languages' words for it.
func meansMissing(node ast.Node) bool {
	if name, ok := node.(*ast.IdentifierNode); ok {
		return slices.Contains([]string{"null", "none", "nan", "na"}, strings.ToLower(name.Value))
	}
	_, isNil := node.(*ast.NilNode)
	return isNil
}

func (p *exprParser) threshold(feature int, node ast.Node) (float64, *WhenError) {
	x, fault := p.number(node)
	if fault != nil && !isLiteral(node) {
		fault.Message += "; to compare two features, test their difference, as in `a - b > 0`"
	}
	return x, cmp.Or(fault, faultIf(node, p.rules.checkThreshold(&p.rules.Features[feature], x)))
}

func isLiteral(node ast.Node) bool {
	switch _, digits := unsigned(node); digits.(type) {
	case *ast.IntegerNode, *ast.FloatNode, *ast.StringNode, *ast.BoolNode, *ast.NilNode:
		return true
	}
	return false
}

func (p *exprParser) category(f *Feature, node ast.Node) (string, *WhenError) {
	if quoted, ok := node.(*ast.StringNode); ok && utf8.ValidString(quoted.Value) {
		return quoted.Value, nil
	}
	// A whole number stands for its digits, unless they would change (007, +44).
	sign, digits := unsigned(node)
	if whole, ok := digits.(*ast.IntegerNode); ok && (sign < 0 || digits == node) && p.spelling(digits) == strconv.Itoa(whole.Value) {
		return strconv.Itoa(sign * whole.Value), nil
	}
	return "", faultAt(node, "%s is a category; put its value in double quotes", f.Name)
}

func (p *exprParser) number(node ast.Node) (float64, *WhenError) {
	sign, digits := unsigned(node)
	switch n := digits.(type) {
	case *ast.IntegerNode:
		return float64(sign * n.Value), nil
	case *ast.FloatNode:
		return float64(sign)*n.Value + 0, nil
	}
	return 0, faultAt(node, "expected a number")
}

func unsigned(node ast.Node) (sign int, digits ast.Node) {
	switch unary, ok := node.(*ast.UnaryNode); {
	case ok && unary.Operator == "-":
		return -1, unary.Node
	case ok && unary.Operator == "+":
		return 1, unary.Node
	}
	return 1, node
}

func (p *exprParser) spelling(node ast.Node) string {
	at := node.Location()
	return string(p.source[at.From:at.To])
}
