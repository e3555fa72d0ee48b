package enginetest

import (
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/ruleset"
)

// Whole numbers that divide, zero divisors, overflow and underflow, and
// decimals whose sum or product lands on a threshold.
var operands = []any{
	nil, 0.0, 1.0, 2.0, 3.0, -1.0, 7.0, 0.1, 0.2, 0.3, 41.0, 640.0, -999.0, 5e9, 1e200, -1e200, 1e-200,
	math.MaxFloat64, math.SmallestNonzeroFloat64, math.Inf(1), math.NaN(),
}

// Leap days, year ends, and times whose offset would change the day.
var moments = []any{
	nil, "2024-02-29", "2024-02-28", "2024-03-01", "2023-02-28", "2023-03-01", "2025-02-28", "1900-02-28", "1900-03-01", "2000-02-29",
	"2023-12-31", "2024-01-01", "2024-12-31", "1969-12-31T23:30:00", "0001-01-01", "9999-12-31T23:59:59",
	"2023-12-31T23:59:59.9999999", "2024-01-01T00:30:00+02:00", "2023-12-31 22:15-0800", "2024-01-01T09:00Z", "2024-03-10T02:30:00+05",
}

// combinations returns every record of awkward values, or a sample of them.
func combinations(s *suite) batch {
	const most = 600
	var pools [][]any
	count := 1
	for _, f := range s.features() {
		pool := map[ruleset.Type][]any{
			ruleset.Number: operands, ruleset.Date: moments, ruleset.Boolean: {nil, true, false},
			ruleset.Category: {nil, "clerk", "Clerk", "student", "other"},
		}[f.Type]
		for _, text := range f.Missing {
			if _, err := strconv.ParseFloat(text, 64); err != nil {
				pool = append(slices.Clone(pool), text)
			}
		}
		pools, count = append(pools, pool), min(count*len(pool), most+1)
	}
	b, random := batch{name: "combinations"}, rand.New(rand.NewPCG(1, 2))
	for n := range min(count, most) {
		record := make([]any, len(pools))
		for i, pool := range pools {
			record[i], n = pool[n%len(pool)], n/len(pool)
			if count > most {
				record[i] = pool[random.IntN(len(pool))]
			}
		}
		b.records, b.want = append(b.records, record), append(b.want, s.answer(record))
	}
	return b
}

// retypedDates returns the records of testdata/dates.yaml in the engines' own
// types, and ones that must not be decided.
func retypedDates(all batch) []batch {
	var batches []batch
	add := func(name, pattern string, convert func(string) any) {
		fit := regexp.MustCompile(pattern)
		b := all.where(func(record []any) bool { return record[0] == nil || fit.MatchString(record[0].(string)) })
		for i, record := range b.records {
			if record[0] != nil {
				b.records[i] = []any{convert(record[0].(string)), record[1]}
			}
		}
		b.name = name
		batches = append(batches, b)
	}
	add("days", `^[12].{9}$`, func(text string) any { return day(text) })
	add("local times", `^[12].{9}T.{8}$`, func(text string) any { return localTime(text) })
	add("instants", `^[12].{9}T.{8}$`, func(text string) any { return instant(text + "Z") })
	for _, value := range []any{"2023-02-29", "2024-13-01", "01/02/2024", "2024-01-01T24:00", "2024-01-01 or so", 20240101.0} {
		batches = append(batches, batch{name: "no date", records: [][]any{{value, "2024-01-01"}}})
	}
	return batches
}

// differsInDecimals reports whether a formula has another value for a record
// when it is worked as with a pencil, which docs/exports.md allows DMN.
func differsInDecimals(s *suite, values []any) bool {
	record := s.record(values)
	for _, i := range s.rules.Needed() {
		if f := &s.rules.Features[i]; f.Formula != nil {
			exact, got := inDecimals(f.Formula, record), record[i]
			if exact == nil {
				continue
			}
			scale := decimalOf(math.Pow10(f.Decimals))
			exact.Add(exact.Mul(exact, scale), big.NewRat(1, 2))
			exact.Quo(exact.SetInt(new(big.Int).Div(exact.Num(), exact.Denom())), scale)
			if x, _ := exact.Float64(); !math.IsInf(x, 0) && (x != got.Number || !got.Present) {
				return true
			}
		}
	}
	return false
}

// inDecimals returns nil for a missing value.
func inDecimals(f *ruleset.Formula, record ruleset.Record) *big.Rat {
	if len(f.Args) == 0 || f.Op.OnDates() {
		return decimalOf(f.Value(record))
	}
	a, b := inDecimals(f.Args[0], record), inDecimals(f.Args[len(f.Args)-1], record)
	if a == nil || b == nil || f.Op == ruleset.OpDivide && b.Sign() == 0 {
		return nil
	}
	if (f.Op == ruleset.OpMin || f.Op == ruleset.OpMax) && (a.Cmp(b) < 0) != (f.Op == ruleset.OpMin) {
		return b
	}
	steps := map[ruleset.Op]func(a, b *big.Rat) *big.Rat{
		ruleset.OpAdd: a.Add, ruleset.OpSubtract: a.Sub, ruleset.OpMultiply: a.Mul, ruleset.OpDivide: a.Quo,
		ruleset.OpNegate: func(a, _ *big.Rat) *big.Rat { return a.Neg(a) },
		ruleset.OpAbs:    func(a, _ *big.Rat) *big.Rat { return a.Abs(a) },
	}
	if step := steps[f.Op]; step != nil {
		return step(a, b)
	}
	return a
}

// decimalOf returns the decimal that x prints as, or nil if it is not finite.
func decimalOf(x float64) *big.Rat {
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'g', -1, 64))
	return exact
}

// isUntyped reports whether a record has a value that a table with proper types would hold as NULL.
func isUntyped(s *suite, record []any) bool {
	for i, f := range s.features() {
		x, isFloat := record[i].(float64)
		if _, isText := record[i].(string); isFloat && math.IsNaN(x) || isText && (f.Type == ruleset.Number || f.Type == ruleset.Boolean) {
			return true
		}
	}
	return false
}

// isExtreme reports whether a formula could overflow or underflow on a record.
func isExtreme(s *suite, record []any) bool {
	return s.rules.Format() > 1 && slices.ContainsFunc(record, func(value any) bool {
		x, _ := value.(float64)
		return x != 0 && math.Abs(math.Log10(math.Abs(x))) > 50
	})
}

func isInfinite(record []any) bool {
	return slices.Contains(record, any(math.Inf(1))) || slices.Contains(record, any(math.Inf(-1)))
}
