package input

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

func saveFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, []byte(content), 0o600))
	}
	return dir
}

func TestSeveralFilesAreOneTable(t *testing.T) {
	rows := applicants(90)
	clean := learn(t, gridOf(rows).csv(), LearnOptions{})
	reversed := gridOf(rows[30:60]).rows(func(_ int, row []string) []string { slices.Reverse(row); return row })
	dir := saveFolder(t, map[string]string{
		"part-1.parquet": asParquet(rows[:20], parquet.MaxRowsPerRowGroup(7)), "part-2.gz": gzipped(asJSONLines(rows[20:30])), "part-3.csv": gridOf(nil).csv(),
		"part-4.csv": reversed.join(";"), "part-5.csv": "", "part-10.xlsx": asWorkbook(rows[60:], nil),
		"_SUCCESS": "{}", ".part-1.parquet.crc": "crc", "_temporary/0/part-9.csv": "x\n1\n",
	})
	files := Files(dir)
	if len(files) != 5 {
		t.Fatalf("the files are %v", files)
	}
	for _, location := range []string{dir, Several(files...), filepath.Join(dir, "part-?.*") + between + files[4]} {
		d := must(Learn(t.Context(), location, LearnOptions{}))
		var scanned content
		must(Scan(t.Context(), location, rulesFor(t, d), ScanOptions{Labelled: true}, scanned.add))
		if d.Hash != clean.Hash || !reflect.DeepEqual(scanned, held(clean)) {
			t.Errorf("%q differs from one file", location)
		}
		check(d.Close())
	}
}

func TestFolderNamesAreColumns(t *testing.T) {
	rows := applicants(30)
	d := must(Learn(t.Context(), saveFolder(t, map[string]string{
		"year=2023/town=St%20Ives/0.parquet":                  asParquet(rows[:10]),
		"year=2024/town=Ely/0.parquet":                        asParquet(rows[10:20]),
		"year=2024/town=__HIVE_DEFAULT_PARTITION__/0.parquet": asParquet(rows[20:]),
	}), LearnOptions{}))
	defer d.Close()
	records := held(d).records
	wantText(t, fmt.Sprint(d.Target.Column, records[0][5:], records[10][5:], records[20][5:]),
		"class[{true 2023 } {true 0 St Ives}] [{true 2024 } {true 0 Ely}] [{true 2024 } {false 0 }]")
}

func TestFilesThatDisagreeAreRefusedByName(t *testing.T) {
	g := gridOf(applicants(30))
	for want, files := range map[string]map[string]string{
		`b.csv: its columns are not those of a.csv: it lacks "age", and has "years"`: {"a.csv": g.csv(), "b.csv": g.with(0, ageColumn, "years").csv()},
		`line 6 of b.csv, column "age": "old"`:                                       {"a.csv": g.csv(), "b.csv": g.with(5, ageColumn, "old").csv()},
		`it lacks "k"`:                                                               {"k=1/a.csv": g.csv(), "z.csv": g.csv()},
		"_delta_log keeps a log":                                                     {"a.csv": g.csv(), "_delta_log/0.json": "{}"},
		"the folder holds no table":                                                  {"_SUCCESS": ""},
	} {
		_, err := Learn(t.Context(), saveFolder(t, files), LearnOptions{})
		wantText(t, err, want)
	}
	path := save(t, g.csv())
	_, err := Learn(t.Context(), Several(path, filepath.Dir(path)), LearnOptions{})
	wantText(t, err, "is named twice")
}

func TestPartsMayOmitKeys(t *testing.T) {
	dir := saveFolder(t, map[string]string{"0.json": `{"y":"a"}`, "1.json": `{"x":1,"y":"b"}`, "2.json": `{"y":"b"}`})
	d := must(Learn(t.Context(), dir, LearnOptions{Target: "y", Options: Options{Layout: Layout{AbsentAsMissing: true}}}))
	defer d.Close()
	wantText(t, d.Table.Columns[0].Numbers, "[NaN 1 NaN]")
}

func TestEachFileOfATableHasItsOwnDecimalMark(t *testing.T) {
	rules := rulesFor(t, learn(t, "x,class\n1,a\n2000,b\n3,a\n", LearnOptions{}))
	book := excelize.NewFile()
	check(book.SetSheetRow("Sheet1", "A1", &[]any{"x", "class"}))
	check(book.SetSheetRow("Sheet1", "A2", &[]any{1.234, "a"}))
	typed, written := must(book.WriteToBuffer()).String(), "x;class\n1.234;b\n"
	for _, c := range []struct {
		files map[string]string
		want  []float64
	}{
		{map[string]string{"1.xlsx": typed, "2.csv": written}, []float64{1.234, 1234}},
		{map[string]string{"1.csv": written, "2.xlsx": typed}, []float64{1234, 1.234}},
		{map[string]string{"1.csv": written, "2.jsonl": `{"x": 1.234, "class": "a"}`}, []float64{1234, 1.234}},
	} {
		var got []float64
		options := ScanOptions{AllFeatures: true}
		options.Decimal = "comma"
		must(Scan(t.Context(), saveFolder(t, c.files), rules, options, func(b *Batch) error {
			got = append(got, b.Table.Columns[0].Numbers...)
			return nil
		}))
		if !slices.Equal(got, c.want) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}
