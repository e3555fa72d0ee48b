package ruleset

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/parser/lexer"
)

// A WhenError is a fault in the text of a `when` or a formula.
type WhenError struct {
	Offset  int // in characters, from 0
	Message string
}

func (e *WhenError) Error() string {
	return fmt.Sprintf("character %d: %s", e.Offset+1, e.Message)
}

// An exprParser turns expr's syntax trees into tests and formulas on a rule
// set's features, to which it adds the inline formulas that it meets.
type exprParser struct {
	rules    *RuleSet
	format   int
	index    map[string]int  // features by name, or by the text of an inline formula
	declared map[string]bool // every name in the file, those still to come included
	config   *conf.Config
	source   []rune
}

func newExprParser(rules *RuleSet) *exprParser {
	p := &exprParser{rules: rules, format: NewestFormat, index: map[string]int{}, declared: map[string]bool{}, config: conf.CreateNew()}
	p.config.MaxNodes = maxWhenNodes
	for i := range rules.Features {
		p.index[rules.nameInWhen(i)] = i
	}
	return p
}

func (p *exprParser) add(f Feature) int {
	feature := len(p.rules.Features)
	p.rules.Features = append(p.rules.Features, f)
	p.index[p.rules.nameInWhen(feature)] = feature
	return feature
}

func (p *exprParser) named(name *ast.IdentifierNode) (int, *WhenError) {
	feature, known := p.index[name.Value]
	switch {
	case known:
		return feature, nil
	case p.declared[name.Value]:
		return 0, faultAt(name, "%s is not above this feature, and a feature uses only those above it", name.Value)
	}
	return 0, faultIf(name, unknownFeature(name.Value, p.rules.Features))
}

func (p *exprParser) tree(text string) (ast.Node, *WhenError) {
	if len(text) > MaxWhenBytes {
		return nil, &WhenError{0, fmt.Sprintf("longer than the limit of %d bytes", MaxWhenBytes)}
	}
	p.source = []rune(text)
	tokens, err := lexer.Lex(file.NewSource(text))
	if err != nil {
		return nil, p.syntaxError(err)
	}
	if fault := cmp.Or(p.refuseComments(tokens), refuseThousands(tokens)); fault != nil {
		return nil, fault
	}
	tree, err := parser.ParseWithConfig(text, p.config)
	if err != nil {
		return nil, p.syntaxError(err)
	}
	return tree.Node, nil
}

// refuseComments exists because expr drops a comment silently, and with it
// any test that stands behind `//`.
func (p *exprParser) refuseComments(tokens []lexer.Token) *WhenError {
	end := 0
	for _, token := range tokens {
		start, next := token.From, token.To
		if token.Kind == lexer.EOF {
			start = len(p.source)
		}
		if end < start {
			if at := slices.Index(p.source[end:start], '/'); at >= 0 {
				return &WhenError{end + at, "comments are not allowed here; use `reason`, or a line that starts with #"}
			}
		}
		end = max(end, next)
	}
	return nil
}

var paddedGroup = regexp.MustCompile(`^0\d\d(\.|$)`)

// refuseThousands keeps `min(x, 1,000)` from meaning the least of x, 1 and 0.
func refuseThousands(tokens []lexer.Token) *WhenError {
	for i := 2; i < len(tokens); i++ {
		before, comma, group := tokens[i-2], tokens[i-1], tokens[i]
		if before.Kind == lexer.Number && comma.Value == "," && group.Kind == lexer.Number && before.To+1 == group.From && paddedGroup.MatchString(group.Value) {
			return &WhenError{comma.From, "write a number without commas, and put a space after each comma of a list"}
		}
	}
	return nil
}

// slips are what people bring from other languages, by the text at which expr stops.
var slips = []struct {
	text *regexp.Regexp
	hint string
}{
	{regexp.MustCompile(`^(=|>|<)`), "the comparisons are ==, !=, <, <=, > and >="},
	{regexp.MustCompile(`^(AND|And|OR|Or|IN|In|NOT|Not)\b`), "write `and`, `or`, `in` and `not in` in small letters"},
	{regexp.MustCompile(`^[“”‘’„]`), `use straight quotes, as in "clerk"`},
	{regexp.MustCompile(`^,`), "a list stands in square brackets, and a number has no commas"},
}

func (p *exprParser) syntaxError(err error) *WhenError {
	located, ok := errors.AsType[*file.Error](err)
	if !ok {
		return &WhenError{0, err.Error()}
	}
	fault := &WhenError{located.From, located.Message}
	for _, slip := range slips {
		if slip.text.MatchString(string(p.source[min(located.From, len(p.source)):])) {
			fault.Message += "; " + slip.hint
		}
	}
	return fault
}

func faultAt(node ast.Node, format string, args ...any) *WhenError {
	return &WhenError{node.Location().From, fmt.Sprintf(format, args...)}
}

func faultIf(node ast.Node, problem string) *WhenError {
	if problem == "" {
		return nil
	}
	return faultAt(node, "%s", problem)
}
