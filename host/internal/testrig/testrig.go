// Package testrig is for the tests that run the real binary beside other programs.
package testrig

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// Scratch is a folder that lasts for all of a package's tests, and holds the binary.
var Scratch string

// Main is the TestMain of a package that uses [Scratch] or [Nrhost].
func Main(m *testing.M) {
	var err error
	if Scratch, err = os.MkdirTemp("", "nrhost-test"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(Scratch)
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-o", Scratch, "github.com/neurorule/nrhost/host/nrhost").CombinedOutput()
})

// Nrhost returns a command of the binary, which it builds on the first call.
func Nrhost(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	if out, err := build(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return exec.CommandContext(t.Context(), filepath.Join(Scratch, "nrhost"), args...)
}

// Output runs a command that must succeed.
func Output(t testing.TB, cmd *exec.Cmd) (stdout, stderr string) {
	t.Helper()
	var out, complaints bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &complaints
	if err := cmd.Run(); err != nil {
		t.Fatalf("%s: %v\n%.3000s\n%.6000s", cmd, err, &out, &complaints)
	}
	return out.String(), complaints.String()
}

// Absent skips a test that lacks a program, or fails it if NRHOST_ENGINES=required.
func Absent(t testing.TB, what string) {
	t.Helper()
	stop := t.Skipf
	if os.Getenv("NRHOST_ENGINES") == "required" {
		stop = t.Fatalf
	}
	stop("%s is not installed; the scripts .ci/steps/*-install.sh install what the tests need", what)
}

// Program finds a program that a test needs: where Debian keeps some off PATH, or on it.
func Program(t testing.TB, name string) string {
	t.Helper()
	for _, folder := range []string{"/usr/lib/postgresql/*/bin", "/usr/sbin"} {
		if found, _ := filepath.Glob(filepath.Join(folder, name)); found != nil {
			return found[len(found)-1]
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		Absent(t, name)
	}
	return path
}
