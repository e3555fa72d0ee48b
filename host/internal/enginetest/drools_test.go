package enginetest

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestDroolsBesideAUsersRules builds a kjar of an export and the rules in
// testdata/team, and follows a fact through each story in DroolsSession.java.
func TestDroolsBesideAUsersRules(t *testing.T) {
	const want = `prepared: declined large at 8000, seen [declined]
deleted: null null, facts 0
updated: declined large, seen [approved, declined], facts 1
set first: referred null
set later: referred large
cleared: approved default
metadata: Too much at once, 30 declined
grouped: null null, then approved default`
	dir := t.TempDir()
	export := func(name string, options ...string) string {
		path := filepath.Join(dir, name)
		output(t, nrhost(t, append([]string{"export", "--rules", "testdata/team/rules.yaml", "--format", "drools", "--out", path}, options...)...))
		return path
	}
	for _, jars := range []string{"drools10", "drools8"} {
		t.Run(jars, func(t *testing.T) {
			command := compileJava(t, jars, "DroolsSession")
			files := []string{"testdata/team/team.drl", export("plain.drl"), export("grouped.drl", "--set", "agenda-group=scoring")}
			for _, mode := range []string{"executable", "mvel"} {
				got, _ := output(t, exec.CommandContext(t.Context(), command[0], slices.Concat(command[1:], []string{mode}, files)...))
				if strings.TrimSpace(got) != want {
					t.Errorf("%s:\n%s\nwant:\n%s", mode, got, want)
				}
			}
		})
	}
}
