package input

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/neurorule/nrhost/ruleset"
)

func BenchmarkFormats(b *testing.B) {
	for _, format := range []struct {
		name  string
		rows  int
		write func([]applicant) string
	}{
		{"csv", 500_000, func(rows []applicant) string { return gridOf(rows).csv() }},
		{"quoted", 500_000, func(rows []applicant) string { return everyCell(gridOf(rows), around(`"`, `"`)).csv() }},
		{"commas", 500_000, func(rows []applicant) string { return gridOf(rows).column(ratioColumn, replace(".", ",")).join(";") }},
		{"gzip", 500_000, func(rows []applicant) string { return gzipped(gridOf(rows).csv()) }},
		{"jsonl", 500_000, asJSONLines},
		{"parquet", 500_000, func(rows []applicant) string { return asParquet(rows) }},
		{"xlsx", 20_000, func(rows []applicant) string { return asWorkbook(rows, nil) }},
	} {
		b.Run(format.name, func(b *testing.B) {
			rows := benchmarkSize(format.rows)
			benchmarkTable(b, format.write(applicants(rows)), rows)
		})
	}
}

func BenchmarkWide(b *testing.B) {
	const columns = 1000
	rows, random := benchmarkSize(20_000), rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for column := range columns {
		fmt.Fprintf(&text, "x%d,", column)
	}
	text.WriteString("class\n")
	for row := range rows {
		for range columns {
			fmt.Fprintf(&text, "%.4f,", random.NormFloat64())
		}
		fmt.Fprintln(&text, row%2)
	}
	benchmarkTable(b, text.String(), rows)
}

// benchmarkSize lets -short show quickly that the benchmarks work.
func benchmarkSize(rows int) int {
	if testing.Short() {
		return rows / 100
	}
	return rows
}

func benchmarkTable(b *testing.B, content string, rows int) {
	path := save(b, content)
	d := must(Learn(b.Context(), path, LearnOptions{}))
	check(d.Close())
	run := func(name string, read func()) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			b.ReportAllocs()
			for b.Loop() {
				read()
			}
			b.ReportMetric(float64(rows*b.N)/b.Elapsed().Seconds(), "rows/s")
		})
	}
	run("learn", func() { check(must(Learn(b.Context(), path, LearnOptions{})).Close()) })
	run("scan", func() {
		must(Scan(b.Context(), path, &ruleset.RuleSet{Features: d.Features}, ScanOptions{AllFeatures: true}, func(*Batch) error { return nil }))
	})
}

// BenchmarkWorkbookAgainstCalamine reports how many times as fast as calamine a
// workbook is read. It needs a python3 that has python-calamine.
func BenchmarkWorkbookAgainstCalamine(b *testing.B) {
	const script = `import sys, time, python_calamine as c
start = time.perf_counter()
c.CalamineWorkbook.from_path(sys.argv[1]).get_sheet_by_index(0)
print(time.perf_counter() - start)`
	if exec.Command("python3", "-c", "import python_calamine").Run() != nil {
		b.Skip("python-calamine is not installed")
	}
	path := filepath.Join(b.TempDir(), "table.xlsx")
	check(os.WriteFile(path, []byte(asWorkbook(applicants(benchmarkSize(200_000)), nil)), 0o600))
	var peer, learning, scanning float64
	for b.Loop() {
		printed := must(exec.Command("python3", "-c", script, path).Output())
		peer += must(strconv.ParseFloat(strings.TrimSpace(string(printed)), 64))
		start := time.Now()
		d := must(Learn(b.Context(), path, LearnOptions{}))
		check(d.Close())
		learned := time.Now()
		must(Scan(b.Context(), path, &ruleset.RuleSet{Features: d.Features}, ScanOptions{AllFeatures: true}, func(*Batch) error { return nil }))
		learning, scanning = learning+learned.Sub(start).Seconds(), scanning+time.Since(learned).Seconds()
	}
	b.ReportMetric(peer/learning, "learn-vs-calamine")
	b.ReportMetric(peer/scanning, "scan-vs-calamine")
}
