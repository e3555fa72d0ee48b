package testrig

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Password is that of the user "analyst" in the tests' databases. A URL must escape it.
const Password = "s3cret/word"

// SocketFolder returns a temporary folder whose path is short enough for a socket in it.
func SocketFolder(t testing.TB) string {
	dir, err := os.MkdirTemp("", "db")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// StartPostgres starts a server of the test's own, with more options for
// postgres. It listens only on a socket in dir, to which the variables in env lead.
func StartPostgres(t testing.TB, options string) (dir string, env []string) {
	dir = SocketFolder(t)
	control := []string{Program(t, "pg_ctl"), "--silent", "--pgdata", filepath.Join(dir, "data")}
	if os.Geteuid() == 0 { // the server refuses to run as root
		Output(t, exec.Command("chown", "nobody", dir))
		control = append([]string{"runuser", "-u", "nobody", "--"}, control...)
	}
	pgCtl := func(args ...string) {
		cmd := exec.Command(control[0], append(control[1:], args...)...)
		cmd.Dir = dir
		Output(t, cmd)
	}
	if err := os.WriteFile(filepath.Join(dir, "password"), []byte(Password), 0o644); err != nil {
		t.Fatal(err)
	}
	pgCtl("init", "-o", "--username=analyst --pwfile=password --auth=scram-sha-256 -E UTF8 --no-locale --no-sync")
	pgCtl("start", "--wait", "--log", filepath.Join(dir, "log"), "-o", "-c listen_addresses= -c port=5432 -c fsync=off -k "+dir+" "+options)
	t.Cleanup(func() { pgCtl("stop", "--mode", "immediate") })
	return dir, []string{"PGHOST=" + dir, "PGPORT=5432", "PGUSER=analyst", "PGPASSWORD=" + Password, "PGDATABASE=postgres"}
}
