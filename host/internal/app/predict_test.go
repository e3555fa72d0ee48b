package app

import (
	"bytes"
	"encoding/csv"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/neurorule/nrhost/host/internal/decisions"
	"github.com/neurorule/nrhost/ruleset"
)

const predictRules = `format: 1
target: {column: "y", classes: ["a", "b"]}
features: [{name: x, type: number}, {name: shop, type: category}]
rules:
  - {when: 'shop in ["a\"b", "two\nlines"] and x < 50', then: "a", counts: {"a": 8, "b": 0}}
  - {when: x == nil, then: "a"}
default: {then: "b", counts: {"a": 0, "b": 2}}
`

type sale struct {
	ID   int64    `parquet:"id"`
	Shop string   `parquet:"shop"`
	X    *float64 `parquet:"x"`
}

type decidedSale struct {
	ID         int64    `parquet:"id,optional" json:"id"`
	Shop       string   `parquet:"shop,optional" json:"shop"`
	Decision   string   `parquet:"decision,optional" json:"decision"`
	Rule       string   `parquet:"rule,optional" json:"rule"`
	Confidence *float64 `parquet:"confidence" json:"confidence"`
}

// salesFile writes sales as Parquet, and returns what the plain definition decides.
func salesFile(t testing.TB, rows int) (*ruleset.RuleSet, string, []decidedSale) {
	rules, err := ruleset.Parse([]byte(predictRules))
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	shops := []string{"Acme, Inc.", `a"b`, `x\y`, "<&>", "two\nlines", "größe\x01"}
	sales, want := make([]sale, rows), make([]decidedSale, rows)
	for i := range sales {
		s := sale{ID: 1<<60 + int64(i), Shop: shops[random.IntN(len(shops))]}
		record := ruleset.Record{{}, {Present: true, Text: s.Shop}}
		if i%11 != 0 {
			s.X = new(100 * random.Float64())
			record[0] = ruleset.Value{Present: true, Number: *s.X}
		}
		rule := rules.Rule(rules.Match(record))
		sales[i], want[i] = s, decidedSale{ID: s.ID, Shop: s.Shop, Decision: rule.Then, Rule: rule.ID}
		if confidence, counted := rules.Confidence(rule); counted {
			want[i].Confidence = &confidence
		}
	}
	path := filepath.Join(t.TempDir(), "sales.parquet")
	if err := parquet.WriteFile(path, sales); err != nil {
		t.Fatal(err)
	}
	return rules, path, want
}

