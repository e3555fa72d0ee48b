package enginetest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const page = "../../../docs/exports.md"

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w*)(?: title=\"([^\"]+)\")?\n(.*?)^```$")
	promptedLine = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
)

// runExample follows the sections of the page that hold a command. It saves their
// files and runs their console blocks, then runs each sh block that
// starts with the command, which must print the block after it.
func runExample(t *testing.T, command string) {
	dir := t.TempDir()
	check(t, os.CopyFS(filepath.Join(dir, "examples", "loans"), os.DirFS("../../../examples/loans")))
	path := []string{filepath.Dir(nrhost(t).Path), os.Getenv("PATH")}
	switch name, rest, _ := strings.Cut(command, " "); name {
	case "python":
		path = slices.Insert(path, 0, filepath.Join(installed(t, "python"), "bin"))
	case "java", "javac":
		if jars, needed := strings.CutPrefix(strings.TrimSuffix(rest, `/*"`), `-cp "`); needed {
			check(t, os.Symlink(installed(t, strings.Replace(jars, "drools", "drools10", 1)), filepath.Join(dir, jars)))
		}
	default:
		program(t, name)
	}
	sh := func(script string) string {
		cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "PATH="+strings.Join(path, string(os.PathListSeparator)))
		stdout, _ := output(t, cmd)
		return strings.TrimSpace(stdout)
	}
	sections := strings.Split(string(read(t, page)), "\n## ")
	sections = slices.DeleteFunc(sections, func(section string) bool { return !strings.Contains(section, "```sh\n"+command) })
	if len(sections) == 0 {
		t.Fatalf("%s shows no command %s", page, command)
	}
	blocks := fencedBlock.FindAllStringSubmatch(strings.Join(sections, "\n"), -1)
	for i, block := range blocks {
		switch language, title, body := block[1], block[2], block[3]; {
		case title != "":
			write(t, filepath.Join(dir, title), []byte(body))
		case language == "console":
			for _, line := range promptedLine.FindAllStringSubmatch(body, -1) {
				sh(line[1])
			}
		case language == "sh" && strings.HasPrefix(body, command):
			// An engine may print a banner first.
			if got, want := sh(body), strings.TrimSpace(blocks[i+1][3]); !strings.HasSuffix("\n"+got, "\n"+want) {
				t.Errorf("%sprinted:\n%s\nthe page says:\n%s", body, got, want)
			}
		}
	}
}

func TestEveryExampleHasItsEngine(t *testing.T) {
	for _, block := range fencedBlock.FindAllStringSubmatch(string(read(t, page)), -1) {
		runs := func(e engine) bool { return e.example != "" && strings.HasPrefix(block[3], e.example) }
		if block[1] == "sh" && !slices.ContainsFunc(engines(), runs) {
			t.Errorf("no engine runs:\n%s", block[3])
		}
	}
}
