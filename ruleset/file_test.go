package ruleset_test

import (
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/neurorule/nrhost/internal/identifier"
	"github.com/neurorule/nrhost/ruleset"
)

const loans = `format: 1
name: "loans"
target:
  column: "Status"
  classes: ["approved", "declined"]
features:
  - {name: age, type: number}
  - {name: income, column: "Yearly income", type: number, missing: ["-1"]}
  - {name: job, type: category, values: ["clerk", "nurse", "owner"], aliases: {"clerk": ["Clerk"]}}
  - {name: owner, type: boolean}
rules:
  - id: r1
    when: 40 <= age < 60 and job in ["clerk", "nurse"]
    then: "approved"
    counts: {"approved": 312, "declined": 9}
  - id: r2
    when: (income == nil or income < 25000) and job != "owner"
    then: "declined"
    reason: "Income too low or not verified"
    counts: {"approved": 4, "declined": 120}
default: {then: "approved", counts: {"approved": 410, "declined": 145}}
`

func mustParse(t *testing.T, text string) *ruleset.RuleSet {
	t.Helper()
	rs, err := ruleset.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return rs
}

func TestFileRoundTrips(t *testing.T) {
	rs := mustParse(t, loans)
	data, err := rs.Marshal()
	if err != nil || string(data) != loans {
		t.Fatalf("wrote\n%s\nerror %v", data, err)
	}
	if got := rs.Conditions(); got != 6 {
		t.Errorf("%d conditions, want 6", got)
	}
	if got, _ := rs.Confidence(&rs.Rules[0]); got != 313.0/323 {
		t.Errorf("confidence %v", got)
	}
}

func TestFileCutShortIsInvalid(t *testing.T) {
	for size := range len(loans) - 1 {
		if _, err := ruleset.Parse([]byte(loans[:size])); err == nil {
			t.Fatalf("accepted the first %d bytes", size)
		}
	}
}

func TestALeadingExclamationMarkIsNotDropped(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		for written, want := range map[string]string{
			"when: ! (age > 3)":     "line 15, column 11: YAML drops a leading !",
			"when: !owner age > 3":  "line 15, column 11: YAML drops",
			"when: !!str age != 3":  "",
			`when: job == "! é !x"`: "",
		} {
			text := strings.Replace(loans, `when: 40 <= age < 60 and job in ["clerk", "nurse"]`, "reason: é\n    locked: true\n    "+written, 1)
			text = "\ufeff" + strings.ReplaceAll(text, "\n", lineEnd)
			wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
			for _, saved := range [][]byte{[]byte(text), wide} {
				if _, err := ruleset.Parse(saved); (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) {
					t.Errorf("%s with %q: got %v, want %q", written, lineEnd, err, want)
				}
			}
		}
	}
}

func TestAwkwardTextsSurvive(t *testing.T) {
	texts := []string{
		"Acme, Inc.", "Joe's", `a"b`, `x\y`, "<&>", "two\nlines", "a: b", "Apt #4", "007", "NO", "null", "~", "<<",
		" padded ", "größe", "日本", "😀", "\x00\x1b\u2028\u0085\ufeff", "http://x/*y*/", strings.Repeat("long ", 400),
	}
	rs := &ruleset.RuleSet{
		Target:  ruleset.Target{Column: "yes", Classes: texts},
		Default: ruleset.Rule{ID: ruleset.DefaultID, Then: texts[0]},
	}
	for i, name := range identifier.ForColumns(texts) {
		rs.Features = append(rs.Features, ruleset.Feature{Name: name, Column: texts[i], Type: ruleset.Category, Values: texts})
		counts := make([]int64, len(texts))
		counts[i] = 3
		rs.Rules = append(rs.Rules, ruleset.Rule{
			ID: texts[i], Then: texts[i], Reason: texts[i], Counts: counts,
			When: []ruleset.Test{{Feature: i, Kind: ruleset.In, Texts: texts[i : i+1]}},
		})
	}
	data, err := rs.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	if got := mustParse(t, string(data)); !reflect.DeepEqual(got, rs) {
		t.Errorf("changed on the way through\n%s", data)
	}
}

func TestEveryProblemIsReportedWithItsPlace(t *testing.T) {
	text := strings.NewReplacer(
		"income < 25000", "incme < 25000",
		`then: "declined"`, `then: "declnied"`,
		"{name: owner, type: boolean}", "{name: owner, type: bool}",
		"reason:", "raeson:",
	).Replace(loans)
	_, err := ruleset.Parse([]byte(text))
	want := `line 10, column 25: ` + "`type`" + ` must be number, category, boolean or date, not "bool"
line 17, column 29: in ` + "`when`" + `: unknown feature "incme" (did you mean "income"?)
line 18, column 11: "declnied" is not one of the target's classes (did you mean "declined"?)
line 19, column 5: unknown key "raeson" in the rule (did you mean "reason"?)`
	if _, ok := errors.AsType[*ruleset.FileError](err); !ok || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}

