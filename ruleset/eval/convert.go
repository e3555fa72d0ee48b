package eval

import (
	"database/sql"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/neurorule/nrhost/ruleset"
)

// A digitBuffer holds the text of any integer or float32.
type digitBuffer [24]byte

var (
	jsonNumberType = reflect.TypeFor[json.Number]()
	timeType       = reflect.TypeFor[time.Time]()
)

// convert turns a Go value into one of the axis's type, or says what is wrong
// with it. Aliases and missing codes are left for the cell to resolve. The
// text of a whole number is appended to digits, and lasts as long as they do.
func (a *axis) convert(given any, digits []byte) (_ ruleset.Value, problem string) {
	if a.kind == ruleset.Date {
		if t, ok := timeIn(given); ok {
			return a.fromTime(t), ""
		}
	}
	// The limit ends a pointer that leads back to itself.
	for v, depth := reflect.ValueOf(given), 0; depth < maxWrappers; depth++ {
		switch v.Kind() {
		case reflect.Invalid:
			return ruleset.Value{}, ""
		case reflect.Float64:
			return a.fromFloat(v.Float(), exactFloat64, digits)
		case reflect.Float32:
			return a.fromFloat(widen(float32(v.Float())), exactFloat32, digits)
		case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
			return a.fromInt(v.Int(), digits)
		case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
			return a.fromUint(v.Uint(), digits)
		case reflect.String:
			if v.Type() == jsonNumberType && v.Len() > 0 {
				return a.fromDecimal(v.String(), digits)
			}
			return a.fromText(v.String())
		case reflect.Bool:
			return a.fromBool(v.Bool())
		case reflect.Pointer, reflect.Interface:
			v = v.Elem()
		case reflect.Struct:
			held, valid, ok := nullable(v.Type())
			if !ok {
				return a.refuse(v.Type().String())
			}
			if !v.Field(valid).Bool() {
				return ruleset.Value{}, ""
			}
			v = v.Field(held)
		case reflect.Slice, reflect.Array:
			return a.refuse("a list")
		case reflect.Map:
			return a.refuse("an object")
		default:
			return a.refuse(v.Type().String())
		}
	}
	return a.refuse("a chain of pointers")
}

const maxWrappers = 8

// timeIn names its types, since reading a time.Time by reflection would move
// every value that is converted to the heap.
func timeIn(given any) (time.Time, bool) {
	switch v := given.(type) {
	case time.Time:
		return v, true
	case *time.Time:
		if v != nil {
			return *v, true
		}
	case sql.NullTime:
		return v.Time, v.Valid
	case sql.Null[time.Time]:
		return v.V, v.Valid
	}
	return time.Time{}, false
}

// fromTime takes the zero time as missing: it is a field that was never set.
func (a *axis) fromTime(t time.Time) ruleset.Value {
	date := ruleset.DateOf(t)
	if t.IsZero() || slices.Contains(a.missingDays, date) {
		return ruleset.Value{}
	}
	return ruleset.Value{Present: true, Number: date}
}

// nullable recognises a struct like sql.NullString, which has a bool named
// Valid and one other field, and returns the indexes of the two.
func nullable(t reflect.Type) (held, valid int, ok bool) {
	if t.NumField() == 2 {
		for i := range 2 {
			if f := t.Field(i); f.Name == "Valid" && f.Type.Kind() == reflect.Bool {
				return 1 - i, i, true
			}
		}
	}
	return 0, 0, false
}

// widen returns the decimal that x prints as: float32(0.1) is 0.1, where a
// conversion would put it above a threshold of 0.1.
func widen(x float32) float64 {
	var digits digitBuffer
	wide, _ := strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], float64(x), 'e', -1, 32)), 64)
	return wide
}

var wanted = map[ruleset.Type]string{
	ruleset.Number:   "a number",
	ruleset.Category: "text or a whole number",
	ruleset.Boolean:  "true or false",
	ruleset.Date:     "a date such as 2024-12-31 or 2024-12-31T23:59:00",
}

func (a *axis) refuse(found string) (ruleset.Value, string) {
	return ruleset.Value{}, "must be " + wanted[a.kind] + ", not " + found
}

// From these sizes up, a float may have lost some of a whole number's digits.
const (
	exactFloat32 = 1 << 24
	exactFloat64 = 1 << 53
)

func (a *axis) fromFloat(x, exact float64, digits []byte) (ruleset.Value, string) {
	switch {
	case a.kind == ruleset.Number:
		return ruleset.Value{Present: true, Number: x}, ""
	case math.IsNaN(x):
		return ruleset.Value{}, ""
	case x != math.Trunc(x):
		return a.refuse("a fraction")
	case math.Abs(x) >= exact:
		return a.refuse("a float too large to have exact digits")
	}
	return a.fromInt(int64(x), digits)
}

func (a *axis) fromInt(n int64, digits []byte) (ruleset.Value, string) {
	if a.kind == ruleset.Number {
		return ruleset.Value{Present: true, Number: float64(n)}, ""
	}
	return a.fromDigits(view(strconv.AppendInt(digits, n, 10)))
}

func (a *axis) fromUint(n uint64, digits []byte) (ruleset.Value, string) {
	if a.kind == ruleset.Number {
		return ruleset.Value{Present: true, Number: float64(n)}, ""
	}
	return a.fromDigits(view(strconv.AppendUint(digits, n, 10)))
}

// fromDigits takes a whole number for a category, and else only as a missing code.
func (a *axis) fromDigits(digits string) (ruleset.Value, string) {
	if a.kind != ruleset.Category && a.textCell(digits) != missingCell {
		return a.refuse("a number")
	}
	return a.fromText(digits)
}

// fromDecimal takes the text of a json.Number.
func (a *axis) fromDecimal(text string, digits []byte) (ruleset.Value, string) {
	if a.kind != ruleset.Number && isWhole(text) {
		return a.fromDigits(text) // however many there are
	}
	x, err := strconv.ParseFloat(text, 64)
	switch {
	case err == nil:
		return a.fromFloat(x, exactFloat64, digits)
	case math.IsInf(x, 0):
		return ruleset.Value{}, "is too large for a 64-bit float"
	}
	return a.refuse("a json.Number that holds no number")
}

func isWhole(text string) bool {
	size := strings.TrimPrefix(text, "-")
	return size != "" && size[0] != '0' && !strings.ContainsFunc(size, func(r rune) bool { return r < '0' || r > '9' })
}

// fromText takes any text for a category, ISO 8601 for a date, and otherwise
// only what stands for missing.
func (a *axis) fromText(text string) (ruleset.Value, string) {
	switch {
	case a.kind == ruleset.Category:
		return ruleset.Value{Present: true, Text: text}, ""
	case a.textCell(text) == missingCell:
		return ruleset.Value{}, ""
	case a.kind != ruleset.Date:
		return a.refuse("text")
	}
	if date, ok := ruleset.ParseDate(text); ok {
		return ruleset.Value{Present: true, Number: date}, ""
	}
	return a.refuse("other text")
}

func (a *axis) fromBool(truth bool) (ruleset.Value, string) {
	if a.kind != ruleset.Boolean {
		return a.refuse("a boolean")
	}
	return ruleset.Value{Present: true, Text: strconv.FormatBool(truth)}, ""
}

func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
