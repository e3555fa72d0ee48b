package exporters_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/internal/identifier"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters"
	"github.com/neurorule/nrhost/plugins/plugintest"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// What the exports decide is tested in host/internal/enginetest.

func export(t testing.TB, rules *ruleset.RuleSet, format string, options plugins.Values) (*plugins.Export, error) {
	t.Helper()
	all := exporters.All()
	exporter := all[slices.IndexFunc(all, func(e plugins.Exporter) bool { return e.Describe().Name == format })]
	values, err := exporter.Describe().Resolve(options)
	if err != nil {
		t.Fatal(err)
	}
	return exporter.Export(t.Context(), rules, values)
}

// rulesOn returns one rule for each of the columns.
func rulesOn(columns ...string) *ruleset.RuleSet {
	rules := &ruleset.RuleSet{
		Target:  ruleset.Target{Column: "outcome", Classes: []string{"yes", "no"}},
		Default: ruleset.Rule{ID: ruleset.DefaultID, Then: "no"},
	}
	for i, name := range identifier.ForColumns(columns) {
		rules.Features = append(rules.Features, ruleset.Feature{Name: name, Column: columns[i], Type: ruleset.Number})
		rules.Rules = append(rules.Rules, ruleset.Rule{ID: fmt.Sprint("r", i), When: []ruleset.Test{ruleset.Interval(i, 1, math.Inf(1))}, Then: "yes"})
	}
	return rules
}

func TestExportersKeepThePluginPromises(t *testing.T) {
	for _, exporter := range exporters.All() {
		defaults, _ := exporter.Describe().Resolve(nil) // nothing given, nothing wrong
		if err := plugintest.Exporter(t.Context(), exporter, defaults, nil); err != nil {
			t.Errorf("%s: %v", exporter.Describe().Name, err)
		}
	}
}

