package databasetest

import (
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/neurorule/nrhost/host/internal/testrig"
)

// A server is a running database, with a client that has all rights in it.
type server struct {
	address string   // for a user who needs the password
	env     []string // variables that stand for all of the address
	client  func() *exec.Cmd

	quote         string
	sleep         string // a query that gives many rows and then waits
	sleepingQuery string // lists the ids of those queries
	kill          string // ends the connection with an id
}

// run returns what some SQL prints.
func (s *server) run(t testing.TB, sql string) string {
	t.Helper()
	cmd := s.client()
	cmd.Stdin = strings.NewReader(sql)
	return strings.TrimSpace(output(t, cmd))
}

func output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	stdout, _ := testrig.Output(t, cmd)
	return stdout
}

func startPostgres(t testing.TB) *server {
	psql := testrig.Program(t, "psql")
	dir, env := testrig.StartPostgres(t, "-c TimeZone=Asia/Tokyo -c DateStyle=German")
	s := &server{
		address: "postgres://analyst:" + url.QueryEscape(testrig.Password) + "@/postgres?port=5432&host=" + dir,
		env:     env,
		quote:   `"`, kill: "SELECT pg_terminate_backend(%s)",
		sleep:         "SELECT loans.*, CASE WHEN n = 300 THEN pg_sleep(60)::text END FROM generate_series(1, 300) n, LATERAL (SELECT * FROM loans OFFSET n - n) loans",
		sleepingQuery: "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'",
	}
	s.client = func() *exec.Cmd {
		cmd := exec.Command(psql, "-qAtX", "-v", "ON_ERROR_STOP=1", "postgres")
		cmd.Env = s.env
		return cmd
	}
	return s
}

func startMariaDB(t testing.TB) *server {
	dir, client := testrig.SocketFolder(t), testrig.Program(t, "mariadb")
	socket := filepath.Join(dir, "socket")
	options := []string{"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--innodb-log-file-size=4M", "--innodb-flush-method=nosync"}
	if os.Geteuid() == 0 {
		options = append(options, "--user=root")
	}
	output(t, exec.Command(testrig.Program(t, "mariadb-install-db"), append(options, "--auth-root-authentication-method=normal", "--skip-test-db")...))
	daemon := exec.Command(testrig.Program(t, "mariadbd"),
		append(options, "--skip-networking", "--socket="+socket, "--default-time-zone=+09:00", "--character-set-server=utf8mb4")...)
	if err := daemon.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = daemon.Process.Kill(), daemon.Wait() })
	connect := func(args ...string) *exec.Cmd {
		return exec.Command(client, append([]string{"--no-defaults", "--socket=" + socket, "--user=root", "--default-character-set=utf8mb4", "-NB"}, args...)...)
	}
	waitFor(t, "MariaDB to start", func() bool { return connect("-e", "SELECT 1").Run() == nil })
	output(t, connect("-e", "CREATE DATABASE bank; GRANT ALL ON *.* TO analyst@localhost IDENTIFIED BY '"+testrig.Password+"'"))
	return &server{
		address: "mysql://analyst:" + url.QueryEscape(testrig.Password) + "@localhost/bank?socket=" + socket,
		env:     []string{"MYSQL_UNIX_PORT=" + socket, "USER=analyst", "MYSQL_PWD=" + testrig.Password},
		client:  func() *exec.Cmd { return connect("bank") },
		quote:   "`", kill: "KILL %s",
		sleep:         "SELECT loans.*, IF(seq = 300, SLEEP(60), 0) FROM seq_1_to_300 STRAIGHT_JOIN loans FORCE INDEX (PRIMARY) ON loans.id > seq - seq",
		sleepingQuery: "SELECT id FROM information_schema.processlist WHERE state = 'User sleep'",
	}
}

func startSQLite(t testing.TB) *server {
	path, client := filepath.Join(t.TempDir(), "our bank #1.db"), testrig.Program(t, "sqlite3")
	return &server{address: path, quote: `"`, client: func() *exec.Cmd { return exec.Command(client, "-bail", path) }}
}

func waitFor(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(40 * time.Second); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func save(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
