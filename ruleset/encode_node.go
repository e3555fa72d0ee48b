package ruleset

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
)

type field struct {
	key   string
	value *node // nil leaves the key out
}

func mapping(fields ...field) *node {
	n := &node{Kind: mappingNode}
	for _, f := range fields {
		if f.value != nil {
			n.Content = append(n.Content, plain(f.key), f.value)
		}
	}
	return n
}

func inline(n *node) *node {
	n.Style = flowStyle
	return n
}

func optional(text string) *node {
	if text == "" {
		return nil
	}
	return quoted(text)
}

func textList(texts []string) *node {
	if len(texts) == 0 {
		return nil
	}
	n := inline(&node{Kind: sequenceNode})
	for _, text := range texts {
		n.Content = append(n.Content, quoted(text))
	}
	return n
}

// numberList returns nil for nil, and an empty list for an empty slice.
func numberList(numbers []float64) *node {
	if numbers == nil {
		return nil
	}
	n := inline(&node{Kind: sequenceNode})
	for _, x := range numbers {
		n.Content = append(n.Content, numberNode(x))
	}
	return n
}

func wholeNode[T int | int64](n T) *node { return literal(strconv.FormatInt(int64(n), 10)) }

// numberNode writes 1.0e-07 for 1e-07, which YAML 1.1 parsers take for text.
func numberNode(x float64) *node {
	text := phrase.Number(x)
	if !strings.Contains(text, ".") {
		text = strings.Replace(text, "e", ".0e", 1)
	}
	return literal(text)
}

var (
	bareWord = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]*$`)
	yamlWord = regexp.MustCompile(`^(?i:y|n|yes|no|on|off|true|false|null)$`)
)

// word writes a name bare where every YAML parser reads it as text.
func word(text string) *node {
	if bareWord.MatchString(text) && !yamlWord.MatchString(text) {
		return plain(text)
	}
	return optional(text)
}
