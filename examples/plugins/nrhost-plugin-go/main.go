// Command nrhost-plugin-go is an example of an exporter. It writes the rules as
// a Go function that needs only the standard library.
package main

import (
	"bytes"
	"context"
	"fmt"
	"go/format"
	"go/token"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc"
	"github.com/neurorule/nrhost/ruleset"
)

func main() { rpc.Serve(plugins.Set{Exporters: []plugins.Exporter{goSource{}}}) }

type goSource struct{}

func (goSource) Describe() plugins.ExporterInfo {
	return plugins.ExporterInfo{
		Info: plugins.Info{
			Name:    "go",
			Version: "1.0.0",
			Summary: "A Go function with no dependencies",
			// The host refuses rules in a later format, such as those with formulas or points, for this plugin.
			RuleFormat: 1,
			Options: []plugins.Option{
				{Name: "package", Type: plugins.Text, Default: "rules", Help: "the name of the Go package"},
			},
		},
		Extension:    ".go",
		CommentStart: "//",
	}
}

const preamble = `package %s

import "fmt"

// read returns a value and whether it is known: not nil, NaN or empty text.
func read[T comparable](record map[string]any, column string, err *error) (T, bool) {
	value, present := record[column]
	typed, ok := value.(T)
	if !present || !ok && value != nil && value != "" {
		*err = fmt.Errorf("%%q must be a %%T or nil", column, typed)
	}
	return typed, ok && typed == typed && value != ""
}

// Decide returns the class of a record, and the id of the rule that decides it.
func Decide(record map[string]any) (class, rule string, err error) {
`

func (goSource) Export(_ context.Context, rules *ruleset.RuleSet, options plugins.Values) (*plugins.Export, error) {
	if !token.IsIdentifier(options["package"]) {
		return nil, plugins.Refuse("%q cannot be the name of a Go package", options["package"])
	}
	var source bytes.Buffer
	fmt.Fprintf(&source, preamble, options["package"])
	types := map[ruleset.Type]string{ruleset.Number: "float64", ruleset.Category: "string", ruleset.Boolean: "bool"}
	for _, i := range rules.Used() {
		feature := rules.Features[i]
		if len(feature.Aliases)+len(feature.Missing) > 0 {
			return nil, plugins.Refuse("the go format cannot express the aliases or missing codes of %q", feature.Column)
		}
		fmt.Fprintf(&source, "x%d, known%[1]d := read[%s](record, %q, &err)\n_ = x%[1]d\n", i, types[feature.Type], feature.Column)
	}
	source.WriteString("switch {\ncase err != nil:\nreturn \"\", \"\", err\n")
	for _, rule := range rules.Rules {
		var conditions []string
		for _, test := range rule.When {
			conditions = append(conditions, condition(test, rules.Features[test.Feature].Type))
		}
		fmt.Fprintf(&source, "case %s:\nreturn %q, %q, nil\n", strings.Join(conditions, " &&\n"), rule.Then, rule.ID)
	}
	fmt.Fprintf(&source, "}\nreturn %q, %q, nil\n}\n", rules.Default.Then, ruleset.DefaultID)
	text, err := format.Source(source.Bytes())
	return &plugins.Export{Text: text}, err
}

// condition follows the rule file: a missing value passes only where it says so.
func condition(test ruleset.Test, kind ruleset.Type) string {
	x := fmt.Sprintf("x%d", test.Feature)
	var parts []string
	bound := func(b ruleset.Bound, operator string) {
		if !b.Open {
			operator += "="
		}
		if b.Limits() {
			parts = append(parts, fmt.Sprintf("%s %s %v", x, operator, b.Value))
		}
	}
	operator, join, empty := " != ", " && ", "true"
	switch test.Kind {
	case ruleset.Within:
		bound(test.Low, ">")
		bound(test.High, "<")
	case ruleset.In:
		operator, join, empty = " == ", " || ", "false"
	}
	for _, number := range test.Numbers {
		parts = append(parts, fmt.Sprint(x, operator, number))
	}
	for _, text := range test.Texts {
		if kind == ruleset.Category {
			text = strconv.Quote(text)
		}
		parts = append(parts, x+operator+text)
	}
	if parts == nil {
		parts = []string{empty}
	}
	if test.OrMissing {
		return fmt.Sprintf("(!known%d || %s)", test.Feature, strings.Join(parts, join))
	}
	return fmt.Sprintf("known%d && (%s)", test.Feature, strings.Join(parts, join))
}
