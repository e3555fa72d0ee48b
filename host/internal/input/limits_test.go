package input

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/ruleset"
)

// endless repeats a text for ever.
type endless string

func (e endless) Read(p []byte) (n int, err error) {
	for n < len(p) {
		n += copy(p[n:], e)
	}
	return n, nil
}

// zipClaiming returns a workbook with a part that claims the given sizes.
func zipClaiming(name string, packed, unpacked uint64) string {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	must(w.Create("xl/workbook.xml"))
	part := must(w.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, CompressedSize64: packed, UncompressedSize64: unpacked}))
	must(part.Write(make([]byte, packed)))
	check(w.Close())
	return file.String()
}

// underMemoryCap runs the test again in a process whose memory is capped, and
// reports whether it did. The race detector needs more than any useful cap.
func underMemoryCap(t *testing.T) bool {
	const variable, kibibytes = "NRHOST_TEST_CAPPED", "500000"
	build, _ := debug.ReadBuildInfo()
	if os.Getenv(variable) != "" || runtime.GOOS != "linux" || slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return false
	}
	capped := exec.Command("sh", "-c", "ulimit -d "+kibibytes+` && exec "$0" -test.v -test.run "^$1\$"`, os.Args[0], t.Name())
	capped.Env = append(os.Environ(), variable+"=1", "GOMAXPROCS=4")
	if out, err := capped.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("--- PASS: "+t.Name())) {
		t.Errorf("%v\n%.4000s", err, out)
	}
	return true
}

func TestEndlessInputIsRefused(t *testing.T) {
	if underMemoryCap(t) {
		return
	}
	rules := rulesFor(t, learn(t, "x,y\n1,a\n2,b\n", LearnOptions{}))
	top := "x,y\n" + strings.Repeat("1,a\n", 50_000)
	for _, c := range []struct {
		start string
		rest  endless
		want  string
	}{
		{"", "name", "line 1: the row is longer than the limit of 16 MiB"},
		{top, "1,", "line 50002: the row is longer than the limit of 16 MiB"},
		{top + `1,"`, "a\n", "line 50002: the row is longer than the limit of 16 MiB, or a quote is never closed"},
		{`{"x":`, "[", "limit of 16 MiB"},
	} {
		stdin := io.MultiReader(strings.NewReader(c.start), c.rest)
		_, err := Scan(t.Context(), Stdin, rules, ScanOptions{Options: Options{Layout: Layout{Stdin: stdin}}}, func(*Batch) error { return nil })
		wantText(t, err, c.want)
	}
}

func TestLimits(t *testing.T) {
	if underMemoryCap(t) {
		return
	}
	numbered := func(layout string, n int) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, layout, i, i%2)
		}
		return text.String()
	}
	long := strings.Repeat("a", source.MaxCellBytes+1)
	for name, r := range map[string]refusal{
		"columns":      refused(numbered("c%d_%d,", source.MaxColumns)+"y\n", "limit of 20000 columns"),
		"separators":   refused("x,y\n1,a\n"+strings.Repeat(",", 15<<20)+"\n", "limit of 20000 columns"),
		"keys":         refused("{"+numbered(`"c%d":%d,`, source.MaxColumns)+`"y":1}`, "limit of 20000 columns"),
		"cell":         refused("x,y\n1,a\n"+long+",b\n", "line 3", "limit of 1 MiB"),
		"JSON cell":    refused(`{"x":"`+long+`","y":1}`, "line 1", "limit of 1 MiB"),
		"Parquet cell": refused(asParquet([]applicant{{}, {Job: long}}), "row 2", "limit of 1 MiB"),
		"classes":      refused("y,x\n"+strings.Repeat(numbered("c%d,%d\n", ruleset.MaxClasses+1), 3), "limit of 1000 classes"),
		"categories":   refused("x,y\n"+numbered("c%d,%d\n", 500_000), "limit of 10000 categories"),
		"sheet":        refused(zipClaiming("xl/worksheets/sheet1.xml", 10, 1<<40), "limit of 1 GiB"),
		"packing":      refused(zipClaiming("xl/worksheets/sheet1.xml", 500<<10, 500<<20), "limit of 200 times its size"),
		"other parts":  refused(zipClaiming("xl/styles.xml", 2<<20, 200<<20), "limit of 128 MiB"),
	} {
		t.Run(name, func(t *testing.T) {
			var o LearnOptions
			switch name {
			case "classes":
				o.Target = "y"
			case "categories":
				o.Categorical = []string{"x"}
			}
			_, err := Learn(t.Context(), save(t, r.content), o)
			wantText(t, err, r.want...)
		})
	}
}