func readDecidedCSV(text []byte) ([]decidedSale, error) {
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || !slices.Equal(records[0], []string{"id", "shop", "decision", "rule", "confidence"}) {
		return nil, fmt.Errorf("the header is wrong, or: %w", err)
	}
	var rows []decidedSale
	for _, r := range records[1:] {
		row := decidedSale{Shop: r[1], Decision: r[2], Rule: r[3]}
		row.ID, _ = strconv.ParseInt(r[0], 10, 64)
		if confidence, err := strconv.ParseFloat(r[4], 64); err == nil {
			row.Confidence = &confidence
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func readDecidedJSON(text []byte) (rows []decidedSale, err error) {
	for line := range bytes.Lines(text) {
		var row decidedSale
		if err := json.Unmarshal(line, &row); err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func TestPredictKeepsOrderAndTextInEveryFormat(t *testing.T) {
	rules, path, want := salesFile(t, 300_000) // many blocks, and two row groups
	for format, read := range map[string]func([]byte) ([]decidedSale, error){
		decisions.CSV: readDecidedCSV, decisions.JSONLines: readDecidedJSON,
		decisions.Parquet: func(file []byte) ([]decidedSale, error) {
			return parquet.Read[decidedSale](bytes.NewReader(file), int64(len(file)))
		},
	} {
		var o PredictOptions
		o.Input.Keep, o.Output.Format = []string{"id", "shop"}, format
		var out bytes.Buffer
		if _, err := Predict(t.Context(), &out, rules, path, o); err != nil {
			t.Fatal(err)
		}
		if got, err := read(out.Bytes()); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: read back %d rows, %v; they are not the %d decided", format, len(got), err, len(want))
		}
	}
}

func BenchmarkPredict(b *testing.B) {
	rows := 1_000_000
	if testing.Short() {
		rows = 1000
	}
	rules, sales, _ := salesFile(b, rows)
	var o PredictOptions
	o.Input.Keep, o.Output.Format = []string{"id", "shop", "x"}, decisions.CSV
	var table bytes.Buffer
	path := filepath.Join(b.TempDir(), "sales.csv")
	_, err := Predict(b.Context(), &table, rules, sales, o)
	if err != nil || os.WriteFile(path, table.Bytes(), 0o600) != nil {
		b.Fatal("cannot write the table: ", err)
	}
	o.Input.Keep = []string{"id"}
	for _, o.Output.Format = range decisions.Formats() {
		b.Run("csv to "+o.Output.Format, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := Predict(b.Context(), io.Discard, rules, path, o); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestLongKeptCellsAreWrittenOnceAndNotHeld(t *testing.T) {
	rules, _, _ := salesFile(t, 1)
	const rows, cellBytes = 40, 1 << 20
	random, cell, table := rand.NewChaCha8([32]byte{}), make([]byte, cellBytes/2), []byte("x,shop,note\n")
	for range rows {
		_, _ = random.Read(cell)
		table = append(hex.AppendEncode(append(table, "1,a,"...), cell), '\n')
	}
	path := filepath.Join(t.TempDir(), "notes.csv")
	if err := os.WriteFile(path, table, 0o600); err != nil {
		t.Fatal(err)
	}
	var o PredictOptions
	o.Input.Keep, o.Output.Format = []string{"note"}, decisions.Parquet
	var out bytes.Buffer
	if _, err := Predict(t.Context(), &out, rules, path, o); err != nil {
		t.Fatal(err)
	}
	file, err := parquet.OpenFile(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	if file.NumRows() != rows || len(file.RowGroups()) < 2 || out.Len() > (rows+1)*cellBytes {
		t.Errorf("%d rows in %d groups and %d bytes", file.NumRows(), len(file.RowGroups()), out.Len())
	}
}

func TestKeptParquetColumnsKeepTheirTypesAndValues(t *testing.T) {
	type row struct {
		X     float64   `parquet:"x,optional"`
		Shop  string    `parquet:"shop,optional"`
		Price int64     `parquet:"price,optional,decimal(3:12)"`
		Big   uint64    `parquet:"big,optional"`
		Day   int32     `parquet:"day,optional,date"`
		At    time.Time `parquet:"at,optional,timestamp(microsecond)"`
		Note  *string   `parquet:"note"`
	}
	at := time.Date(2024, 2, 29, 23, 59, 59, 123456000, time.UTC)
	rows := []row{{0.1, " a ", 12345, 1<<64 - 1, 19782, at, new("")}, {7, "b", -1, 5, -1, at, nil}}
	path := filepath.Join(t.TempDir(), "typed.parquet")
	if err := parquet.WriteFile(path, rows); err != nil {
		t.Fatal(err)
	}
	rules, _, _ := salesFile(t, 1)
	var o PredictOptions
	o.Input.Keep, o.Output.Format = []string{"x", "shop", "price", "big", "day", "at", "note"}, decisions.Parquet
	var out bytes.Buffer
	if _, err := Predict(t.Context(), &out, rules, path, o); err != nil {
		t.Fatal(err)
	}
	file, err := parquet.OpenFile(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range parquet.SchemaOf(row{}).Fields() {
		if got := file.Schema().Fields()[i].Type(); !parquet.EqualTypes(got, want.Type()) {
			t.Errorf("%s is %v, want %v", want.Name(), got, want.Type())
		}
	}
	if got, err := parquet.Read[row](bytes.NewReader(out.Bytes()), int64(out.Len())); err != nil || !reflect.DeepEqual(got, rows) {
		t.Errorf("read back %v, %v", got, err)
	}
}
