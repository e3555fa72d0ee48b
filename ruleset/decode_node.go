package ruleset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
)

// A decoder reads YAML nodes as typed values. It notes each problem and goes
// on, so that one pass reports them all. A nil node is an absent key, and
// reads as the zero value.
type decoder struct {
	root   *node
	rules  *RuleSet
	parser *exprParser

	problems     problemList
	failed       map[*node]bool // values that could not be read
	featureNodes map[int]*node  // by feature; inline formulas have none
}

func (d *decoder) fail(at *node, format string, args ...any) {
	d.problems.add(Problem{at.Line, at.Column, fmt.Sprintf(format, args...)})
	if at.Kind != mappingNode { // a mapping's other keys may still be read
		d.failed[at] = true
	}
}

// pairs returns the keys and values of a mapping, alternating.
func (d *decoder) pairs(n *node, what string) []*node {
	if n == nil || !d.expect(n, n.Kind == mappingNode, what+" must be a mapping of keys to values") {
		return nil
	}
	seen := map[string]bool{}
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		if seen[key.Value] {
			d.fail(key, "%q is given twice in %s", key.Value, what)
		}
		seen[key.Value] = true
	}
	return n.Content
}

// fields returns a mapping's values by key. Keys that end in ? are optional,
// and for those an empty value is the same as none.
func (d *decoder) fields(n *node, what string, keys ...string) map[string]*node {
	known := make([]string, len(keys))
	for i, key := range keys {
		known[i] = strings.TrimSuffix(key, "?")
	}
	found := map[string]*node{}
	for pair := range slices.Chunk(d.pairs(n, what), 2) {
		switch key, value := pair[0], pair[1]; {
		case !slices.Contains(known, key.Value):
			d.fail(key, "unknown key %q in %s%s", key.Value, what, phrase.DidYouMean(key.Value, known))
		case !isNull(value):
			found[key.Value] = value
		}
	}
	for i, key := range keys {
		if key == known[i] && found[key] == nil && n != nil && n.Kind == mappingNode {
			d.fail(n, "%s has no `%s`", what, key)
		}
	}
	return found
}

func (d *decoder) list(n *node, what string, limit int) []*node {
	if n == nil || !d.expect(n, n.Kind == sequenceNode, what+" must be a list") {
		return nil
	}
	if problem := checkLength(what, len(n.Content), limit); problem != "" {
		d.fail(n, "%s", problem)
		return nil
	}
	return n.Content
}

// expect refuses aliases, which could expand a small file without bound.
func (d *decoder) expect(n *node, holds bool, otherwise string) bool {
	switch {
	case n.Kind == aliasNode:
		d.fail(n, "YAML aliases are not allowed in a rule file; write the value out")
	case !holds:
		d.fail(n, "%s", otherwise)
	}
	if !holds {
		d.failed[n] = true
	}
	return holds
}

// text returns a scalar exactly as it is written.
func (d *decoder) text(n *node, what string) string {
	if n == nil || !d.expect(n, n.Kind == scalarNode, what+" must be a single value") {
		return ""
	}
	return n.Value
}

func (d *decoder) nonEmpty(n *node, what string) string {
	text := d.text(n, what)
	if n != nil && n.Kind == scalarNode && text == "" {
		d.fail(n, "%s is empty", what)
	}
	return text
}

func (d *decoder) texts(n *node, what string) []string {
	var texts []string
	for _, item := range d.list(n, what, math.MaxInt) {
		texts = append(texts, d.text(item, "an entry of "+what))
	}
	return texts
}

func (d *decoder) number(n *node, what string) float64 {
	if n == nil {
		return 0
	}
	x, err := strconv.ParseFloat(n.Value, 64)
	d.expect(n, n.Kind == scalarNode && err == nil && isFinite(x), what+" must be a number")
	return x
}

func (d *decoder) whole(n *node, what string) int64 {
	if n == nil {
		return 0
	}
	x, err := strconv.ParseInt(n.Value, 10, 64)
	d.expect(n, n.Kind == scalarNode && err == nil, what+" must be a whole number")
	return x
}

func (d *decoder) boolean(n *node, what string) bool {
	if n == nil {
		return false
	}
	word := strings.ToLower(n.Value)
	d.expect(n, n.Kind == scalarNode && (word == True || word == False), what+" must be true or false")
	return word == True
}
