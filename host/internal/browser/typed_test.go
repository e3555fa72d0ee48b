package browser_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

const typedRules = `format: 2
target: {column: "y", classes: ["no", "yes"]}
features:
  - {name: income, type: number, range: [5000, 250000], missing: ["-9", "unknown"]}
  - {name: ratio, type: number, range: [0, 0.65]}
  - {name: rate, type: number, percent: fraction}
  - {name: share, type: number, percent: whole}
  - {name: job, type: category, values: ["student", "Café owner", "Straße", "12", "IT", "it"], aliases: {"student": ["pupil"]}, missing: ["none given"]}
  - {name: city, type: category}
  - {name: owner, type: boolean}
  - {name: opened, type: date, missing: ["9999-12-31"]}
rules:
  - {id: rich, when: income >= 52000 and rate != nil and share != nil, then: "yes"}
  - {id: indebted, when: ratio >= 0.46, then: "yes"}
  - {id: studies, when: 'job == "student"', then: "yes"}
  - {id: capital, when: 'city == "Oslo" and owner == true', then: "yes"}
  - {id: leap, when: day(opened) == 29, then: "yes"}
default: {then: "no"}
`

// refused stands for a text that gives no value.
type refused struct{}

// typedValues is the corpus: by column, what each text means.
var typedValues = map[string]map[string]any{
	"income": {
		"52000": 52000.0, " 52000 ": 52000.0, "$52000": 52000.0, "$52,000": 52000.0, "52 000 €": 52000.0, "52.000,50": 52000.5, "5.2e4": 52000.0,
		"５２０００": 52000.0, "1,52,000": 152000.0, "(6000)": -6000.0, "9000000": 9e6, "inf": "+Inf",
		"": nil, "NA": nil, "-9": nil, "-9.0": nil, "Unknown": nil,
		"52,000": refused{}, "52.000": refused{}, "52k": refused{}, "0x10": refused{}, "1e999": refused{}, "5 2": refused{}, "1_000": refused{},
	},
	"ratio": {"0,46": 0.46, ".46": 0.46, "0.460": 0.46, "1.250": 1.25, "46": 46.0, "46%": refused{}},
	"rate":  {"7%": 0.07, "1,1 %": 0.011, "0.07": 0.07},
	"share": {"7%": 7.0},
	"job": {
		"student": "student", "Student": "student", "student ": "student", "STUDENT.": "student", "Pupil": "student", "ｓｔｕｄｅｎｔ": "student",
		"cafe\u0301  Owner": "Café owner", "STRASSE": "Straße", "12.0": "12", "IT": "IT", "It": "It", " surgeon": "surgeon", "NA": "NA",
		"None Given": nil, " ": nil,
	},
	"city":  {"oslo": "Oslo", "Bergen": "Bergen"},
	"owner": {"Yes": true, "1": true, "1.0": true, "FALSE": false, "n": false, "n/a": nil, "perhaps": refused{}},
	"opened": {
		" 2024-02-29 ": "2024-02-29", "2024-02-29 23:30": "2024-02-29T23:30:00", "2024-02-29T23:30:05.25-08:00": "2024-02-29T23:30:05", "0001-01-01T00:00Z": "0001-01-01",
		"NaT": nil, "9999-12-31": nil, "null": nil,
		"2023-02-29": refused{}, "03/04/2024": refused{}, "2024-1-5": refused{}, "2024-01-05T24:00": refused{}, "0000-01-01": refused{}, "2024-01-05Z": refused{},
	},
}

func (w *workshop) saveTyped(t *testing.T) *ruleset.RuleSet {
	rules, err := ruleset.Parse([]byte(typedRules))
	must(t, err)
	return w.saveWithOneRow(t, rules)
}

func (w *workshop) formsReadAsExplain(t *testing.T) {
	w.saveTyped(t)
	type typed struct {
		column, text string
		rule, stderr string // of explain
	}
	var corpus []typed
	var records []map[string]string
	usual := map[string]string{"income": "", "ratio": "", "rate": "1", "share": "1", "job": "", "city": "Oslo", "owner": "", "opened": ""}
	for column, texts := range typedValues {
		for text, want := range texts {
			record, args := maps.Clone(usual), []string{"explain", "--rules", "random.yaml", "--json"}
			record[column] = text
			for column, text := range record {
				args = append(args, column+"="+text)
			}
			var stderr strings.Builder
			var x answer
			cmd := w.command(args...)
			cmd.Stderr = &stderr
			if output, err := cmd.Output(); err == nil {
				must(t, json.Unmarshal(output, &x))
			}
			if got := x.value(column); got != want {
				t.Errorf("explain reads %s=%q as %v, want %v", column, text, got, want)
			}
			corpus, records = append(corpus, typed{column, text, x.Rule, stderr.String()}), append(records, record)
		}
	}
	w.onBothPages(t, "random.yaml", "random.csv", func(t *testing.T, tab *tab) {
		for i, got := range tab.enter(t, records...) {
			c := corpus[i]
			if got.value(c.column) != typedValues[c.column][c.text] || got.Rule != c.rule {
				t.Errorf("%s=%q is read as %v and gets rule %q, but explain's gets %q", c.column, c.text, got.value(c.column), got.Rule, c.rule)
			}
			if remark := strings.Join(got.Remarks, "\n"); !strings.Contains(c.stderr, remark) || (remark == "") != (c.stderr == "") {
				t.Errorf("%s=%q gets the remark %q, but explain says %q", c.column, c.text, remark, c.stderr)
			}
		}
	})
}

func (a answer) value(column string) any {
	if a.Record == nil {
		return refused{}
	}
	return a.Record[column]
}

// reportReadsNumbers holds read.js to the Go reader on all combinations of a number's parts.
func (w *workshop) reportReadsNumbers(t *testing.T) {
	rules := w.saveTyped(t)
	digits := strings.Split("0|7|007|45.000|0.125|1,234|0,125|1,23|1.234,5|1,234.5|1.234.567|1,234,567|12,34,567|1,2,3|1 234|1'234.5|12 34|"+
		"1 234,567|1.|.5|,5|5,|1e3|1.5e3|1,5e3|1e|9|1234567890123456789|inf|∞||.|1\u00a0234|１,５", "|")
	forms := strings.Split("#|-#|+#|#-|(#)|\u2212#|--#|$#|-$#|$-#|($#)|£ #|#€|# kr|US$#|#R$|EUR #|#%|-# %|%#|$#%|\u200b#", "|")
	var records []map[string]string
	for _, form := range forms {
		for _, number := range digits {
			text := strings.Replace(form, "#", number, 1)
			records = append(records, map[string]string{"income": text, "rate": "", "ratio": ""}, map[string]string{"income": "", "rate": text}, map[string]string{"rate": "", "ratio": text})
		}
	}
	tab := w.openReport(t, "report", "--rules", "random.yaml", "--data", "random.csv", "--out", "page.html")
	for i, got := range tab.enter(t, records...) {
		feature := []int{0, 2, 1}[i%3]
		f := &rules.Features[feature]
		text := records[i][f.Column]
		var want answer
		if value, err := infer.Value(rules, feature, text); err == nil {
			want.Record = analysis.Example{}
			analysis.Example(want.Record).Set(f, value)
		}
		if got.value(f.Column) != want.value(f.Column) {
			t.Errorf("%s=%q is read as %v, want %v", f.Column, text, got.value(f.Column), want.value(f.Column))
		}
	}
}
