package enginetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/neurorule/nrhost/host/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }

var nrhost, output, program = testrig.Nrhost, testrig.Output, testrig.Program

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func write(t *testing.T, path string, data []byte) string {
	t.Helper()
	check(t, os.WriteFile(path, data, 0o644))
	return path
}

// installed returns a folder that the install script fills.
func installed(t *testing.T, name string) string {
	t.Helper()
	cache := os.Getenv("XDG_CACHE_HOME")
	if cache == "" {
		home, _ := os.UserHomeDir() // without one, nothing is found
		cache = filepath.Join(home, ".cache")
	}
	dir := filepath.Join(cache, "nrhost", "engines", name)
	if _, err := os.Stat(dir); err != nil {
		testrig.Absent(t, name)
	}
	return dir
}
