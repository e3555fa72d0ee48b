package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/neurorule/nrhost/internal/setting"
)

// The test binary is nrhost itself, so its plugins are real processes too.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"nrhost": main})
}

// TestScripts runs testdata/*.txtar. $REPO is the root of the repository.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("NRHOST_UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

var settingMark = regexp.MustCompile(setting.Mark(`[a-z-]+( .*)?`))

// status is the script command `status N PROGRAM ARGS...`: an exec that must
// end with exit status N, and show no setting's mark.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if said := ts.ReadFile("stdout") + ts.ReadFile("stderr"); settingMark.MatchString(said) {
		ts.Fatalf("the mark %s was not spelled as a flag", settingMark.FindString(said))
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}
