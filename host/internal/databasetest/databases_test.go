package databasetest

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/neurorule/nrhost/host/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// nrhost runs in a folder, and sees none of the variables that lead to other servers.
func nrhost(t testing.TB, dir string, args ...string) *exec.Cmd {
	t.Helper()
	cmd := testrig.Nrhost(t, args...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "TMPDIR=" + os.TempDir()}
	return cmd
}

// loans returns one table as CSV, and as SQL that makes it.
func loans() (csv, sql string) {
	random := rand.New(rand.NewPCG(1, 1))
	csv = "id,age,income,ratio,job,opened,status\n"
	var rows []string
	for id := 1; id <= 400; id++ {
		age, ratio, status := 18+random.IntN(60), float64(1000+random.IntN(8000))/1000, "good"
		income, job := fmt.Sprint(random.IntN(90_000), ".50"), []string{"nurse", `clerk, "senior"`, "café\nowner"}[random.IntN(3)]
		opened := time.Date(2020, 1, random.IntN(1000), 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		if ratio > 6.5 || age < 30 && job != "nurse" {
			status = "bad"
		}
		if id%9 == 0 {
			income = ""
		}
		csv += fmt.Sprintf("%d,%d,%s,%v,\"%s\",%s,%s\n", id, age, income, ratio, strings.ReplaceAll(job, `"`, `""`), opened, status)
		rows = append(rows, fmt.Sprintf("(%d, %d, %s, %v, '%s', '%s', '%s')", id, age, cmp.Or(income, "NULL"), ratio, job, opened, status))
	}
	return csv, `CREATE TABLE loans (id integer PRIMARY KEY, age smallint, income decimal(9, 2), ratio double precision, job varchar(40), opened date, status char(8));
		INSERT INTO loans VALUES ` + strings.Join(rows, ",\n") + ";"
}

// A trial is a server that has the loans, and a folder with their CSV and rules.
type trial struct {
	*server
	dir string
}

func TestDatabases(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *server{"postgres": startPostgres, "mysql": startMariaDB, "sqlite": startSQLite} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := trial{start(t), t.TempDir()}
			csv, sql := loans()
			r.run(t, sql)
			save(t, filepath.Join(r.dir, "loans.csv"), csv)
			output(t, nrhost(t, r.dir, "generate", "--data", "loans.csv", "--validate", "none", "--out", "csv.yaml"))
			t.Run("same rules as from CSV", r.sameRules)
			if name != "mysql" { // which the SQL export has no dialect for
				t.Run("round trip", func(t *testing.T) { r.roundTrip(t, name) })
			}
			t.Run("names and queries", r.namesAndQueries)
			t.Run("read-only", r.readOnly)
			if r.env != nil {
				t.Run("types", func(t *testing.T) { r.types(t, name) })
				t.Run("passwords", func(t *testing.T) { r.passwords(t, name) })
				t.Run("lost connection", r.lostConnection)
				t.Run("interrupt", r.interrupt)
			}
		})
	}
}

func (r trial) read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (r trial) predict(t *testing.T, args ...string) *exec.Cmd {
	return nrhost(t, r.dir, append([]string{"predict", "--rules", "csv.yaml", "--data", r.address}, args...)...)
}

func refused(t *testing.T, cmd *exec.Cmd, want string) {
	t.Helper()
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), want) || strings.Contains(string(out), "s3cret") {
		t.Errorf("%s: exit status %d, want 2 and %q and no password in:\n%.500s", cmd, cmd.ProcessState.ExitCode(), want, out)
	}
}

func (r trial) sameRules(t *testing.T) {
	printed := output(t, nrhost(t, r.dir, "generate", "--data", r.address, "--table", "loans", "--validate", "none", "--out", "db.yaml", "--report", "db.html"))
	withoutName := regexp.MustCompile(`(?m)^(name:|#).*`)
	got, want := withoutName.ReplaceAllString(r.read(t, "db.yaml"), ""), withoutName.ReplaceAllString(r.read(t, "csv.yaml"), "")
	if got != want || !strings.Contains(got, "ratio") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if strings.Contains(printed+r.read(t, "db.yaml")+r.read(t, "db.html"), "s3cret") {
		t.Error("the password was written")
	}
}

func (r trial) roundTrip(t *testing.T, dialect string) {
	view := output(t, nrhost(t, r.dir, "export", "--rules", "csv.yaml", "--format", "sql", "--set", "dialect="+dialect, "--set", "table=loans"))
	got := r.run(t, "CREATE VIEW decided AS "+view+"\n; SELECT id || ',' || decision || ',' || rule FROM decided ORDER BY id; DROP VIEW decided;")
	predicted := regexp.MustCompile(`(?m)^\d+,\w+,\w+`).FindAllString(output(t, r.predict(t, "--table", "loans", "--keep", "id")), -1)
	if want := strings.Join(predicted, "\n"); got != want || len(predicted) != 400 {
		t.Errorf("the view gives %.200s, and predict %.200s", got, want)
	}
}

