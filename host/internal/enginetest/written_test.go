package enginetest

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/neurorule/nrhost/host/internal/testrig"
	"github.com/neurorule/nrhost/ruleset"
)

// A writing is a way in which a table holds a column x, of which the class
// depends on whether n, from 0 to 199, is at least 120.
type writing struct {
	name, separator string
	cell            func(n int) string
	flags           []string
	refused         string // text that must stop the query
}

func writings() []writing {
	every := func(gap string) func(int) string {
		return func(n int) string { return map[bool]string{true: gap, false: strconv.Itoa(n)}[n%9 == 0] }
	}
	sprintf := func(format string, offset int) func(int) string {
		return func(n int) string { return fmt.Sprintf(format, n+offset, n%10) }
	}
	negative := func(format string) func(int) string {
		return func(n int) string {
			return fmt.Sprintf(map[bool]string{true: format, false: "%d"}[n < 150], max(150-n, n-150))
		}
	}
	dated := func(layout string) func(int) string {
		return func(n int) string { // the class follows the month, whatever the year
			return time.Date(1990+n*7%40, time.Month(1+n/20), 1+n*5%28, n%24, 5, 0, 0, time.UTC).Format(layout)
		}
	}
	return []writing{
		{name: "padded", separator: ", ", cell: func(n int) string { return []string{"cook", "nurse", "?", "clerk", "driver"}[n/40] }},
		{name: "space for missing", cell: every(" "), refused: "lots"},
		{name: "tab before missing", cell: every("\t?")},
		{name: "per cent", cell: sprintf("%d.%d%%", 0), refused: "12 kg"},
		{name: "per cent as fractions", cell: sprintf("%d.%d%%", 0), flags: []string{"--percent", "fraction"}},
		{name: "thousands", cell: sprintf(`"$%d,%d00.50"`, 1), refused: "1,5"},
		{name: "decimal comma", separator: ";", cell: sprintf("%d.%d00,5 €", 1), refused: "1.5"},
		{name: "spaces in thousands", separator: ";", cell: sprintf("%d\u00a0%d00,5", 1)},
		{name: "brackets", cell: negative("(%d)")},
		{name: "trailing minus", cell: negative("%d-")},
		{name: "day first", cell: dated("02/01/2006"), refused: "31/02/2024"},
		{name: "month first", cell: dated("1/2/06 15:04"), refused: "13/13/24"},
		{name: "year first", cell: dated("2006.1.2")},
	}
}

var trainingSuites []*suite

// trained returns a suite for each writing: rules generated from a table, with
// that table's cells as text and what predict makes of them.
func trained(t *testing.T) []*suite {
	t.Helper()
	for _, w := range writings()[len(trainingSuites):] {
		separator := cmp.Or(w.separator, ",")
		text, cells := "row"+separator+"x"+separator+"class\n", batch{name: "training table"}
		for row := range 400 {
			n := row * 37 % 200
			text += strings.Join([]string{"r", w.cell(n), map[bool]string{true: "high", false: "low"}[n >= 120]}, separator) + "\n"
			cells.records = append(cells.records, []any{separator[1:] + strings.Trim(w.cell(n), `"`)})
		}
		table, path := write(t, filepath.Join(testrig.Scratch, w.name+".csv"), []byte(text)), filepath.Join(testrig.Scratch, w.name+".yaml")
		output(t, nrhost(t, append([]string{"generate", "--data", table, "--validate", "none", "--out", path}, w.flags...)...))
		rules, err := ruleset.Load(path)
		check(t, err)
		if len(rules.Rules) == 0 {
			t.Fatalf("%s: no rules were learnt", w.name)
		}
		predicted, _ := output(t, nrhost(t, "predict", "--rules", path, "--data", table))
		rows, err := csv.NewReader(strings.NewReader(predicted)).ReadAll()
		check(t, err)
		for _, row := range rows[1:] {
			cells.want = append(cells.want, answer{row[0], row[1]})
		}
		s := &suite{name: w.name, path: path, rules: rules, outputs: []string{"decision", "rule"}, batches: []batch{cells}}
		if w.refused != "" {
			s.batches = append(s.batches, batch{name: "another form", records: [][]any{{w.refused}}})
		}
		if s.features()[0].Type == ruleset.Number {
			typed := batch{name: "typed numbers"}
			for _, x := range []float64{0.5, 1.25, 130.5, 1500.25, 150000.75} {
				typed.records, typed.want = append(typed.records, []any{decimal(fmt.Sprint(x))}), append(typed.want, s.answer([]any{x}))
			}
			s.batches = append(s.batches, typed)
		}
		trainingSuites = append(trainingSuites, s)
	}
	return trainingSuites
}

// decidedBefore is a table that has the column decision already, whose old
// value must not pass for the new one.
func decidedBefore() *suite {
	return &suite{
		name: "decided before", path: "testdata/decision-only.yaml", outputs: []string{"decision", "rule"},
		rules:   ruleForEach([]string{"age", "decision"}),
		batches: []batch{{name: "old decisions", records: [][]any{{7.0, "old"}}}},
	}
}

func TestGenerateExportsTheVersionOfTheFileThatItWrites(t *testing.T) {
	path := filepath.Join(t.TempDir(), "loans.yaml")
	output(t, nrhost(t, "generate", "--data", "../../../examples/loans/loans.csv", "--validate", "none", "--out", path, "--export", "sql", "--set", "outputs=version"))
	export := read(t, strings.TrimSuffix(path, "yaml")+"sql")
	if want := "'" + ruleset.VersionOf(read(t, path)) + `' AS "version"`; !strings.Contains(string(export), want) {
		t.Errorf("no %s in:\n%s", want, export)
	}
}
