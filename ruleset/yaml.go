package ruleset

import (
	"bytes"
	endian "encoding/binary"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"gopkg.in/yaml.v3"
)

// This file is the project's only importer of yaml.v3. Files are read and
// written as trees of nodes, never by reflection: that keeps every position
// and comment, and leaves 007, `no` and `~` as the text that they are.

type node = yaml.Node

const (
	mappingNode  = yaml.MappingNode
	sequenceNode = yaml.SequenceNode
	scalarNode   = yaml.ScalarNode
	aliasNode    = yaml.AliasNode
	flowStyle    = yaml.FlowStyle
	quotedStyles = yaml.DoubleQuotedStyle | yaml.SingleQuotedStyle
)

var yamlErrorText = regexp.MustCompile(`^yaml: (?:line (\d+): )?((?s).*)`)

// parseYAML returns the file's one document.
func parseYAML(data []byte) (*node, *Problem) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var document, second node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, &Problem{Line: 1, Message: "the file is empty"}
	}
	if err == nil {
		err = decoder.Decode(&second)
		if err == nil {
			return nil, &Problem{Line: second.Line, Message: "a rule file holds one YAML document, and a second starts here"}
		}
	}
	if errors.Is(err, io.EOF) {
		return &document, refuseTags(&document, tagMarks(data))
	}
	problem := &Problem{Line: 1, Message: err.Error()}
	if parts := yamlErrorText.FindStringSubmatch(problem.Message); parts != nil {
		if line, err := strconv.Atoi(parts[1]); err == nil {
			problem.Line = line
		}
		problem.Message = "not valid YAML: " + parts[2] + "; " + quotingHint
	}
	return nil, problem
}

type position struct{ line, column int }

// tagMarks returns where each ! stands that could start a tag, but for YAML's
// own !!. Only the text shows a bare !, of which a node keeps no trace.
func tagMarks(data []byte) map[position]bool {
	marks, at := map[position]bool{}, position{1, 1}
	text := strings.TrimPrefix(textOf(data), "\ufeff")
	for i, r := range text {
		switch {
		case r == '!' && !strings.HasPrefix(text[i:], "!!"):
			marks[at] = true
		case r == '\r' && strings.HasPrefix(text[i:], "\r\n"):
		case r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029':
			at = position{at.line + 1, 0}
		}
		at.column++
	}
	return marks
}

// textOf reads a file as yaml does: as UTF-16 if its first two bytes say so.
func textOf(data []byte) string {
	order := map[string]endian.ByteOrder{"\xff\xfe": endian.LittleEndian, "\xfe\xff": endian.BigEndian}[string(data[:min(2, len(data))])]
	if order == nil {
		return string(data)
	}
	units := make([]uint16, len(data)/2)
	_, _ = endian.Decode(data, order, units) // the data is long enough
	return string(utf16.Decode(units))
}

// refuseTags exists because YAML reads `when: ! x > 3` as `x > 3`.
func refuseTags(n *node, marks map[position]bool) *Problem {
	if marks[position{n.Line, n.Column}] {
		return &Problem{n.Line, n.Column, "YAML drops a leading !; write the opposite test, such as `x <= 3` or `x == false`, or put a text in quotes"}
	}
	for _, child := range n.Content {
		if problem := refuseTags(child, marks); problem != nil {
			return problem
		}
	}
	return nil
}

const quotingHint = `a value that holds ": " or " #" must be in single quotes as a whole`

func renderYAML(document *node) ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(document), encoder.Close())
	return out.Bytes(), err
}

// quoted is for users' text, which no parser may take for another type.
func quoted(text string) *node {
	return &node{Kind: scalarNode, Tag: "!!str", Value: text, Style: yaml.DoubleQuotedStyle}
}

// plain is for text that YAML quotes only where it must.
func plain(text string) *node { return &node{Kind: scalarNode, Tag: "!!str", Value: text} }

// literal is for numbers and booleans.
func literal(text string) *node { return &node{Kind: scalarNode, Value: text} }

func isNull(n *node) bool { return n.Kind == scalarNode && n.Value == "" && n.Style == 0 }

func entryIndex(n *node, key string) int {
	for i := 0; n.Kind == mappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// entry returns a key's value, or nil if the node is not a mapping with that key.
func entry(n *node, key string) *node {
	if i := entryIndex(n, key); i >= 0 {
		return n.Content[i+1]
	}
	return nil
}

// setEntry adds or replaces an entry, or removes it for a nil value.
func setEntry(mapping *node, key string, value *node) {
	switch i := entryIndex(mapping, key); {
	case i < 0 && value != nil:
		mapping.Content = append(mapping.Content, plain(key), value)
	case i >= 0 && value != nil:
		value.LineComment = mapping.Content[i+1].LineComment
		mapping.Content[i+1] = value
	case i >= 0:
		mapping.Content = slices.Delete(mapping.Content, i, i+2)
	}
}
