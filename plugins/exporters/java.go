package exporters

import (
	"cmp"
	_ "embed"
	"regexp"
	"strings"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

//go:embed java_helpers.txt
var javaHelpers string

// javaFormulas holds the helpers that Java and Drools share, without modifiers.
//
//go:embed java_formulas.txt
var javaFormulas string

var (
	javaMethodStart = regexp.MustCompile(`(?m)^\w`)
	javaMethodName  = regexp.MustCompile(`(?m)^\w.*? (\w+)\(`)
)

var javaFormat = format{
	name: "java", summary: "One class for Java 17, with no dependencies",
	extension: ".java", commentStart: "//",
	options: []plugins.Option{
		{Name: "class", Type: plugins.Text, Default: "Rules", Help: "The class, whose name the file must have"},
		{Name: "package", Type: plugins.Text, Help: "The package"},
	},
	hasReasonCodes: true, write: writeJava,
}

func javaLogic(missing, present, equal, unequal string) logic {
	return logic{missing: missing, present: present, equal: equal, unequal: unequal, in: "isIn(%s, %s)", none: "!isIn(%s, %s)", and: " && ", or: " || "}
}

var java = &language{
	literals: literals{number: floatLiteral, text: constraintString, boolean: asIs, null: "null", list: func(items []string) string { return "List.of(" + commas(items) + ")" }},
	indent:   "        ", math: "Math.", variable: lowerCamel,
	numberType: "Double", textType: "String", listType: "List<String>", reason: "%s, %s",
	reserved:   notProperties + " var yield" + codeHelpers,
	numbers:    javaLogic("Double.isNaN(%s)", "!Double.isNaN(%s)", "%s == %s", "%s != %s"),
	categories: javaLogic("%s == null", "%s != null", "%[2]s.equals(%[1]s)", "!%[2]s.equals(%[1]s)"),
	booleans:   javaLogic("%s == null", "%s != null", "", ""),
	assign: func(f *lower.Feature) string {
		if f.Ranking != nil {
			return "List<String> %s = %s;"
		}
		return map[ruleset.Type]string{ruleset.Number: "double", ruleset.Category: "String", ruleset.Boolean: "Boolean", ruleset.Date: "LocalDateTime"}[f.Type] + " %s = %s;"
	},
	add: "%s %s= %d;", when: "if (%s) {\n    %s\n}",
	result:  func(values []string) string { return "return new Decision(" + commas(values) + ");" },
	aliases: func(aliases []ruleset.Alias) string { return aliasPairs(aliases, constraintString, "%s, %s") },
}

// javaImports are the classes that the helpers may name.
var javaImports = strings.Fields(`java.math.BigDecimal java.time.LocalDate java.time.LocalDateTime java.time.ZonedDateTime
	java.util.Arrays java.util.Comparator java.util.Date java.util.List java.util.Map java.util.stream.IntStream`)

func writeJava(p *printer) error {
	err := cmp.Or(
		p.refuseOptions(`[A-Z]\w*`, "LoanRules", "class"),
		p.refuseOptions(`|[a-z_]\w*(\.[a-z_]\w*)*`, "com.acme.loans", "package"))
	if err != nil {
		return err
	}
	class := p.options["class"]
	components := each(p.outputs, func(output string) string { return java.getOutputType(output) + " " + output })
	code := p.capture(func() {
		p.line("public final class %s {\n    public record Decision(%s) {}\n\n    private %[1]s() {}\n", class, commas(components))
		p.line("    public static Decision decide(Map<String, ?> record) {")
		p.decide(java)
		p.line("    }")
	})
	source := javaMethodStart.ReplaceAllString(javaHelpers+"\n"+strings.ReplaceAll(javaFormulas, "java.time.", ""), "private static $0")
	if helpers := helpersFor(code, source, "\n\n", javaMethodName); helpers != "" {
		code += "\n" + regexp.MustCompile(`(?m)^.`).ReplaceAllString(helpers, "    $0") + "\n"
	}
	text := p.capture(func() {
		p.comment(p.codeUsage("null")...)
		if p.options["package"] != "" {
			p.line("package %s;", p.options["package"])
		}
		p.line("")
		words := wordsIn(code)
		for _, name := range javaImports {
			if words[name[strings.LastIndex(name, ".")+1:]] {
				p.line("import %s;", name)
			}
		}
		p.line("\n%s}", code)
	})
	// Comments too must be ASCII, since javac reads by the locale.
	p.out.WriteString(regexp.MustCompile(`[^[:ascii:]]`).ReplaceAllStringFunc(text, func(char string) string { return unicodeEscape([]rune(char)[0]) }))
	return nil
}
