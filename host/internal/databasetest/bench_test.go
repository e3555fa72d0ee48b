//go:build linux

package databasetest

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkTenMillionRows learns from a PostgreSQL table, and sets the time
// against that of psql copying the table out once. Run it with -benchtime 1x.
func BenchmarkTenMillionRows(b *testing.B) {
	rows := 10_000_000
	if testing.Short() {
		rows /= 100
	}
	s, dir := startPostgres(b), b.TempDir()
	s.run(b, fmt.Sprintf(`SELECT setseed(0.5); CREATE UNLOGGED TABLE loans AS
		SELECT *, CASE WHEN (age < 30 AND income < 40000 OR ratio > 0.8) <> (random() < 0.05) THEN 'bad' ELSE 'good' END AS status
		FROM (SELECT (18 + random() * 60)::int AS age, (random() * 150000)::int AS income, round(random() * 100) / 100 AS ratio,
			(random() * 30)::int AS years, (random() * 500000)::int AS amount, (ARRAY['clerk', 'nurse', 'student'])[1 + n %% 3] AS job,
			random() < 0.4 AS owner FROM generate_series(1, %d) n OFFSET 0) drawn;
		VACUUM loans`, rows))
	timed := func(cmd *exec.Cmd) float64 {
		start := time.Now()
		output(b, cmd)
		return time.Since(start).Seconds()
	}
	for b.Loop() {
		psql := s.client()
		psql.Stdin = strings.NewReader(`\copy loans TO '` + os.DevNull + `' CSV`)
		generate := nrhost(b, dir, "generate", "--data", s.address, "--table", "loans", "--out", "rules.yaml")
		copying, learning := timed(psql), timed(generate)
		b.ReportMetric(copying, "psql-s")
		b.ReportMetric(learning, "generate-s")
		b.ReportMetric(learning/copying, "copies")
		b.ReportMetric(float64(generate.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "largest-process-MiB")
	}
}
