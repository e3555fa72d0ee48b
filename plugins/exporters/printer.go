package exporters

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
)

// A printer holds a program and the export that is being written from it.
type printer struct {
	*lower.Program
	options      plugins.Values
	outputs      []string // out of lower.Outputs
	commentStart string
	out          bytes.Buffer
	warnings     []string
}

func (p *printer) line(format string, args ...any) { fmt.Fprintf(&p.out, format+"\n", args...) }

func (p *printer) comment(lines ...string) {
	for _, text := range lines {
		p.line("%s", strings.TrimRight(p.commentStart+" "+text, " "))
	}
}

// commentText makes a user's text safe in a one-line comment. Spark continues a
// comment past a line that ends in a backslash, and Java reads \u000a there.
func commentText(text string) string {
	if strings.Contains(text, `\`) {
		return strconv.Quote(text)
	}
	return phrase.Printable(text)
}

// heading is the first line of an export.
func (p *printer) heading() string {
	name := "Rules"
	if p.Source.Name != "" {
		name = commentText(p.Source.Name) + ": rules"
	}
	return name + " that decide " + commentText(p.Source.Target.Column) + ", exported by nrhost."
}

// notes returns a rule's reason and counts, as lines for a comment.
func (p *printer) notes(rule lower.Rule) []string {
	var lines []string
	if rule.Reason != "" {
		lines = append(lines, commentText(rule.Reason))
	}
	if counts := p.countsNote(rule); counts != "" {
		lines = append(lines, "Rows: "+counts)
	}
	return lines
}

func (p *printer) countsNote(rule lower.Rule) string {
	var counts []string
	for class, count := range rule.Counts {
		if count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, commentText(p.Source.Target.Classes[class])))
		}
	}
	return commas(counts)
}

// itemNote returns an item's id and reason, for a comment.
func itemNote(item lower.Item) string {
	return commentText(item.ID) + pick(item.Reason == "", "", ": "+commentText(item.Reason))
}

// describeFeature returns a derived feature's name and notation, for a comment. It is empty without a notation.
func describeFeature(f *lower.Feature) string {
	return pick(f.Notation == "", "", f.Name+pick(f.IsSynthetic, ": ", " = ")+f.Notation)
}

// merged is [lower.Merge], with a warning for a rule or an item that cannot match.
func (p *printer) merged(what, id string, tests []lower.Test) ([]lower.Test, bool) {
	tests, possible := lower.Merge(tests)
	if !possible {
		p.warnings = append(p.warnings, fmt.Sprintf("%s %s can never match, and is left out", what, phrase.Printable(id)))
	}
	return tests, possible
}

func asIs(text string) string { return text }

func each[T, U any](values []T, convert func(T) U) []U {
	converted := make([]U, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}

func pick[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func commas(items []string) string { return strings.Join(items, ", ") }
