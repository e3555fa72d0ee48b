package input

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// An applicant is a row of the table that most tests save in one way or another.
type applicant struct {
	Age    int64    `json:"age" parquet:"age"`
	Income *float64 `json:"Yearly income" parquet:"Yearly income"`
	Ratio  float32  `json:"ratio" parquet:"ratio"`
	Job    string   `json:"métier" parquet:"métier,dict"`
	Owner  bool     `json:"owner" parquet:"owner"`
	Class  int32    `json:"class" parquet:"class"`
}

// The columns of an applicant.
const (
	ageColumn = iota
	incomeColumn
	ratioColumn
	jobColumn
	ownerColumn
	classColumn
)

func applicants(n int) []applicant {
	random := rand.New(rand.NewPCG(8, 8))
	rows := make([]applicant, n)
	for i := range rows {
		rows[i] = applicant{
			Age: 18 + random.Int64N(60), Ratio: float32(random.IntN(9000)-1000) / 100,
			Job: []string{"clerk", "café owner", "nurse"}[i%3], Owner: random.IntN(2) == 0, Class: 12 + random.Int32N(2),
		}
		if i%7 != 3 {
			rows[i].Income = new(float64(5000 + random.IntN(200_000)))
		}
	}
	return rows
}

// A grid is a table's cells, with the header first.
type grid [][]string

func gridOf(rows []applicant) grid {
	g := grid{{"age", "Yearly income", "ratio", "métier", "owner", "class"}}
	for _, a := range rows {
		income := ""
		if a.Income != nil {
			income = fmt.Sprint(*a.Income)
		}
		g = append(g, []string{fmt.Sprint(a.Age), income, fmt.Sprint(a.Ratio), a.Job, strconv.FormatBool(a.Owner), fmt.Sprint(a.Class)})
	}
	return g
}

// rows returns the grid with each row changed, the header being row 0.
func (g grid) rows(change func(i int, row []string) []string) grid {
	changed := make(grid, len(g))
	for i, row := range g {
		changed[i] = change(i, slices.Clone(row))
	}
	return changed
}

// column returns the grid with each filled cell of a column changed.
func (g grid) column(column int, change func(string) string) grid {
	return g.rows(func(i int, row []string) []string {
		if i > 0 && row[column] != "" {
			row[column] = change(row[column])
		}
		return row
	})
}

func (g grid) with(i, column int, text string) grid {
	changed := g.rows(func(_ int, row []string) []string { return row })
	changed[i][column] = text
	return changed
}

// prepend returns the grid with a new first column.
func (g grid) prepend(name string, value func(i int) string) grid {
	return g.rows(func(i int, row []string) []string {
		if i == 0 {
			return append([]string{name}, row...)
		}
		return append([]string{value(i)}, row...)
	})
}

func (g grid) join(separator string) string {
	var text strings.Builder
	for _, row := range g {
		for i, cell := range row {
			if i > 0 {
				text.WriteString(separator)
			}
			if strings.Contains(cell, separator) || strings.Contains(cell, "\n") {
				cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
			text.WriteString(cell)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func (g grid) csv() string { return g.join(",") }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write([]byte(text)))
	check(w.Close())
	return packed.String()
}

func asJSONLines(rows []applicant) string {
	var text bytes.Buffer
	for _, a := range rows {
		check(json.NewEncoder(&text).Encode(a))
	}
	return text.String()
}

func asParquet[Row any](rows []Row, options ...parquet.WriterOption) string {
	var file bytes.Buffer
	check(parquet.Write(&file, rows, options...))
	return file.String()
}

// asWorkbook puts the rows on Sheet1 from row 3, and lets a test do more.
func asWorkbook(rows []applicant, finish func(*excelize.File)) string {
	book := excelize.NewFile()
	check(book.SetSheetRow("Sheet1", "A3", &gridOf(nil)[0]))
	for i, a := range rows {
		cells := []any{a.Age, nil, a.Ratio, a.Job, a.Owner, a.Class}
		if a.Income != nil {
			cells[incomeColumn] = *a.Income
		}
		check(book.SetSheetRow("Sheet1", "A"+strconv.Itoa(i+4), &cells))
	}
	if finish != nil {
		finish(book)
	}
	return must(book.WriteToBuffer()).String()
}

func save(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "table")
	check(os.WriteFile(path, []byte(content), 0o600))
	return path
}

func learn(t *testing.T, content string, o LearnOptions) *Dataset {
	t.Helper()
	d, err := Learn(t.Context(), save(t, content), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { check(d.Close()) })
	return d
}

// rulesFor returns rules that test every feature, as read back from their file.
func rulesFor(t *testing.T, d *Dataset) *ruleset.RuleSet {
	t.Helper()
	rule := ruleset.Rule{ID: "r1", Then: d.Target.Classes[0]}
	for i := range d.Features {
		rule.When = append(rule.When, ruleset.Test{Feature: i, Kind: ruleset.NotIn})
	}
	rules, err := ruleset.Parse(must((&ruleset.RuleSet{
		Target: d.Target, Features: d.Features, Rules: []ruleset.Rule{rule}, Default: ruleset.Rule{ID: ruleset.DefaultID, Then: rule.Then},
	}).Marshal()))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// content gathers what batches mean, whatever their codes.
type content struct {
	records []ruleset.Record
	labels  []int32
	weights []float64
}

func (c *content) add(b *Batch) error {
	if b.First != int64(len(c.records)) {
		return fmt.Errorf("a batch starts at %d after %d rows", b.First, len(c.records))
	}
	for row := range b.Table.Rows {
		c.records = append(c.records, b.Table.Record(row))
	}
	c.labels, c.weights = append(c.labels, b.Labels...), append(c.weights, b.Weights...)
	return nil
}

func held(d *Dataset) (c content) {
	check(c.add(&Batch{Table: d.Table, Labels: d.Labels, Weights: d.Weights}))
	return c
}

func wantText(t *testing.T, got any, parts ...string) {
	t.Helper()
	text := setting.Spell(fmt.Sprint(got), func(name, value string) (string, bool) { return strings.TrimSpace("--" + name + " " + value), true })
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in: %v", part, got)
		}
	}
}
