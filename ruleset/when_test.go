package ruleset_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
)

func TestWhenIsReadAndWrittenBack(t *testing.T) {
	rs := mustParse(t, loans)
	for _, c := range []struct {
		text, written, words string
		conditions           int
	}{
		{"age>=-1.5", "age >= -1.5", "age is at least -1.5", 1},
		{"60 > age > 40", "40 < age < 60", "age is over 40 and under 60", 2},
		{"1e-7 >= age", "age <= 1e-07", "age is at most 1e-07", 1},
		{"age > +5", "age > 5", "age is over 5", 1},
		{"age in [100,200, 050]", "age in [100, 200, 50]", "age is one of 100, 200, 50", 1},
		{"age != 1e21", "age != 1e+21", "age is not 1e+21", 1},
		{"age in [1, 2.5]", "age in [1, 2.5]", "age is one of 1, 2.5", 1},
		{"job not in ['a', 5411]", `job not in ["a", "5411"]`, `job is none of "a", "5411"`, 1},
		{"job == nil", "job == nil", "job is missing", 1},
		{"nil != income", "income != nil", "Yearly income is known", 1},
		{"1 <= age < 2 || age == nil", "(age == nil or 1 <= age < 2)", "age is missing or at least 1 and under 2", 3},
		{"owner == false", "owner == false", "owner is false", 1},
	} {
		tests, err := rs.ParseWhen(c.text)
		if err != nil || len(tests) != 1 {
			t.Errorf("%s: %v, %v", c.text, tests, err)
			continue
		}
		if written, words := rs.FormatWhen(tests), rs.Words(tests[0]); written != c.written || words != c.words || tests[0].Conditions() != c.conditions {
			t.Errorf("%s: got %s / %s / %d", c.text, written, words, tests[0].Conditions())
		}
	}
}

func TestWhenRefusesAllElse(t *testing.T) {
	rs := mustParse(t, loans)
	for text, want := range map[string]string{
		"age > 1 // and age < 5":             "character 9: comments",
		"age > 1 /* x */ and age < 5":        "character 9: comments",
		"age > 1 or age < 0":                 "`or` is allowed only",
		"income == nil or age < 0":           "`or` is allowed only",
		"age == nil or age < 1 and job == 1": "needs its brackets",
		"not (job in ['a'])":                 "not a test",
		"owner":                              "not a test",
		"age % 2 > 1":                        "a formula holds only",
		"age > income":                       "expected a number",
		"1 < age > 2":                        "a range needs",
		"job < 5":                            "needs a number",
		"job == clerk":                       "double quotes",
		"job == 007":                         "double quotes",
		"job == ''":                          "stands for a missing",
		"income == -1":                       "stands for a missing",
		"job == 'Clerk'":                     "is an alias",
		"job in []":                          "one or more",
		"age == '5'":                         "expected a number",
		"owner == 1":                         "true or false",
		"age in [1,000, 2,000]":              "character 10: write a number without commas",
		"min(age, 1,000.5) > 3":              "without commas",
		"age > 1,500":                        "a number has no commas",
		"job in ('a', 'b')":                  "square brackets",
		"age = 5":                            "the comparisons are ==",
		"age <> 5":                           "the comparisons are ==",
		"age > 5 AND age < 9":                "in small letters",
		"job == “a”":                         "straight quotes",
		"job == null":                        "`job == nil`",
		"age in [nil, 1]":                    "`age == nil`",
		"job == +44":                         "double quotes",
		"year('2024-01-01') > 3":             "the names of date features",
		"age < 1e999":                        "invalid float",
	} {
		if _, err := rs.ParseWhen(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestEndsAreKeptExactly(t *testing.T) {
	rs := mustParse(t, loans)
	probes := []float64{math.Nextafter(580, 0), 580, 660, math.Nextafter(660, 700), math.NaN(), math.Inf(1)}
	for text, want := range map[string][]bool{
		"580 <= age <= 660":         {false, true, true, false, false, false},
		"580 < age <= 660":          {false, false, true, false, false, false},
		"580 <= age < 660":          {false, true, false, false, false, false},
		"580 < age < 660":           {false, false, false, false, false, false},
		"age != 580":                {true, false, true, true, false, true},
		"(age == nil or age > 660)": {false, false, false, true, true, true},
	} {
		tests, err := rs.ParseWhen(text)
		if err != nil {
			t.Fatal(err)
		}
		for i, x := range probes {
			if got := tests[0].Passes(rs.Features[0].Number(x)); got != want[i] {
				t.Errorf("%s at %v: %v", text, x, got)
			}
		}
	}
}

func TestFirstMatchDecides(t *testing.T) {
	rs := mustParse(t, loans)
	for _, c := range []struct {
		age, income float64
		job, want   string
	}{
		{45, 100, "Clerk", "r1"},
		{30, -1, "astronaut", "r2"},
		{30, 100, "", "default"},
		{60, 25000, "nurse", "default"},
	} {
		record := ruleset.Record{rs.Features[0].Number(c.age), rs.Features[1].Number(c.income), rs.Features[2].Text(c.job), {}}
		if got := rs.Rule(rs.Match(record)).ID; got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func FuzzParseWhen(f *testing.F) {
	f.Add(`(income == nil or 1 <= income < 2.5e3) and job not in ["a\n", 7] and owner != true`)
	f.Fuzz(func(t *testing.T, text string) {
		rs := mustParse(t, loans)
		tests, err := rs.ParseWhen(text)
		if err != nil {
			return
		}
		written := rs.FormatWhen(tests)
		if again, err := rs.ParseWhen(written); err != nil || !reflect.DeepEqual(again, tests) {
			t.Fatalf("%q was written as %q: %v", text, written, err)
		}
	})
}
