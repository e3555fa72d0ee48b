package input

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/neurorule/nrhost/host/internal/source"
)

func replace(from, to string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, from, to) }
}

func around(before, after string) func(string) string {
	return func(text string) string { return before + text + after }
}

func thousands(mark string) func(string) string {
	return func(text string) string { return text[:len(text)-3] + mark + text[len(text)-3:] }
}

func everyCell(g grid, change func(string) string) grid {
	return g.rows(func(_ int, row []string) []string {
		for i := range row {
			row[i] = change(row[i])
		}
		return row
	})
}

func missingAs(word string) func(int, []string) []string {
	return func(i int, row []string) []string {
		if at := slices.Index(row, `""`); at >= 0 && i > 0 {
			row[at] = word
		}
		return row
	}
}

// spaced sets cells right in columns of a width, with a space between them.
func (g grid) spaced(width int) string {
	var text strings.Builder
	for _, row := range g {
		for _, cell := range row {
			fmt.Fprintf(&text, " %*s", width, cell)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

type form struct {
	content string
	options Options
}

func textForms(g grid) map[string]form {
	clean := g.csv()
	header, body, _ := strings.Cut(clean, "\n")
	commas, quoted := g.column(ratioColumn, replace(".", ",")), everyCell(g, around(`"`, `"`))
	forms := map[string]string{
		"semicolons": g.join(";"), "tabs": g.join("\t"), "bars": g.join("|"),
		"sep line": "sep=~\r\n" + g.join("~"), "gzip": gzipped(clean), "byte-order mark": "\ufeff" + clean,
		"UTF-16":           must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(g.join("\t"))),
		"UTF-16 big":       must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"CR LF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"CR CR LF":         strings.ReplaceAll(clean, "\n", "\r\r\n"),
		"mixed line ends":  strings.Replace(clean, "\n", "\r\n", 9),
		"no last line end": strings.TrimSuffix(clean, "\n"),
		"quotes":           quoted.csv(), "quotes and spaces": quoted.join(" , "),
		"spaces": everyCell(g, around(" ", "\u00a0")).csv(), "space after separator": g.join(", "),
		"empty rows":               "\n" + header + "\n\n  \n" + body + "\n\n",
		"bare separators":          header + "\n,,,,,\n" + body + ",,,,,\n,,\n",
		"trailing separator":       strings.ReplaceAll(clean, "\n", ",\n"),
		"trailing on rows alone":   header + "\n" + strings.ReplaceAll(body, "\n", ",\n"),
		"trailing on header alone": header + ",\n" + body,
		"title":                    "Loans, by branch\n\n" + clean,
		"export details":           "Report;;;;;\nExported:;2024-01-31;;;;\nRows;60;;;;\n;;;;;\n" + g.join(";"),
		"comments":                 "# made by a query\n# a,b\n" + clean,
		"header again":             strings.Join(slices.Insert(strings.Split(clean, "\n"), 20, header), "\n"),
		"totals":                   clean + "Total,912345,,,,\n",
		"pandas index":             g.prepend("", func(i int) string { return strconv.Itoa(i * 7 % 61) }).csv(),
		"pandas index read back":   g.prepend("Unnamed: 0", strconv.Itoa).csv(),
		"R row names":              quoted.prepend(`""`, func(i int) string { return `"r` + strconv.Itoa(i) + `"` }).csv(),
		"R's default":              quoted.prepend("", func(i int) string { return `"` + strconv.Itoa(i) + `"` }).rows(missingAs("NA")).spaced(1)[1:],
		"aligned columns":          quoted.rows(missingAs("NA")).spaced(18),
		"R write.table":            quoted.prepend("", func(i int) string { return `"` + strconv.Itoa(i) + `"` }).join("\t")[1:],
		"decimal commas":           commas.join(";"), "quoted decimal commas": commas.csv(),
		"thousands commas":  g.column(incomeColumn, thousands(",")).csv(),
		"thousands points":  commas.column(incomeColumn, thousands(".")).join(";"),
		"thousands spaces":  commas.column(incomeColumn, thousands("\u202f")).join(";"),
		"dollars":           g.column(incomeColumn, thousands(",")).column(incomeColumn, around("$", ".00")).csv(),
		"euros":             commas.column(incomeColumn, thousands(".")).column(incomeColumn, around("", ",00 €")).join(";"),
		"per cent":          g.column(ratioColumn, around("", "%")).csv(),
		"exponents":         g.column(ratioColumn, around("", "E+00")).csv(),
		"brackets":          regexp.MustCompile(`-([\d.]+)`).ReplaceAllString(clean, "($1)"),
		"12.0":              g.column(ageColumn, around("", ".0")).column(classColumn, around("", ".0")).csv(),
		"12.0 in one label": g.with(5, classColumn, g[5][classColumn]+".0").csv(),
		"letter case":       g.with(1, jobColumn, "CLERK").column(ownerColumn, strings.ToUpper).csv(),
		"accents":           norm.NFD.String(clean), "accents once": g.with(2, jobColumn, "Cafe\u0301 Owner").csv(),
	}
	for _, word := range []string{"NA", "n/a", "?", "NaN", "#N/A", "NULL", "#DIV/0!"} {
		forms[word] = g.with(4, incomeColumn, word).csv()
	}
	all := map[string]form{
		"--encoding":   {must(charmap.Windows1252.NewEncoder().String(clean)), Options{Layout: Layout{Encoding: "windows-1252"}}},
		"--separator":  {g.join(":"), Options{Layout: Layout{Separator: ":"}}},
		"--columns":    {body, Options{Layout: Layout{Columns: g[0]}}},
		"--header":     {"a,b,c,d,e,f\n" + clean, Options{Layout: Layout{Header: 2}}},
		"--skip-lines": {header + "\nyears,EUR,%,,,\n" + body, Options{Layout: Layout{SkipLines: []int{2}}}},
		"--missing":    {g.with(4, incomeColumn, "-999").with(11, incomeColumn, "refused").csv(), Options{Missing: []string{"-999", "yearly_income=Refused"}}},
		"--decimal":    {g.column(incomeColumn, thousands(".")).csv(), Options{Decimal: "comma"}},
	}
	for name, content := range forms {
		all[name] = form{content: content}
	}
	return all
}

func formatForms(rows []applicant) map[string]form {
	lines := asJSONLines(rows)
	cover := func(book *excelize.File) {
		must(book.NewSheet("About"))
		check(book.SetCellValue("About", "A1", "Exported on Monday"))
		check(book.MoveSheet("About", "Sheet1"))
	}
	return map[string]form{
		"JSON Lines": {content: lines}, "gzipped JSON Lines": {content: gzipped(lines)},
		"JSON escapes": {content: strings.NewReplacer("é", `\u00e9`, "null", "NaN", "\n", " \r\n\r\n").Replace(lines)},
		"absent keys":  {strings.ReplaceAll(lines, `"Yearly income":null,`, ""), Options{Layout: Layout{AbsentAsMissing: true}}},
		"Parquet":      {content: asParquet(rows)},
		"Parquet in small groups and pages": {content: asParquet(rows,
			parquet.MaxRowsPerRowGroup(25), parquet.PageBufferSize(32), parquet.Compression(&parquet.Zstd))},
		"XLSX":               {content: asWorkbook(rows, nil)},
		"XLSX after a cover": {content: asWorkbook(rows, cover)},
		"--sheet":            {asWorkbook(rows, cover), Options{Layout: Layout{Sheet: "sheet1"}}},
		"XLSX with a title and rounding formats": {content: asWorkbook(rows, func(book *excelize.File) {
			check(book.SetCellValue("Sheet1", "A1", "Loans\nby branch"))
			check(book.SetCellStyle("Sheet1", "B4", "C99", must(book.NewStyle(&excelize.Style{NumFmt: 3}))))
		})},
	}
}

func TestEveryFormReadsAsTheCleanFile(t *testing.T) {
	rows := applicants(60)
	g := gridOf(rows)
	clean := learn(t, g.csv(), LearnOptions{})
	wantText(t, held(clean).records[1], "{true 0 café owner}", "{true "+g[2][ratioColumn]+" }")
	rules := rulesFor(t, clean)
	for _, forms := range []map[string]form{textForms(g), formatForms(rows)} {
		for name, f := range forms {
			t.Run(name, func(t *testing.T) {
				if d := learn(t, f.content, LearnOptions{Options: f.options}); d.Hash != clean.Hash || !reflect.DeepEqual(held(d), held(clean)) {
					t.Errorf("learned %v %v, want %v %v", d.Features, d.Target, clean.Features, clean.Target)
				}
				var scanned content
				f.options.Stdin = strings.NewReader(f.content)
				_, err := Scan(t.Context(), Stdin, rules, ScanOptions{Options: f.options, Labelled: true}, scanned.add)
				if err != nil || !reflect.DeepEqual(scanned, held(clean)) {
					t.Errorf("a scan of stdin differs from the clean file: %v", err)
				}
			})
		}
	}
}

func TestScanFindsColumnsAnywhere(t *testing.T) {
	g := gridOf(applicants(30))
	clean := learn(t, g.csv(), LearnOptions{})
	for name, changed := range map[string]grid{
		"reversed":      g.rows(func(_ int, row []string) []string { slices.Reverse(row); return row }),
		"extra columns": g.prepend("note", strconv.Itoa).prepend("note", func(int) string { return "about 5" }),
		"other names":   g.with(0, ageColumn, " AGE").with(0, incomeColumn, "yearly_income").with(0, jobColumn, "ME\u0301TIER"),
		"capitals":      everyCell(g, strings.ToUpper),
		"yes and no":    g.column(ownerColumn, strings.NewReplacer("true", "Yes", "false", "0").Replace),
	} {
		var scanned content
		_, err := Scan(t.Context(), save(t, changed.csv()), rulesFor(t, clean), ScanOptions{Labelled: true}, scanned.add)
		if err != nil || !reflect.DeepEqual(scanned, held(clean)) {
			t.Errorf("%s: differs from the clean file: %v", name, err)
		}
	}
}

func TestNarrowTables(t *testing.T) {
	for name, text := range map[string]string{
		"title":   "Doses\nx,y\n1,a\n2,b\n7,a\n",
		"details": "Exported:,2024-01-31\nBy,export job\n\nx,y\n1,a\n2,b\n7,a\n",
		"gap":     "x,y\n1,a\n\n2,b\n7,a\n",
	} {
		if d := learn(t, text, LearnOptions{}); d.Target.Column != "y" || !slices.Equal(d.Table.Columns[0].Numbers, []float64{1, 2, 7}) {
			t.Errorf("%s: read %v and %v", name, d.Target, d.Table)
		}
	}
	var scanned content
	must(Scan(t.Context(), save(t, "x\n1\n\"\"\n\n3\n"), rulesFor(t, learn(t, "x,y\n1,a\n2,b\n", LearnOptions{})), ScanOptions{}, scanned.add))
	wantText(t, scanned.records, "[[{true 1 }] [{false 0 }] [{false 0 }] [{true 3 }]]")
}

// The one cell that shows what 1,234 means may be blocks away.
func TestDecimalMarkFromTheWholeColumn(t *testing.T) {
	top := "x;y\n" + strings.Repeat("1,234;a\n5,678;b\n", 40_000)
	for last, want := range map[string]float64{"1,234,567;a\n": 1234, "0,5;a\n": 1.234} {
		if got := learn(t, top+last, LearnOptions{}).Table.Columns[0].Numbers[0]; got != want {
			t.Errorf("with %q last, 1,234 is %v, want %v", last, got, want)
		}
	}
}

func TestTotalsAtTheEndOfABlock(t *testing.T) {
	const row, totals = "a,1,yes\n", "Total,32768,   \n"
	const full = source.BlockBytes / len(row)
	for _, rows := range []int{full - 3, full - 2, full - 1, full} {
		for _, tail := range []string{"", ",,\n,,\n,,\n,,\n"} {
			if cells := keptX(t, "k,x,class\n"+strings.Repeat(row, rows)+totals+tail); len(cells) != rows {
				t.Errorf("got %d rows, the last with %s; want %d", len(cells), cells[len(cells)-1], rows)
			}
		}
	}
}
