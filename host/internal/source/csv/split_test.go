package csv

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/source"
)

type numberedRow struct {
	line  int64
	cells []string
}

// splitAll returns the rows of a text, without the empty lines.
func splitAll(text []byte, firstLine int64) ([]numberedRow, error) {
	b := &source.Block{Bytes: slices.Clone(text), FirstLine: firstLine}
	err := split(new(source.Table), b, ',')
	var rows []numberedRow
	for i, r := range b.Records {
		row := numberedRow{line: r.Line}
		for column := range int(r.Cells) {
			row.cells = append(row.cells, b.Text(i, column))
		}
		if r.Cells > 1 || row.cells[0] != "" {
			rows = append(rows, row)
		}
	}
	return rows, err
}

func standardRows(text []byte) (rows []numberedRow, err error) {
	r := csv.NewReader(bytes.NewReader(text))
	r.FieldsPerRecord = -1
	for {
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		if line, _ := r.FieldPos(0); len(cells) > 1 || cells[0] != "" {
			rows = append(rows, numberedRow{int64(line), cells})
		}
	}
}

// FuzzSplit holds split against encoding/csv wherever that reads the text, and
// against itself when the text is cut into two blocks.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,2\n", "\"a\"\"b\",\"c\r\nd\"\r\n,\r\n\"\"", "5\" nail, \"x,y\" ,z\r\"Big\" Joe,\"\n\"\n",
		strings.Repeat("x", 62) + ",\"" + strings.Repeat("y\n", 70) + "\",z\n1,2,3", "\"open\n1,2",
	} {
		f.Add([]byte(seed), uint(len(seed)-2))
	}
	f.Fuzz(func(t *testing.T, text []byte, cut uint) {
		got, err := splitAll(text, 1)
		loneCR := bytes.Count(text, []byte("\r")) != bytes.Count(text, []byte("\r\n"))
		if want, refused := standardRows(text); refused == nil && !loneCR && (err != nil || !reflect.DeepEqual(got, want)) {
			t.Fatalf("split gives %v, %v, want %v", got, err, want)
		}
		if err != nil {
			return
		}
		end := lastRowEnd(text[:cut%uint(len(text)+1)], ',')
		before, errBefore := splitAll(text[:end], 1)
		after, errAfter := splitAll(text[end:], 1+source.CountLines(text[:end]))
		if joined := slices.Concat(before, after); errBefore != nil || errAfter != nil || !reflect.DeepEqual(joined, got) {
			t.Fatalf("cut at %d gives %v, %v, %v, want %v", end, joined, errBefore, errAfter, got)
		}
	})
}

func TestRowsCrossBlocksInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	notes := []string{"plain", "a,b", "say \"hi\"", "two\nlines", "", "\"\n\"", strings.Repeat("long\n", 100)}
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	w.UseCRLF = true
	_ = w.Write([]string{"n", "note"})
	for n := range 30_000 {
		_ = w.Write([]string{strconv.Itoa(n), notes[random.IntN(len(notes))]})
	}
	w.Flush()
	want, err := standardRows(text.Bytes())
	if err != nil {
		t.Fatal(err)
	}

	table := new(source.Table)
	file, err := table.OpenStream(t.Context(), &text)
	if err != nil {
		t.Fatal(err)
	}
	head, err := file.OpenText()
	if err == nil {
		err = Open(table, head)
	}
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	var got []numberedRow
	blocks := 0
	err = table.Read(t.Context(), []int{0, 1}, func() source.Stage {
		var block *source.Block
		return source.Stage{
			Work: func(b *source.Block) error { block = b; return nil },
			Then: func() error {
				blocks++
				for row := range block.Rows() {
					got = append(got, numberedRow{block.Line(row), []string{strings.Clone(block.Cell(row, 0)), strings.Clone(block.Cell(row, 1))}})
				}
				return nil
			},
		}
	})
	if err != nil || blocks < 5 || !reflect.DeepEqual(got, want[1:]) {
		t.Fatalf("got %d rows in %d blocks, %v; want the %d rows of encoding/csv", len(got), blocks, err, len(want)-1)
	}
}
