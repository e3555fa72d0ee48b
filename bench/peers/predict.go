package main

import (
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// runSQL runs a file of SQL in DuckDB, and prints the seconds that took
// without the start of Python.
const runSQL = `import duckdb, sys, time
start = time.perf_counter()
duckdb.execute(open(sys.argv[1]).read())
print(time.perf_counter() - start)`

func predictBenchmark(flags *flag.FlagSet) func(*bench) error {
	python := flags.String("python", installed("engines/python/bin/python"), "a Python `program` that has duckdb")
	rows := flags.Int("rows", 1_000_000, "rows in the table")
	return func(b *bench) error {
		nrhost, rulesPath, err := b.install()
		if err != nil {
			return err
		}
		data, ours, theirs := b.path("loans.csv"), b.path("nrhost.csv"), b.path("duckdb.csv")
		want, err := b.writeTable(data, *rows)
		if err != nil {
			return err
		}
		script, err := b.writeSQL(nrhost, rulesPath, data, theirs)
		if err != nil {
			return err
		}
		commands := [][]string{
			{nrhost, "predict", "--rules", rulesPath, "--data", data, "--out", ours},
			{*python, "-c", runSQL, script},
			{nrhost, "predict", "--rules", rulesPath, "--data", data, "--out", b.path("reasons.csv"), "--reasons"},
		}
		peaks := make([]float64, len(commands))
		var insideDuckDB []float64
		seconds, err := b.takeTurns(len(commands), func(i int) (float64, error) {
			run, err := b.runProcess(commands[i])
			peaks[i] = max(peaks[i], run.megabytes)
			if inside, err := strconv.ParseFloat(run.output, 64); err == nil {
				insideDuckDB = append(insideDuckDB, inside)
			}
			return run.seconds, err
		})
		if err != nil {
			return err
		}
		if err := errors.Join(checkOutput(ours, want), checkOutput(theirs, want)); err != nil {
			return err
		}
		return printTable([]string{
			fmt.Sprintf("%d rows, CSV to CSV\tseconds\tpeak MB\ttimes nrhost's seconds", *rows),
			fmt.Sprintf("nrhost predict\t%.3f\t%.0f\t1.00", seconds[0], peaks[0]),
			fmt.Sprintf("nrhost predict --reasons\t%.3f\t%.0f\t%.2f", seconds[2], peaks[2], seconds[2]/seconds[0]),
			fmt.Sprintf("DuckDB\t%.3f\t%.0f\t%.2f", seconds[1], peaks[1], seconds[1]/seconds[0]),
			fmt.Sprintf("DuckDB, less Python's start\t%.3f\t\t%.2f", median(insideDuckDB), median(insideDuckDB)/seconds[0]),
		})
	}
}

// writeTable returns the rule that decides each row.
func (b *bench) writeTable(path string, rows int) ([]*ruleset.Rule, error) {
	f, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	w := csv.NewWriter(f)
	line := []string{"id"}
	for _, feature := range features {
		line = append(line, feature.Column)
	}
	_ = w.Write(line) // w.Error reports it
	random := rand.New(rand.NewPCG(b.seed, 3))
	want := make([]*ruleset.Rule, rows)
	for row := range want {
		a := newApplicant(random)
		record := a.record()
		want[row], line[0] = b.rules.Rule(b.rules.Match(record)), strconv.Itoa(row+1)
		for i, v := range record {
			line[i+1] = v.Text
			if v.Present && v.Text == "" {
				line[i+1] = phrase.Number(v.Number)
			}
		}
		_ = w.Write(line)
	}
	w.Flush()
	return want, errors.Join(w.Error(), f.Close())
}

// writeSQL asks DuckDB only for the decision and the rule, one column fewer
// than predict writes.
func (b *bench) writeSQL(nrhost, rulesPath, data, out string) (string, error) {
	query, err := exec.Command(nrhost, "export", "--rules", rulesPath, "--format", "sql", "--set", "dialect=duckdb").Output()
	if err != nil {
		return "", fmt.Errorf("nrhost export: %w", err)
	}
	script := fmt.Sprintf("SET autoinstall_known_extensions = false;\nSET enable_progress_bar = false;\n"+
		"CREATE VIEW loans AS FROM read_csv('%s');\nCOPY (SELECT decision, rule FROM (\n%s\n)) TO '%s' (HEADER);\n",
		data, strings.TrimRight(string(query), ";\n"), out)
	path := b.path("loans.sql")
	return path, os.WriteFile(path, []byte(script), 0o644)
}

type processRun struct {
	seconds, megabytes float64
	output             string
}

// runProcess measures memory with GNU time, because Linux counts this
// process's own memory into the peak of a child that Go starts.
func (b *bench) runProcess(command []string) (processRun, error) {
	report := b.path("peak")
	cmd := exec.Command("time", append([]string{"-f", "%M", "-o", report}, command...)...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	start := time.Now()
	output, err := cmd.Output()
	run := processRun{seconds: time.Since(start).Seconds(), output: strings.TrimSpace(string(output))}
	if err != nil {
		return run, fmt.Errorf("%s, under GNU time: %w\n%s", command[0], err, &stderr)
	}
	kibibytes, err := os.ReadFile(report)
	if err != nil {
		return run, err
	}
	peak, err := strconv.ParseFloat(strings.TrimSpace(string(kibibytes)), 64)
	run.megabytes = peak * 1024 / 1e6
	return run, err
}

func checkOutput(path string, want []*ruleset.Rule) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	r := csv.NewReader(f)
	r.ReuseRecord = true
	for row := -1; row < len(want); row++ {
		line, err := r.Read()
		if err != nil {
			return fmt.Errorf("%s: row %d: %w", path, row+1, err)
		}
		if row >= 0 && (line[0] != want[row].Then || line[1] != want[row].ID) {
			return fmt.Errorf("%s: row %d is %v, but %s decides it", path, row+1, line, want[row].ID)
		}
	}
	if _, err := r.Read(); !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s has more than %d rows", path, len(want))
	}
	return nil
}
