package input

import (
	"slices"
	"testing"

	"github.com/xuri/excelize/v2"
)

// shownAsPercent is a workbook that stores fractions and shows them as per cent.
func shownAsPercent(change func(*excelize.File)) string {
	book := excelize.NewFile()
	for i, row := range [][]any{{"growth", "class"}, {0.07, "a"}, {1.5, "b"}, {0.29, "a"}} {
		check(book.SetSheetRow("Sheet1", must(excelize.CoordinatesToCellName(1, i+1)), &row))
	}
	check(book.SetCellStyle("Sheet1", "A2", "A4", must(book.NewStyle(&excelize.Style{NumFmt: 9}))))
	change(book)
	return must(book.WriteToBuffer()).String()
}

func TestRulesRememberTheScaleOfPerCent(t *testing.T) {
	text, book := "growth,class\n7%,a\n150%,b\n29%,a\n", shownAsPercent(func(*excelize.File) {})
	for name, c := range map[string]struct {
		training, flag string
		want           []float64
	}{
		"text":              {text, "", []float64{7, 150, 29}},
		"text as fractions": {text, "fraction", []float64{0.07, 1.5, 0.29}},
		"workbook":          {book, "", []float64{0.07, 1.5, 0.29}},
	} {
		rules := rulesFor(t, learn(t, c.training, LearnOptions{Options: Options{Percent: c.flag}}))
		for _, later := range []string{text, book} {
			var got []float64
			must(Scan(t.Context(), save(t, later), rules, ScanOptions{AllFeatures: true}, func(b *Batch) error {
				got = append(got, b.Table.Columns[0].Numbers...)
				return nil
			}))
			if !slices.Equal(got, c.want) {
				t.Errorf("rules from %s read %v, want %v", name, got, c.want)
			}
		}
	}
}

func TestEachFileOfATableHasItsOwnScaleOfPerCent(t *testing.T) {
	rules := rulesFor(t, learn(t, "growth,class\n7%,a\n150%,b\n29%,a\n", LearnOptions{}))
	book, plain := shownAsPercent(func(*excelize.File) {}), "class,growth\na,7\nb,150\na,29\n"
	for _, files := range []map[string]string{{"1.xlsx": book, "2.csv": plain}, {"1.csv": plain, "2.xlsx": book}} {
		var got []float64
		must(Scan(t.Context(), saveFolder(t, files), rules, ScanOptions{AllFeatures: true}, func(b *Batch) error {
			got = append(got, b.Table.Columns[0].Numbers...)
			return nil
		}))
		if want := []float64{7, 150, 29, 7, 150, 29}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