func TestReasonsAndCountsAreKept(t *testing.T) {
	rules := rulesOn("x")
	rules.Rules[0].Reason, rules.Rules[0].Counts = "Too much of it", []int64{31207, 911}
	for _, exporter := range exporters.All() {
		format := exporter.Describe().Name
		got, err := export(t, rules, format, nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{"Too much of it", "31207", "911"} {
			if !strings.Contains(string(got.Text), want) {
				t.Errorf("%s lacks %q", format, want)
			}
		}
	}
}

func TestCollisionNamesTheOptionThatEndsIt(t *testing.T) {
	for _, format := range []string{"sql", "drools", "pmml", "clips"} {
		for _, output := range []string{"decision", "rule"} {
			rules := rulesOn(output)
			if _, err := export(t, rules, format, nil); err == nil || !strings.Contains(err.Error(), setting.With(setting.Set, output+"=NAME")) {
				t.Errorf("%s with a column %s: %v", format, output, err)
			}
			if got, err := export(t, rules, format, plugins.Values{output: "verdict"}); err != nil || !strings.Contains(string(got.Text), "verdict") {
				t.Errorf("%s with %s renamed: %v", format, output, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	unused, target := rulesOn("x", "RULE"), rulesOn("x")
	unused.Rules, target.Target.Column = unused.Rules[:1], "Decision"
	many := make([]string, 1001)
	for i := range many {
		many[i] = fmt.Sprint("x", i)
	}
	long := strings.Repeat("x", 63)
	for _, c := range []struct {
		rules        *ruleset.RuleSet
		format, want string
		options      plugins.Values
	}{
		{unused, "sql", `column "RULE"`, nil},
		{target, "sql", `column "Decision"`, nil},
		{rulesOn("_V"), "sql", "uses the name _v", nil},
		{rulesOn(long+"1", long+"2"), "sql", "cannot tell", plugins.Values{"dialect": "postgres"}},
		{rulesOn("${x}"), "sql", "${x}", plugins.Values{"dialect": "spark"}},
		{rulesOn("x"), "sql", `the name ""`, plugins.Values{"table": "a..b"}},
		{rulesOn("x"), "sql", "must differ", plugins.Values{"decision": "Rule"}},
		{rulesOn("x"), "sql", "cannot be empty", plugins.Values{"rule": ""}},
		{rulesOn("a\x00"), "prolog", "U+0000, which is in the column", nil},
		{rulesOn("x"), "prolog", "option predicate", plugins.Values{"predicate": "a(X)"}},
		{rulesOn("x"), "clips", "option template", plugins.Values{"template": "a b"}},
		{rulesOn("x"), "clips", "option rule", plugins.Values{"rule": "of-fact)"}},
		{rulesOn("x"), "drools", "option fact", plugins.Values{"fact": "Applicant"}},
		{rulesOn("x"), "drools", "option package", plugins.Values{"package": "a;b"}},
		{rulesOn("x"), "drools", "keyword", plugins.Values{"decision": "class"}},
		{rulesOn("a\x01"), "pmml", "U+0001", nil},
		{rulesOn("x"), "python", `"scor" is not an output`, plugins.Values{"outputs": "decision,scor"}},
		{rulesOn("x"), "java", "rule twice", plugins.Values{"outputs": "rule, rule"}},
		{rulesOn("x"), "dmn", "has a score", plugins.Values{"outputs": "score"}},
		{rulesOn("x"), "json", "positive class", plugins.Values{"outputs": "probability"}},
		{rulesOn("x"), "prolog", "file-version", plugins.Values{"outputs": "version"}},
		{rulesOn("confidence"), "sql", "confidence=NAME", plugins.Values{"outputs": "confidence"}},
		{rulesOn("x"), "python", "a score of points, or with a `reason_code`", plugins.Values{"outputs": "reason_codes"}},
		{parseCard(t, "name: age,", "name: age, column: reason_codes,"), "sql", "reason_codes=NAME", plugins.Values{"outputs": "reason_codes"}},
		{rulesOn("x"), "java", "option class", plugins.Values{"class": "a b"}},
		{rulesOn("x"), "drools", "option agenda-group", plugins.Values{"agenda-group": `a"`}},
		{rulesOn("x"), "drools", "exclude each other", plugins.Values{"agenda-group": "a", "ruleflow-group": "b"}},
		{rulesOn(many...), "dmn", "1000000 cells", nil},
	} {
		_, err := export(t, c.rules, c.format, c.options)
		if _, refused := errors.AsType[*plugins.InputError](err); !refused || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %v: got %v, want a refusal with %q", c.format, c.options, err, c.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	rules := rulesOn("a-b")
	rules.Rules[0].When = append(rules.Rules[0].When, ruleset.Interval(0, math.Inf(-1), 1))
	const leftOut = "rule r0 can never match, and is left out"
	for format, want := range map[string][]string{
		"clips": {leftOut},
		"dmn":   {`the column "a-b" is the input "a_b", since FEEL does not allow its name`, leftOut},
	} {
		if got, err := export(t, rules, format, nil); err != nil || !slices.Equal(got.Warnings, want) {
			t.Errorf("%s: got %v, %v", format, got, err)
		}
	}
}

func TestAColumnThatAFormatCannotReadIsNamed(t *testing.T) {
	rules := rulesOn("price")
	rules.Features[0].Written = &ruleset.Written{Thousands: []string{","}, Units: []string{"$"}}
	for _, exporter := range exporters.All() {
		format := exporter.Describe().Name
		got, err := export(t, rules, format, nil)
		if err != nil {
			t.Fatal(err)
		}
		named := strings.Contains(strings.Join(got.Warnings, ""), `"price" with marks between thousands and the sign $`)
		if reads := format == "sql" || format == "yaml"; named == reads {
			t.Errorf("%s warns %q", format, got.Warnings)
		}
	}
}

func TestAUnitIsOnlyTextInSQL(t *testing.T) {
	rules := rulesOn("it's")
	rules.Features[0].Written = &ruleset.Written{Units: []string{"$x", "$", "$$fail"}}
	got, err := export(t, rules, "sql", nil)
	if want := `, '$x', ''), '$', ''), '$$fail', '')`; err != nil || !strings.Contains(string(got.Text), want) {
		t.Errorf("%v\n%s", err, got.Text)
	}
}

func TestOnlyTheHelpersInUseAreWritten(t *testing.T) {
	rules := rulesOn("x")
	rules.Rules[0].Reason = "asDate(x), readDate(x) or _read_date(x)"
	for format, helpers := range map[string][2]string{
		"drools": {"Double asNumber(", "LocalDateTime"}, "java": {"double readNumber(", "LocalDateTime"},
		"python": {"def _read_number(", "def _read_date("}, "javascript": {"function readNumber(", "function readDate("},
	} {
		got, err := export(t, rules, format, nil)
		if err != nil || !strings.Contains(string(got.Text), helpers[0]) || strings.Contains(string(got.Text), helpers[1]) {
			t.Errorf("%s should have %q and not %q: %v\n%s", format, helpers[0], helpers[1], err, got.Text)
		}
	}
}

func TestDroolsRulesKeepTheirNamesAndPlaceAsRulesAreAdded(t *testing.T) {
	for _, rules := range []*ruleset.RuleSet{rulesOn("x"), rulesOn("x", "y", "z")} {
		got, err := export(t, rules, "drools", plugins.Values{"ruleflow-group": "decide"})
		if want := "rule \"outcome: r0\"\n    salience -1002\n    ruleflow-group \"decide\"\n"; err != nil || !strings.Contains(string(got.Text), want) {
			t.Errorf("%v\n%s", err, got.Text)
		}
	}
}

// With a lateral join for each step, PostgreSQL never finished planning this sum.
func TestPostgresJoinsOnceHoweverLongAFormulaIs(t *testing.T) {
	rules := rulesOn("a", "b", "c", "d", "e", "f", "g", "h")
	when, err := rules.ParseWhen("2*a + 3*b + 4*c + 5*d + 6*e + 7*f + 8*g + 9*h > 50")
	if err != nil {
		t.Fatal(err)
	}
	rules.Rules[0].When = when
	got, err := export(t, rules, "sql", plugins.Values{"dialect": "postgres"})
	if err != nil || strings.Count(string(got.Text), "LATERAL") != 1 {
		t.Errorf("%v\n%s", err, got.Text)
	}
}

// MVEL takes a bare name for the function, where the file has one of that name.
func TestDroolsReadsAPropertyNamedLikeAFunctionByItsGetter(t *testing.T) {
	got, err := export(t, rulesOn("month", "is_read", "read_age", "reading"), "drools", nil)
	for _, want := range []string{"asNumber(getMonth())", "asNumber(getIsRead())", "asNumber(getReadAge())", "asNumber(reading)"} {
		if err != nil || !strings.Contains(string(got.Text), want) {
			t.Errorf("no %s: %v\n%s", want, err, got.Text)
		}
	}
}

func BenchmarkExport(b *testing.B) {
	for _, n := range []int{200, 20_000} {
		rules := rulesettest.Rules(1, rulesettest.Options{Rules: n})
		for _, exporter := range exporters.All() {
			format := exporter.Describe().Name
			b.Run(fmt.Sprintf("%s/%d", format, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := export(b, rules, format, nil); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
