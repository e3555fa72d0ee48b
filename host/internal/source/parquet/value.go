package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/neurorule/nrhost/host/internal/source"
)

func logicalType(t parquet.Type) format.LogicalTypeValue {
	if logical := t.LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func kindOf(t parquet.Type) source.Kind {
	switch logical := logicalType(t).(type) {
	case nil:
	case *format.IntType:
		if !logical.IsSigned && logical.BitWidth == 64 {
			return source.Literal
		}
	case *format.DecimalType, *format.Float16Type:
		return source.Literal
	default:
		return source.Text
	}
	switch t.Kind() {
	case parquet.Boolean:
		return source.Boolean
	case parquet.Int32, parquet.Int64:
		return source.Integer
	case parquet.Float, parquet.Double:
		return source.Real
	}
	return source.Text
}

// storedAsNumbers reports whether a column's values need no trip through text.
// A float32 does: it stands for the decimal that it prints as.
func storedAsNumbers(t parquet.Type) bool {
	integer, annotated := logicalType(t).(*format.IntType)
	return t.Kind() == parquet.Double || kindOf(t) == source.Integer && (!annotated || integer.IsSigned)
}

// appendNumbers appends all the values, or none if a float64 would round one.
func appendNumbers(numbers []float64, values []parquet.Value) []float64 {
	for _, v := range values {
		x := math.NaN()
		switch v.Kind() {
		case parquet.Double:
			if !math.IsNaN(v.Double()) {
				x = v.Double() + 0 // no negative zero
			}
		case parquet.Int32, parquet.Int64:
			x = float64(wholeNumber(v))
			if math.Abs(x) >= 1<<53 {
				return numbers[:0]
			}
		}
		numbers = append(numbers, x)
	}
	return numbers
}

func wholeNumber(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

// textWriter returns the function that writes a column's values as CSV has them.
func textWriter(t parquet.Type) func([]byte, parquet.Value) []byte {
	switch logical := logicalType(t).(type) {
	case *format.DecimalType:
		return func(text []byte, v parquet.Value) []byte { return appendDecimal(text, v, int(logical.Scale)) }
	case *format.DateType:
		return func(text []byte, v parquet.Value) []byte {
			return time.Unix(wholeNumber(v)*secondsInDay, 0).UTC().AppendFormat(text, time.DateOnly)
		}
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return timeWriter(logical.Unit, time.RFC3339Nano)
		}
		return timeWriter(logical.Unit, localTimeLayout)
	case *format.TimeType:
		return timeWriter(logical.Unit, "15:04:05.999999999")
	case *format.UUIDType:
		return func(text []byte, v parquet.Value) []byte {
			id := v.ByteArray()
			return fmt.Appendf(text, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
		}
	case *format.Float16Type:
		return appendFloat16
	case *format.IntType:
		if !logical.IsSigned {
			return func(text []byte, v parquet.Value) []byte {
				return strconv.AppendUint(text, v.Uint64()&(math.MaxUint64>>(64-uint8(logical.BitWidth))), 10)
			}
		}
	}
	return appendPhysical
}

const (
	secondsInDay    = 24 * 60 * 60
	localTimeLayout = "2006-01-02 15:04:05.999999999"
)

func timeWriter(unit format.TimeUnit, layout string) func([]byte, parquet.Value) []byte {
	perSecond := int64(1e9)
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		perSecond = 1e3
	case *format.MicroSeconds:
		perSecond = 1e6
	}
	return func(text []byte, v parquet.Value) []byte {
		n := wholeNumber(v)
		return time.Unix(n/perSecond, n%perSecond*(1e9/perSecond)).UTC().AppendFormat(text, layout)
	}
}

func appendPhysical(text []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(text, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(text, wholeNumber(v), 10)
	case parquet.Float:
		return strconv.AppendFloat(text, float64(v.Float()), 'f', -1, 32)
	case parquet.Int96: // an old timestamp: nanoseconds, then the Julian day
		const unixEpochDay = 2440588
		parts := v.Int96()
		return time.Unix((int64(parts[2])-unixEpochDay)*secondsInDay, int64(parts[1])<<32|int64(parts[0])).UTC().AppendFormat(text, localTimeLayout)
	}
	if !utf8.Valid(v.ByteArray()) {
		return hex.AppendEncode(text, v.ByteArray())
	}
	return append(text, v.ByteArray()...)
}

func appendFloat16(text []byte, v parquet.Value) []byte {
	half := binary.LittleEndian.Uint16(v.ByteArray())
	exponent, fraction := int(half>>10&31), float64(half&1023)
	x := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		x = math.Inf(1)
	case exponent == 31:
		x = math.NaN()
	}
	if exponent < 31 {
		x = shortestWithin(x, math.Ldexp(1, max(exponent, 1)-26), fraction == 0 && exponent > 1)
	}
	if half>>15 == 1 {
		x = -x
	}
	return append(text, source.FormatNumber(x)...)
}

// shortestWithin returns the decimal of fewest digits that rounds to x, given
// half the gap to the next value. Below a power of two, the gap is half as wide.
func shortestWithin(x, halfGap float64, powerOfTwo bool) float64 {
	if x == math.Trunc(x) {
		return x
	}
	below := halfGap
	if powerOfTwo {
		below /= 2
	}
	for digits := 1; ; digits++ {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
		if x-below < short && short < x+halfGap {
			return short
		}
	}
}

func appendDecimal(text []byte, v parquet.Value, scale int) []byte {
	start := len(text)
	if kind := v.Kind(); kind == parquet.Int32 || kind == parquet.Int64 {
		text = strconv.AppendInt(text, wholeNumber(v), 10)
	} else {
		twos := v.ByteArray()
		unscaled := new(big.Int).SetBytes(twos)
		if len(twos) > 0 && twos[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(twos))))
		}
		text = unscaled.Append(text, 10)
	}
	const longestScale = 80
	if scale <= 0 || scale > longestScale {
		return text
	}
	if text[start] == '-' {
		start++
	}
	for len(text)-start <= scale {
		text = slices.Insert(text, start, '0')
	}
	return slices.Insert(text, len(text)-scale, '.')
}
