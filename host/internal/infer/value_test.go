package infer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
)

func wantText(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("%q is not in: %s", part, got)
	}
}

func TestValue(t *testing.T) {
	number := &ruleset.Feature{Type: ruleset.Number, Missing: []string{"-1"}}
	boolean := &ruleset.Feature{Type: ruleset.Boolean}
	date := &ruleset.Feature{Type: ruleset.Date}
	job := &ruleset.Feature{Type: ruleset.Category, Values: []string{"Nurse", "AA", "aa", "12"}, Aliases: []ruleset.Alias{{Spelling: "RN", Value: "Nurse"}}}
	for _, c := range []struct {
		feature    *ruleset.Feature
		text, want string
	}{
		{number, " $1,234.50", "{true 1234.5 }"}, {number, "1.234", "{true 1.234 }"}, {number, "0,5", "{true 0.5 }"},
		{number, "n/a", "{false 0 } <nil>"}, {number, "-1.0", "{false 0 } <nil>"},
		{number, "1,234", "decimals or thousands"}, {number, "ten", "not a number"},
		{date, " 1970-01-02 ", "{true 86400 }"}, {date, "NaT", "{false 0 } <nil>"}, {date, "01/02/2024", "2024-12-31"},
		{boolean, "Yes", "{true 0 true}"}, {boolean, "", "{false 0 } <nil>"}, {boolean, "2", "not true or false"},
		{job, "rn", "{true 0 Nurse}"}, {job, "12.0", "{true 0 12}"}, {job, "aa ", "{true 0 aa}"}, {job, "Aa", "{true 0 Aa}"}, {job, "NA", "{true 0 NA}"},
	} {
		wantText(t, fmt.Sprintln(Value(&ruleset.RuleSet{Features: []ruleset.Feature{*c.feature}}, 0, c.text)), c.want)
	}
}

func TestFindFeature(t *testing.T) {
	features := []ruleset.Feature{{Name: "income", Column: "Yearly income"}, {Name: "a_b_2", Column: "a-b"}, {Name: "a_b", Column: "a_b"}}
	for typed, want := range map[string]string{
		"income": "0 <nil>", "YEARLY_income": "0 <nil>", "A-B": "1 <nil>", "a_b": "2 <nil>",
		"a b": `could be the column "a-b" or "a_b"`, "yearly incme": `did you mean "Yearly income"`,
	} {
		wantText(t, fmt.Sprintln(FindFeature(features, typed)), want)
	}
}
