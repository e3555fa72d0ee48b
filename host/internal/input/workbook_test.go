package input

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/neurorule/nrhost/ruleset"
)

// handMade returns a workbook whose sheet has a header of k and x, and then some XML.
func handMade(rows, afterRows, inWorkbook string) string {
	const relation = `<Relationships><Relationship Id="r1" Type="a/%s" Target="%s"/></Relationships>`
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for name, xml := range map[string]string{
		"_rels/.rels":                fmt.Sprintf(relation, "officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels": fmt.Sprintf(relation, "worksheet", "/xl/worksheets/sheet1.xml"),
		"xl/workbook.xml":            `<workbook xmlns:r="r"><sheets><sheet name="S" r:id="r1"/></sheets>` + inWorkbook + `</workbook>`,
		"xl/worksheets/sheet1.xml": `<?xml version="1.0"?><x:worksheet><x:sheetData><x:row><x:c t="inlineStr"><x:is><x:t>k</x:t></x:is></x:c>` +
			`<x:c t="str"><x:v>x</x:v></x:c></x:row>` + rows + `</x:sheetData>` + afterRows + `</x:worksheet>`,
	} {
		must(io.WriteString(must(w.Create(name)), xml))
	}
	check(w.Close())
	return file.String()
}

// keptX returns the cells of a table's column x.
func keptX(t *testing.T, content string) (cells []string) {
	t.Helper()
	_, err := Scan(t.Context(), save(t, content), &ruleset.RuleSet{}, ScanOptions{Keep: []string{"x"}}, func(b *Batch) error {
		for row := range b.Table.Rows {
			cells = append(cells, strings.Clone(b.Kept(row, 0)))
		}
		return nil
	})
	if err != nil {
		return []string{err.Error()}
	}
	return cells
}

func TestSheetsAsOtherProgramsWriteThem(t *testing.T) {
	const recalculate = `<calcPr fullCalcOnLoad="1"/>`
	row := func(x string) string { return `<row><c><v>1</v></c>` + x + `</row>` }
	for _, c := range []struct{ rows, after, book, want string }{
		{rows: row(`<c><f>A2*2</f><v/></c>`), want: "cell B2 has a formula but no saved result"},
		{rows: row(`<c><f t="shared" si="0"/></c>`), want: "cell B2 has a formula but no saved result"},
		{rows: row(`<c><f>A2*2</f><v>0</v></c>`), book: recalculate, want: "cell B2 has a formula but no saved result"},
		{rows: row(`<c><f>A2*2</f><v>0</v></c>`), want: `["0"]`},
		{rows: row(`<c><f>A2</f><v>4</v></c>`) + row(`<c><f>A3</f><v>0</v></c>`), book: recalculate, want: `["4" "0"]`},
		{rows: row(`<c t="str"><f>""</f><v></v></c>`), want: `[""]`},
		{rows: row(`<c t='inlineStr'><is><r><t>a &amp; </t></r><!-- <t>no</t> --><r><t><![CDATA[<b>]]>_x0009_</t></r><rPh><t>x</t></rPh></is></c>`), want: `["a & <b>\t"]`},
		{rows: row(`<c t="b"><v>1</v></c>`) + `<row r="4"><c r="B4" t="e"><v>#N/A</v></c></row><row r="9"><c r="B9"/></row>`, want: `["true" "" "#N/A"]`},
		{rows: row(`<c><v>5</v></c>`) + row("") + row("") + row(""), after: `<mergeCells><mergeCell ref="B2:B3"/><mergeCell ref="A5:B5"/></mergeCells>`, want: `["5" "5" "" "1"]`},
		{rows: `<row><c><v>1`, want: "damaged"},
	} {
		wantText(t, fmt.Sprintf("%q", keptX(t, handMade(c.rows, c.after, c.book))), c.want)
	}
	const many = 40_000 // more than a block
	cells := keptX(t, handMade(row(`<c><v>5</v></c>`)+strings.Repeat(row(""), many), fmt.Sprintf(`<mergeCells><mergeCell ref="B2:B%d"/></mergeCells>`, many+2), ""))
	wantText(t, fmt.Sprint(len(cells), slices.Compact(cells)), "40001 [5]")
}

func TestMoreTextsThanAreHeld(t *testing.T) {
	want, book := make([]string, 3000), excelize.NewFile()
	check(book.SetCellStr("Sheet1", "A1", "x"))
	for i := range want {
		row := i * 7 % len(want) // so that the rows do not follow the texts' numbers
		want[row] = strconv.Itoa(i) + strings.Repeat(" ab", 700)
		check(book.SetCellStr("Sheet1", "A"+strconv.Itoa(row+2), want[row]))
	}
	if got := keptX(t, must(book.WriteToBuffer()).String()); !slices.Equal(got, want) {
		t.Errorf("got %d other texts, starting %.200s", len(got), got[0])
	}
}

func TestAFormatsCodeSaysWhatACellIs(t *testing.T) {
	for _, c := range []struct {
		code   string
		stored float64
		want   string
	}{
		{`00\-00\-00`, 110522, "110522"}, {`0.0 "days"`, 3, "3"}, {`[Red]#,##0;[$€-407]0.00E+00`, 45000, "45000"}, {"[h]:mm", 1.5, "1.5"},
		{"yyyymmdd", 45351, "2024-02-29"}, {`[$-409]mmm`, 45351.75, "2024-02-29 18:00:00"}, {"h:mm AM/PM", 0.5, "12:00:00"}, {"d/m/yy", 59, "1900-02-28"},
	} {
		book := excelize.NewFile()
		check(book.SetSheetCol("Sheet1", "A1", &[]any{"x", c.stored}))
		check(book.SetCellStyle("Sheet1", "A2", "A2", must(book.NewStyle(&excelize.Style{CustomNumFmt: &c.code}))))
		wantText(t, keptX(t, must(book.WriteToBuffer()).String()), "["+c.want+"]")
	}
	titled := asWorkbook(applicants(20), func(book *excelize.File) {
		check(book.SetCellValue("Sheet1", "A1", "Loans"))
		check(book.MergeCell("Sheet1", "A1", "F1"))
	})
	wantText(t, learn(t, titled, LearnOptions{}).Features[0].Column, "age")
}