func TestInvalidFiles(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"format: 1", "format: 4", "upgrade nrhost"},
		{"id: r2", "id: r1", "line 12 has the id"},
		{"id: r2", "id: default", "reserved"},
		{`!= "owner"`, `!= "Apt #4"`, "single quotes"},
		{`!= "owner"`, `!= "a: b"`, "single quotes"},
		{`"declined": 9`, `"declined": -9`, "negative"},
		{`"declined": 9`, `"approved": 9`, "given twice"},
		{`["Clerk"]`, `["nurse"]`, "both a category and an alias"},
		{"name: age", "name: a-b", "name: a_b"},
		{`name: "loans"`, "name: &a x\nsource: *a", "aliases are not allowed"},
		{"default:", "---\ndefault:", "second starts here"},
		{`"Status"`, `"age"`, "is the target"},
	} {
		_, err := ruleset.Parse([]byte(strings.Replace(loans, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestUpdateCountsKeepsComments(t *testing.T) {
	text := strings.NewReplacer("  - id: r2", "  # agreed with risk\n  - id: r2", `: 9}`, `: 9} # March`).Replace(loans)
	rs := mustParse(t, text)
	rs.Rules[0].Counts = []int64{7, 1}
	got, err := ruleset.UpdateCounts([]byte(text), rs)
	got = regexp.MustCompile(`source:\n  options: \["counted=\w+"\]\n`).ReplaceAll(got, nil)
	if want := strings.Replace(text, `312, "declined": 9`, `7, "declined": 1`, 1); err != nil || string(got) != want {
		t.Errorf("got\n%s\nerror %v", got, err)
	}
}

func TestWeightsStandForRepeatedRows(t *testing.T) {
	repeated := ruleset.Rule{Counts: []int64{3, 1}}
	weighted := ruleset.Rule{Counts: []int64{1, 1}, Weights: []float64{3, 1}}
	if !reflect.DeepEqual(repeated.Probabilities(), weighted.Probabilities()) {
		t.Errorf("%v != %v", repeated.Probabilities(), weighted.Probabilities())
	}
	tiny := ruleset.Rule{Counts: []int64{3, 1}, Weights: []float64{0.003, 0.001}}
	if got := tiny.Probabilities()[0]; math.Abs(got-4.0/6) > 1e-12 {
		t.Errorf("tiny weights give %v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(loans))
	f.Add([]byte(credit))
	f.Fuzz(func(t *testing.T, data []byte) {
		rs, err := ruleset.Parse(data)
		if err != nil {
			return
		}
		if err := rs.Validate(); err != nil {
			t.Fatal(err)
		}
		written, err := rs.MarshalAs(ruleset.NewestFormat)
		if err != nil {
			t.Fatal(err)
		}
		if again := mustParse(t, string(written)); !reflect.DeepEqual(again, rs) {
			t.Fatalf("changed on the way through\n%s", written)
		}
	})
}

func TestNotesTravelInFormat1(t *testing.T) {
	rs := mustParse(t, loans)
	rs.Source = &ruleset.Source{Rows: 5, Options: []string{"ignore=id"}}
	rs.Target.Missing = []string{"?", "a=b"}
	rs.Features[1].Written = &ruleset.Written{Padded: true, Decimal: ",", Thousands: []string{".", " "}, Units: []string{"€"}, Minus: []string{"()"}}
	data, err := rs.Marshal()
	if err != nil || !strings.HasPrefix(string(data), "format: 1") || !reflect.DeepEqual(mustParse(t, string(data)), rs) {
		t.Errorf("wrote\n%s\nerror %v", data, err)
	}
}

func TestSmoothingWeighsTwoRowsForAnyNumberOfClasses(t *testing.T) {
	for _, classCount := range []int{2, 3, 19} {
		rule := ruleset.Rule{Counts: make([]int64, classCount)}
		rule.Counts[0] = 16
		probabilities := rule.Probabilities()
		expected := (16 + 2/float64(classCount)) / 18
		if sum := probabilities[0] + float64(classCount-1)*probabilities[1]; math.Abs(probabilities[0]-expected) > 1e-12 || math.Abs(sum-1) > 1e-12 {
			t.Errorf("%d classes: got %v, expected %v first", classCount, probabilities, expected)
		}
	}
}
