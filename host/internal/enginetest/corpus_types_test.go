package enginetest

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
)

// Beside nil, bool, string, float64, float32 and int64, a record may hold these.
type (
	decimal   string
	day       string // the engine's own type for a date
	localTime string // the same with a time, and no zone
	instant   string
	notGiven  struct{} // the record has no such key, or the table no such column
)

// encode writes a value for a driver, as its kind, a colon and its text.
func encode(value any) string {
	switch v := value.(type) {
	case nil:
		return "null:"
	case notGiven:
		return "absent:"
	case float64:
		return "double:" + strings.NewReplacer("+Inf", "Infinity", "-Inf", "-Infinity").Replace(strconv.FormatFloat(v, 'g', -1, 64))
	case float32:
		return fmt.Sprint("float:", v)
	case int64:
		return fmt.Sprint("integer:", v)
	case decimal:
		return "decimal:" + string(v)
	case day:
		return "date:" + string(v)
	case localTime:
		return "timestamp:" + string(v)
	case instant:
		return "instant:" + string(v)
	case bool:
		return fmt.Sprint("boolean:", v)
	}
	return fmt.Sprint("text:", value)
}

// retyped returns those cases of testdata/types.yaml that other types can
// hold, in those types. Their answers stay the same.
func retyped(cases batch) []batch {
	const number, category = 0, 1 // columns
	var batches []batch
	add := func(name string, column int, convert func(x float64) (any, bool)) {
		b := batch{name: name}
		for i, record := range cases.records {
			record = slices.Clone(record)
			if record[column] != nil {
				x, err := strconv.ParseFloat(fmt.Sprint(record[column]), 64)
				value, fits := convert(x)
				record[column] = value
				if err != nil || math.IsNaN(x) || math.IsInf(x, 0) || !fits {
					continue
				}
			}
			b.records, b.want = append(b.records, record), append(b.want, cases.want[i])
		}
		batches = append(batches, b)
	}
	asInteger := func(x float64) (any, bool) { return int64(x), x == math.Trunc(x) }
	asDecimal := func(x float64) (any, bool) {
		text := strconv.FormatFloat(x, 'f', 2, 64)
		back, _ := strconv.ParseFloat(text, 64)
		return decimal(text), back == x
	}
	add("integers", number, asInteger)
	add("decimals", number, asDecimal)
	add("32-bit floats", number, func(x float64) (any, bool) { return float32(x), fmt.Sprint(float32(x)) == phrase.Number(x) })
	add("minus zero", number, func(x float64) (any, bool) { return math.Copysign(0, -1), x == 0 })
	add("integers for a category", category, asInteger)
	add("doubles for a category", category, func(x float64) (any, bool) { return x, true })
	add("decimals for a category", category, asDecimal)
	return batches
}

// invalid returns records for testdata/types.yaml that must not be decided.
func invalid() []batch {
	one := func(name string, record ...any) batch { return batch{name: name, records: [][]any{record}} }
	return []batch{
		one("absent", notGiven{}, "5411", true),
		one("text for a number", "lots", "5411", true),
		one("boolean for a number", true, "5411", true),
		one("fraction for a category", 7.0, 1.5, true),
		one("boolean for a category", 7.0, true, true),
		one("text for a boolean", 7.0, "5411", "maybe"),
		one("number for a boolean", 7.0, "5411", int64(2)),
	}
}
