package exporters

import (
	"fmt"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// literals says how a format writes each type of value.
type literals struct {
	number  func(float64) string
	text    func(string) string
	boolean func(string) string // given "true" or "false"
	null    string
	list    func([]string) string // given the texts' literals; if nil, a list is one joined text
}

func (l literals) literal(value any) string {
	switch v := value.(type) {
	case nil:
		return l.null
	case float64:
		return l.number(v)
	case string:
		return l.text(v)
	case []string:
		if l.list == nil {
			return l.text(strings.Join(v, ruleset.ReasonCodeSeparator))
		}
		return l.list(each(v, l.text))
	}
	return l.boolean(fmt.Sprint(value))
}

// missing returns the codes and texts that stand for a missing value.
func (l literals) missing(f *lower.Feature) []string {
	return append(each(f.Codes, l.number), each(f.Missing, l.text)...)
}

// bounds writes a test's bounds as comparisons of x.
func (l literals) bounds(x string, t lower.Test) []string {
	return each(t.Bounds, func(b lower.Bound) string { return x + " " + b.Operator + " " + l.number(b.Threshold) })
}

// floatLiteral writes a number with a decimal point, without which Prolog,
// CLIPS and Java would take it for an integer or refuse it.
func floatLiteral(x float64) string {
	text := phrase.Number(x)
	if strings.Contains(text, ".") {
		return text
	}
	digits, _, _ := strings.Cut(text, "e")
	return digits + ".0" + text[len(digits):]
}

// quoted puts a text between quotes, with a backslash before each quote or
// backslash in it. Where escape returns a text, that stands for the character.
func quoted(text string, quote rune, escape func(rune) string) string {
	var b strings.Builder
	for _, r := range text {
		switch escaped := escape(r); {
		case escaped != "":
			b.WriteString(escaped)
		case r == quote || r == '\\':
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return string(quote) + b.String() + string(quote)
}
