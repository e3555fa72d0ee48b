package validation_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/training/validation"
)

// seedCount is the number of random tables on which each heuristic must give the expected answer.
const seedCount = 8

// A tableText is a CSV header and its rows.
type tableText struct {
	header string
	rows   []string
}

func joinCells(cells ...any) string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if texts[i] = fmt.Sprint(cell); strings.HasPrefix(fmt.Sprintf("%T", cell), "float") {
			texts[i] = fmt.Sprintf("%.3f", cell)
		}
	}
	return strings.Join(texts, ",")
}

func newTable(header string, rowCount int, getRow func(row int) string) tableText {
	table := tableText{header: header}
	for row := range rowCount {
		table.rows = append(table.rows, getRow(row))
	}
	return table
}

func (table tableText) shuffleRows(random *rand.Rand) tableText {
	table.rows = slices.Clone(table.rows)
	random.Shuffle(len(table.rows), func(i, j int) { table.rows[i], table.rows[j] = table.rows[j], table.rows[i] })
	return table
}

func readTable(t *testing.T, table tableText, o input.LearnOptions) *input.Dataset {
	t.Helper()
	o.Stdin, o.Dates = strings.NewReader(table.header+"\n"+strings.Join(table.rows, "\n")+"\n"), true
	data, err := input.Learn(t.Context(), input.Stdin, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { data.Close() })
	return data
}

func analyzeTable(t *testing.T, table tableText, o input.LearnOptions) *validation.Structure {
	t.Helper()
	return validation.AnalyzeDataset(readTable(t, table, o), validation.Options{Group: o.Group})
}

// summarizeStructure lists every finding, so that one comparison also shows that nothing else was found.
func summarizeStructure(s *validation.Structure) string {
	var findings []string
	if s.Groups != nil {
		findings = append(findings, fmt.Sprintf("%d groups by %q", slices.Max(s.Groups)+1, s.GroupedBy))
	}
	if s.AmbiguousKey != "" {
		findings = append(findings, "ambiguous "+s.AmbiguousKey)
	}
	if s.AmbiguousCounter != "" {
		findings = append(findings, "ambiguous counter "+s.AmbiguousCounter)
	}
	for _, e := range s.Exclusions {
		findings = append(findings, "excluded "+e.Column)
	}
	for _, column := range s.NominalCodes {
		findings = append(findings, "code "+column)
	}
	if s.Order != nil {
		findings = append(findings, fmt.Sprint("order ", *s.Order))
	}
	for _, c := range s.TimeColumns {
		findings = append(findings, []string{"clock ", "duration ", "sort key "}[c.Role]+c.Name)
	}
	return strings.Join(findings, "; ")
}

// checkFindings analyzes one table for each seed.
func checkFindings(t *testing.T, name, expected string, o input.LearnOptions, newRandomTable func(*rand.Rand) tableText) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		for seed := range uint64(seedCount) {
			if actual := summarizeStructure(analyzeTable(t, newRandomTable(rand.New(rand.NewPCG(seed, 7))), o)); actual != expected {
				t.Errorf("seed %d: got %q, expected %q", seed, actual, expected)
			}
		}
	})
}

// drawNormals returns count standard normal values.
func drawNormals(random *rand.Rand, count int) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return values
}

// flipRarely negates value with probability 0.08.
func flipRarely(random *rand.Rand, value bool) bool { return value != (random.Float64() < 0.08) }
