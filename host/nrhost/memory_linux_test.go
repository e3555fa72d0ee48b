package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestPredictOnAWorkbookDoesNotGrowWithItsRows(t *testing.T) {
	const rows, slackMiB = 100_000, 16 // the collector's timing moves a peak by several
	small, large := peakOfPredict(t, rows), peakOfPredict(t, 10*rows)
	t.Logf("peak resident memory: %.1f MiB on %d rows, and %.1f MiB on %d", small, rows, large, 10*rows)
	if large > small+slackMiB {
		t.Error("the memory grows with the rows")
	}
}

// peakOfPredict returns the most memory, in MiB, that predict holds for a workbook.
func peakOfPredict(t *testing.T, rows int) (peak float64) {
	const rules = `{format: 1, target: {column: c, classes: [a, b]}, features: [{name: x, type: number}], rules: [{when: x < 5, then: a}], default: {then: b}}`
	path := filepath.Join(t.TempDir(), "table.xlsx")
	if err := os.WriteFile(path, workbook(t, rows), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "nrhost", "predict", "--rules", "-", "--data", path, "--keep", "id")
	cmd.Stdin, cmd.Stderr, cmd.Env = bytes.NewBufferString(rules), t.Output(), append(os.Environ(), "GOMAXPROCS=2")
	out, err := cmd.StdoutPipe()
	if err := cmp.Or(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	// The peak that Wait reports would include this process's own. So it is read
	// near the end, while more lines than a pipe holds keep predict waiting.
	decided := -1
	for lines := bufio.NewScanner(out); lines.Scan(); decided++ {
		if decided == rows-5000 {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			_, value, _ := bytes.Cut(status, []byte("VmHWM:"))
			_, err = fmt.Sscan(string(value), &peak)
		}
	}
	if err := cmp.Or(cmd.Wait(), err); err != nil || decided != rows {
		t.Fatalf("decided %d of %d rows: %v", decided, rows, err)
	}
	return peak / 1024
}

// workbook has a number and an id in each row. As in Excel, each id is a shared text.
func workbook(t *testing.T, rows int) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	part := func(name, head, row, tail string) {
		w, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, head)
		for i := 0; row != "" && i < rows; i++ {
			fmt.Fprintf(w, row, i)
		}
		fmt.Fprint(w, tail)
	}
	const relation = `<Relationship Id="%s" Type="a/%[1]s" Target="%s"/>`
	part("_rels/.rels", "<Relationships>"+fmt.Sprintf(relation, "officeDocument", "xl/workbook.xml"), "", "</Relationships>")
	part("xl/_rels/workbook.xml.rels", "<Relationships>"+fmt.Sprintf(relation, "worksheet", "worksheets/sheet1.xml")+
		fmt.Sprintf(relation, "sharedStrings", "sharedStrings.xml"), "", "</Relationships>")
	part("xl/workbook.xml", `<workbook><sheets><sheet name="S" id="worksheet"/></sheets>`, "", "</workbook>")
	part("xl/sharedStrings.xml", "<sst>", "<si><t>customer-%027d</t></si>", "</sst>")
	part("xl/worksheets/sheet1.xml", `<worksheet><sheetData><row><c t="str"><v>id</v></c><c t="str"><v>x</v></c></row>`,
		`<row><c t="s"><v>%d</v></c><c><v>%[1]d</v></c></row>`, "</sheetData></worksheet>")
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}
