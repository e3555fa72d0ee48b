package exporters

import (
	_ "embed"
	"regexp"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

//go:embed javascript_helpers.mjs
var javaScriptHelpers string

var javaScriptFormat = format{
	name: "javascript", summary: "An ES module with JSDoc types and no dependencies",
	extension: ".mjs", commentStart: "//",
	hasReasonCodes: true, write: writeJavaScript,
}

func javaScriptLogic(missing, present, equal, unequal string) logic {
	return logic{missing: missing, present: present, equal: equal, unequal: unequal, in: "isIn(%s, [%s])", none: "!isIn(%s, [%s])", and: " && ", or: " || "}
}

var javaScript = language{
	literals: literals{number: phrase.Number, text: constraintString, boolean: asIs, null: "null", list: func(items []string) string { return "[" + commas(items) + "]" }},
	indent:   "  ", math: "Math.", variable: lowerCamel,
	numberType: "number | null", textType: "string", listType: "string[]", reason: "[%s, %s]",
	reserved: `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
		finally for function if implements import in instanceof interface let new null package private protected public return static
		super switch this throw true try typeof undefined var void while with yield` + codeHelpers,
	numbers:    javaScriptLogic("Number.isNaN(%s)", "!Number.isNaN(%s)", "%s === %s", "%s !== %s"),
	categories: javaScriptLogic("%s === null", "%s !== null", "%s === %s", "%s !== %s"),
	// With ===, TypeScript would refuse a test that earlier rules have settled.
	booleans: javaScriptLogic("%s === null", "%s !== null", "Object.is(%s, %s)", "!Object.is(%s, %s)"),
	assign:   func(f *lower.Feature) string { return pick(len(f.Items) > 0, "let", "const") + " %s = %s;" },
	add:      "%s %s= %d;", when: "if (%s) {\n  %s\n}",
	aliases: func(aliases []ruleset.Alias) string {
		return "[" + aliasPairs(aliases, constraintString, "[%s, %s]") + "]"
	},
}

var javaScriptName = regexp.MustCompile(`(?m)^function (\w+)`)

func writeJavaScript(p *printer) error {
	l := javaScript
	l.result = func(values []string) string {
		for i, output := range p.outputs {
			values[i] = output + ": " + values[i]
		}
		return "return { " + commas(values) + " };"
	}
	p.comment(p.codeUsage("null")...)
	p.line("\n/**\n * @typedef {object} Decision")
	for _, output := range p.outputs {
		p.line(" * @property {%s} %s", l.getOutputType(output), output)
	}
	parameter := pick(len(p.Inputs) > 0, "record", "_record")
	p.line(" */\n\n/**\n * @param {Record<string, unknown>} %s\n * @returns {Decision}\n */\nexport function decide(%[1]s) {", parameter)
	body := p.capture(func() { p.decide(&l) })
	p.line("%s}", body)
	if helpers := helpersFor(body, strings.ReplaceAll(javaScriptHelpers, "export function", "function"), "\n\n", javaScriptName); helpers != "" {
		p.line("\n%s", helpers)
	}
	return nil
}