func (r trial) namesAndQueries(t *testing.T) {
	want := output(t, nrhost(t, r.dir, "predict", "--rules", "csv.yaml", "--data", "loans.csv", "--keep", "id,job,opened"))
	const odd = "Odd.\"name`; DROP TABLE loans; --"
	r.run(t, "CREATE VIEW "+r.quote+strings.ReplaceAll(odd, r.quote, r.quote+r.quote)+r.quote+" AS SELECT * FROM loans;")
	schema := map[byte]string{'p': "public", 'm': "bank"}[r.address[0]]
	for _, args := range [][]string{{"--table", odd}, {"--table", cmp.Or(schema, "main") + ".loans"}, {"--query", "SELECT * FROM loans ORDER BY id -- all\n;"}} {
		if got := output(t, r.predict(t, append(args, "--keep", "id,job,opened")...)); got != want {
			t.Errorf("%q: got %.300s, want %.300s", args, got, want)
		}
	}
	refused(t, r.predict(t), `"loans"`)
	refused(t, r.predict(t, "--table", "laons"), `did you mean "loans"`)
	refused(t, r.predict(t, "--table", "loans", "--query", "SELECT 1"), "not both")
}

func (r trial) readOnly(t *testing.T) {
	for _, query := range []string{"DELETE FROM loans", "DELETE FROM loans RETURNING *", "DROP TABLE loans", "SELECT * FROM loans; DELETE FROM loans"} {
		refused(t, r.predict(t, "--query", query), "nrhost: ")
	}
	if r.address[0] == 'p' {
		r.run(t, "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM loans RETURNING id'")
		refused(t, r.predict(t, "--query", "SELECT *, wipe() FROM loans"), "read-only")
	}
	if rows := r.run(t, "SELECT count(*) FROM loans"); rows != "400" {
		t.Errorf("%s rows are left", rows)
	}
}

func (r trial) types(t *testing.T, name string) {
	sql, want := `CREATE TABLE t (a boolean, b money, c real, d timestamptz);
		INSERT INTO t VALUES (true, 1234.5, 0.1, '2024-03-01 01:00+09')`, "true,1234.50,0.1,2024-02-29 16:00:00+00,"
	if name == "mysql" {
		sql, want = `CREATE TABLE t (a bit(1), b bigint unsigned, c float, d timestamp);
			INSERT INTO t VALUES (1, 18446744073709551615, 0.1, '2024-03-01 01:00')`, "1,18446744073709551615,0.1,2024-02-29 16:00:00,"
	}
	r.run(t, sql)
	if got := output(t, r.predict(t, "--query", "SELECT * FROM t, loans WHERE id = 1", "--keep", "a,b,c,d")); !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func (r trial) passwords(t *testing.T, scheme string) {
	bare := r.predict(t, "--table", "loans")
	bare.Args[5], bare.Env = scheme+":///"+map[string]string{"postgres": "postgres", "mysql": "bank"}[scheme], append(bare.Env, r.env...)
	output(t, bare)
	for address, want := range map[string]string{
		strings.Replace(r.address, "word@", "@", 1):                    "cannot connect",
		strings.Replace(r.address, "%2F", "/", 1):                      "%2F",
		r.address + "&sslmode=no&tls=never&password=s3cret":            "cannot connect",
		"jdbc:" + r.address:                                            "write postgres://",
		"host=" + r.dir + " user=analyst password=" + testrig.Password: "write postgres://",
	} {
		refused(t, nrhost(t, r.dir, "generate", "--data", address, "--table", "loans"), want)
	}
}

// stalled starts a command whose query stops in the middle of its rows, and returns the query's id.
func (r trial) stalled(t *testing.T, cmd *exec.Cmd) (id string) {
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Process.Kill() })
	waitFor(t, "the query to stall", func() bool { id = r.run(t, r.sleepingQuery); return id != "" })
	return id
}

func (r trial) lostConnection(t *testing.T) {
	for _, cmd := range []*exec.Cmd{
		r.predict(t, "--query", r.sleep, "--out", "lost.csv"),
		nrhost(t, r.dir, "generate", "--data", r.address, "--query", r.sleep, "--target", "status", "--out", "lost.csv"),
	} {
		var complaints bytes.Buffer
		cmd.Stderr = &complaints
		r.run(t, fmt.Sprintf(r.kill, r.stalled(t, cmd)))
		_ = cmd.Wait()
		if _, err := os.Stat(filepath.Join(r.dir, "lost.csv")); err == nil || cmd.ProcessState.ExitCode() != 2 || !strings.Contains(complaints.String(), "before its last row") {
			t.Errorf("%s: exit status %d, and: %s", cmd.Args[1], cmd.ProcessState.ExitCode(), &complaints)
		}
	}
}

func (r trial) interrupt(t *testing.T) {
	for _, query := range []string{r.sleep, "SELECT * FROM (" + strings.Replace(r.sleep, " FROM", " AS z FROM", 1) + ") q ORDER BY z, age"} {
		cmd := r.predict(t, "--query", query)
		r.stalled(t, cmd)
		if err := cmd.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		if cmd.Wait() == nil {
			t.Error("an interrupted run succeeded")
		}
		waitFor(t, "the query to be cancelled", func() bool { return r.run(t, r.sleepingQuery) == "" })
	}
}
