package exporters_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters"
	"github.com/neurorule/nrhost/ruleset"
)

const (
	cardBase        = "base: 600, "
	cardCalibration = ", calibration: {intercept: 16.882, slope: -0.034657}"

	card = `format: 3
target: {column: status, classes: [good, bad], positive: bad, score: points, score_order: descending` + cardCalibration + `}
features:
  - {name: age, type: number, special: [-9], reason_code: R02, reason: Young}
  - {name: months, formula: age * 12, reason_code: R03}
  - {name: points, ` + cardBase + `points: [{when: age < 25, add: -30}, {when: months > 900, add: -5}]}
rules:
  - {id: minor, when: age < 18, then: bad, counts: {good: 0, bad: 2}}
  - {id: decline, when: points < 580, then: bad, counts: {good: 1, bad: 5}}
default: {then: good}
`
)

// parseCard parses card after replacing each old text with the new one that follows it.
func parseCard(t *testing.T, replacements ...string) *ruleset.RuleSet {
	t.Helper()
	rules, err := ruleset.Parse([]byte(strings.NewReplacer(replacements...).Replace(card)))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func exportText(t *testing.T, rules *ruleset.RuleSet, format string, options plugins.Values) string {
	t.Helper()
	exported, err := export(t, rules, format, options)
	if err != nil {
		t.Fatal(err)
	}
	return string(exported.Text)
}

func TestOnlyFiveFormatsOfferReasonCodes(t *testing.T) {
	supported := []string{"sql", "pmml", "python", "javascript", "java"}
	for _, exporter := range exporters.All() {
		info := exporter.Describe()
		isSupported := slices.Contains(supported, info.Name)
		if isListed := slices.ContainsFunc(info.Options, func(o plugins.Option) bool { return strings.Contains(o.Help, "reason_codes") }); isListed != isSupported {
			t.Errorf("%s lists reason_codes in its options: %v", info.Name, isListed)
		}
		_, err := export(t, parseCard(t), info.Name, plugins.Values{"outputs": "reason_codes"})
		_, isRefused := errors.AsType[*plugins.InputError](err)
		if isSupported && err != nil || !isSupported && (!isRefused || !strings.Contains(err.Error(), strings.Join(supported, ", "))) {
			t.Errorf("%s: %v", info.Name, err)
		}
	}
}

func TestOnlyRequestedOutputsAreDerived(t *testing.T) {
	for outputs, expected := range map[string][2]bool{"": {true, false}, "decision": {false, false}, "reason_codes": {false, true}} {
		text := exportText(t, parseCard(t), "python", plugins.Values{"outputs": outputs})
		if actual := [2]bool{strings.Contains(text, "log_odds"), strings.Contains(text, "age_distance")}; actual != expected {
			t.Errorf("outputs=%s derives the log odds and the distances: %v, expected %v", outputs, actual, expected)
		}
	}
}

func TestBoundedLogOddsNeedNoGuards(t *testing.T) {
	for _, c := range []struct {
		format   string
		options  plugins.Values
		expected string
	}{
		{"python", nil, "= 1.0 / (1.0 + exp(-log_odds))"},
		{"dmn", nil, "<text>1 / (1 + exp(-log_odds))</text>"},
		{"sql", plugins.Values{"dialect": "postgres"}, `1::float8 / (1::float8 + exp(-_v."log_odds"))`},
	} {
		if text := exportText(t, parseCard(t), c.format, c.options); !strings.Contains(text, c.expected) {
			t.Errorf("%s lacks %s:\n%s", c.format, c.expected, text)
		}
	}
}

func TestDMNRenamesAColumnExpOnlyUnderACalibration(t *testing.T) {
	for outputs, expected := range map[string]string{"probability": `name="exp_"`, "decision": `name="exp"`} {
		if text := exportText(t, parseCard(t, "name: age,", "name: age, column: exp,"), "dmn", plugins.Values{"outputs": outputs}); !strings.Contains(text, expected) {
			t.Errorf("outputs=%s lacks %s:\n%s", outputs, expected, text)
		}
	}
}

func TestJSONCarriesTheKeysOfFormat3(t *testing.T) {
	text := strings.Join(strings.Fields(exportText(t, parseCard(t), "json", nil)), "")
	for _, expected := range []string{
		`"score_order":"descending","calibration":{"intercept":16.882,"slope":-0.034657}`,
		`"special":[-9],"reason_code":"R02","reason":"Young"`, `"decimals":6,"reason_code":"R03"`, `"base":600`,
		`"confidence":0.75,"probability":0.75}`, `"confidence":0.75,"calibrated":true}`,
	} {
		if !strings.Contains(text, expected) {
			t.Errorf("no %s in %s", expected, text)
		}
	}
	if strings.Contains(text, "log_odds") {
		t.Errorf("a synthetic feature is in %s", text)
	}
}

func TestJSONFormatIs2OnlyWithABaseOrACalibration(t *testing.T) {
	for _, c := range []struct {
		replacements []string
		expected     int
	}{
		{[]string{cardBase, ""}, 2},
		{[]string{cardCalibration, ""}, 2},
		{[]string{cardBase, "", cardCalibration, ""}, 1},
	} {
		var document struct{ Format int }
		if err := json.Unmarshal([]byte(exportText(t, parseCard(t, c.replacements...), "json", nil)), &document); err != nil || document.Format != c.expected {
			t.Errorf("without %q, format is %d, expected %d: %v", c.replacements, document.Format, c.expected, err)
		}
	}
}
