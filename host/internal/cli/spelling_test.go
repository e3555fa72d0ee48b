package cli

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/internal/setting"
)

// eachText visits the string literals of the product's Go source outside this package.
func eachText(t *testing.T, visit func(at token.Position, text string)) {
	t.Helper()
	for _, root := range []string{"host", "internal", "plugins", "ruleset"} {
		err := filepath.WalkDir(filepath.Join("../../..", root), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || filepath.Base(filepath.Dir(path)) == "cli" {
				return err
			}
			source, err := os.ReadFile(path)
			file := token.NewFileSet().AddFile(path, -1, len(source))
			var s scanner.Scanner
			s.Init(file, source, nil, 0)
			for at, kind, text := s.Scan(); kind != token.EOF; at, kind, text = s.Scan() {
				if kind == token.STRING {
					visit(file.Position(at), text)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestOnlyThisPackageNamesAFlag(t *testing.T) {
	flag := regexp.MustCompile(`--([a-z][a-z-]+)`)
	eachText(t, func(at token.Position, text string) {
		for _, found := range flag.FindAllStringSubmatch(text, -1) {
			if spellFlags(setting.Mark(found[1])) == found[0] {
				t.Errorf("%s names %s; use its mark from package setting", at, found[0])
			}
		}
	})
}

func TestEveryMarkIsSpelledAsAFlag(t *testing.T) {
	mark, marks := regexp.MustCompile(setting.Mark(`[a-z-]+`)), 0
	eachText(t, func(at token.Position, text string) {
		for _, found := range mark.FindAllString(text, -1) {
			marks++
			if spellFlags(found) == found {
				t.Errorf("%s: no command has a flag for %s", at, found)
			}
		}
	})
	if marks == 0 {
		t.Error("found no mark")
	}
}

func TestJSONIsSpelledAndOtherTextIsNot(t *testing.T) {
	var out strings.Builder
	err := printJSON(&out, []string{"give " + setting.With(setting.Ignore, `"a"`), "‹oui›"})
	if want := "[\n  \"give --ignore \\\"a\\\"\",\n  \"‹oui›\"\n]\n"; err != nil || out.String() != want {
		t.Errorf("got %s, %v", &out, err)
	}
}
