// Package docs_test runs the examples in the README and in these pages.
//
// Each page gets a scratch folder with a copy of examples/. A block opened as
// ```yaml title="x.yaml" is written to that file. In a ```console block, a
// line that starts with "$ " is run by sh, and the lines after it are what it
// must print, where "..." matches anything.
package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/internal/setting"
)

var (
	fencedBlock    = regexp.MustCompile("(?ms)^```(\\w*)(?: title=\"([^\"]+)\")?\n(.*?)^```$")
	promptedLine   = regexp.MustCompile(`(?m)^\$ ((?:.*\\\n)*.*)\n`)
	trailingSpaces = regexp.MustCompile(`(?m) +$`)
	settingMark    = regexp.MustCompile(setting.Mark(`[a-z-]+( .*)?`)) // which no output may show
	progressLine   = regexp.MustCompile(`(?m)^[a-z]+: \d+%\n`)         // shown on a slow machine
	relativeLink   = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("*.md")
	if err != nil {
		t.Fatal(err)
	}
	readme, _ := filepath.Glob("../README.md")
	texts := map[string]string{}
	for _, path := range append(paths, readme...) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

func TestLinksLeadToFiles(t *testing.T) {
	for path, text := range pages(t) {
		for _, link := range relativeLink.FindAllStringSubmatch(fencedBlock.ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestExamples(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need a POSIX shell")
	}
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, "../host/nrhost").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for path, text := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../examples")); err != nil {
				t.Fatal(err)
			}
			for _, block := range fencedBlock.FindAllStringSubmatch(text, -1) {
				switch language, title, body := block[1], block[2], block[3]; {
				case title != "":
					save(t, filepath.Join(dir, title), body)
				case language == "console":
					runSession(t, dir, bin, body)
				}
			}
		})
	}
}

func save(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func runSession(t *testing.T, dir, bin, session string) {
	t.Helper()
	outputs := promptedLine.Split(session, -1)[1:]
	for i, command := range promptedLine.FindAllStringSubmatch(session, -1) {
		cmd := exec.Command("sh", "-c", command[1])
		cmd.Dir = dir
		cmd.Env = append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
		got, err := cmd.CombinedOutput()
		got = progressLine.ReplaceAll(got, nil)
		// A page may show a failed check (1), or a refusal by its message.
		if err != nil && cmd.ProcessState.ExitCode() != 1 && !strings.Contains(outputs[i], "nrhost: ") {
			t.Errorf("$ %s\n%s%v", command[1], got, err)
		} else if !matches(string(got), outputs[i]) || settingMark.Match(got) {
			t.Errorf("$ %s\nprinted:\n%s\nthe page says:\n%s", command[1], got, outputs[i])
		}
	}
}

func matches(got, want string) bool {
	tidy := func(text string) string { return strings.TrimSpace(trailingSpaces.ReplaceAllString(text, "")) }
	pattern := strings.NewReplacer(`\.\.\.`+"\n", ".*", `\.\.\.`, ".*").Replace(regexp.QuoteMeta(tidy(want)))
	return regexp.MustCompile("(?s)^" + pattern + "$").MatchString(tidy(got))
}
