package exporters

import (
	_ "embed"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

//go:embed python_helpers.py
var pythonHelpers string

var pythonFormat = format{
	name: "python", summary: "A typed Python module with no dependencies",
	extension: ".py", commentStart: "#",
	hasReasonCodes: true, write: writePython,
}

func pythonLogic(missing, present, equal, unequal string) logic {
	return logic{missing: missing, present: present, equal: equal, unequal: unequal, in: "%s in {%s}", none: "%s not in {%s}", and: " and ", or: " or "}
}

var python = &language{
	literals: literals{number: phrase.Number, text: strconv.Quote, boolean: capital, null: "None", list: writeTuple},
	indent:   "    ", helper: "_",
	numberType: "float | None", textType: "str", listType: "tuple[str, ...]", reason: "(%s, %s)",
	variable: func(f *lower.Feature) string { return strings.ToLower(plainName(f)) },
	reserved: `and as assert async await break class continue def del elif else except finally for from global if import in is
		lambda nonlocal not or pass raise return try while with yield abs isnan record l
		date datetime exp floor isfinite nan fullmatch dataclass`,
	numbers:    pythonLogic("isnan(%s)", "not isnan(%s)", "%s == %s", "%s != %s"),
	categories: pythonLogic("%s is None", "%s is not None", "%s == %s", "%s != %s"),
	booleans:   pythonLogic("%s is None", "%s is not None", "%s is %s", "%s is not %s"),
	assign:     func(*lower.Feature) string { return "%s = %s" },
	add:        "%s %s= %d", when: "if %s:\n    %s",
	result:  func(values []string) string { return "return Decision(" + commas(values) + ")" },
	aliases: func(aliases []ruleset.Alias) string { return "{" + aliasPairs(aliases, strconv.Quote, "%s: %s") + "}" },
}

func writeTuple(items []string) string { return "(" + commas(items) + pick(len(items) == 1, ",)", ")") }

var pythonName = regexp.MustCompile(`(?m)^def (\w+)`)

func writePython(p *printer) error {
	code := p.capture(func() {
		p.line("@dataclass(frozen=True)\nclass Decision:")
		for _, output := range p.outputs {
			p.line("    %s: %s", output, python.getOutputType(output))
		}
		p.line("\n\ndef decide(record: Mapping[str, object]) -> Decision:")
		p.decide(python)
	})
	if helpers := helpersFor(code, pythonHelpers, "\n\n\n", pythonName); helpers != "" {
		code += "\n\n" + helpers + "\n"
	}
	// The heading comes below the first two lines, in which a user's text could name an encoding.
	p.line(`"""Rules exported by nrhost."""` + "\n")
	p.comment(p.codeUsage("None")...)
	p.line("")
	p.pythonImports(code)
	p.line("\n\n%s", strings.TrimSpace(code))
	return nil
}

// pythonImports writes the imports that the code needs.
func (p *printer) pythonImports(code string) {
	words := wordsIn(code)
	for _, from := range []struct{ module, names string }{
		{"collections.abc", "Mapping"}, {"dataclasses", "dataclass"}, {"datetime", "date datetime"}, {"decimal", "Decimal"},
		{"math", "exp floor isfinite isnan nan"}, {"numbers", "Integral Real"}, {"re", "fullmatch"},
	} {
		names := slices.DeleteFunc(strings.Fields(from.names), func(name string) bool { return !words[name] })
		if len(names) > 0 {
			p.line("from %s import %s", from.module, commas(names))
		}
	}
}
