package exporters

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// feelFormulaFunctions are those that formulas and dates call, and an entry
// of a date. An input of the same name would hide them.
const feelFormulaFunctions = "abs floor max min matches substring midnight"

// feelLargest is where floats end. Decimals go on, so a formula tests for it.
const feelLargest = "1.7976931348623158 * 10 ** 308"

// formula is null on a missing operand, a zero divisor or an overflow. It asks
// about those first, since FEEL's functions report an error on null.
func (d *dmn) formula(f *lower.Feature) string {
	name := func(operand *lower.Feature) string {
		return d.use(pick(isDate(operand), d.dates[operand], d.names[operand]))
	}
	feel := arithmetic{feature: name, constant: feelNumber, calls: map[ruleset.Op]string{
		ruleset.OpMin: "min($a, $b)", ruleset.OpMax: "max($a, $b)", ruleset.OpAbs: "abs($a)", lower.OpExp: "exp($a)",
		ruleset.OpYear: "$a.midnight.year", ruleset.OpMonth: "$a.midnight.month", ruleset.OpDay: "$a.midnight.day",
		ruleset.OpWeekday: "$a.midnight.weekday", ruleset.OpHour: "$a.hour", ruleset.OpDays: "($b.midnight - $a.midnight).days",
	}}
	value := feel.write(f.Expression)
	if f.IsFinite {
		return value
	}
	var absent, guards, sizes []string
	for _, operand := range f.Uses {
		x := name(operand)
		if isDate(operand) || operand.Derived() {
			absent = append(absent, x+" = null")
			continue
		}
		absent, sizes = append(absent, "not("+x+" instance of number)"), append(sizes, "abs("+x+")")
		if operand.Codes != nil {
			guards = append(guards, x+" in ("+commas(each(operand.Codes, feelEqual))+")")
		}
	}
	f.Expression.Walk(func(e *lower.Expression) {
		if e.Op == ruleset.OpDivide && (e.Args[1].Op != ruleset.OpNumber || e.Args[1].Number == 0) {
			guards = append(guards, feel.write(e.Args[1])+" = 0")
		}
		isScaling := slices.ContainsFunc(e.Args, func(arg *lower.Expression) bool { return arg.Op == ruleset.OpNumber })
		if e == f.Expression || (e.Op == ruleset.OpMultiply || e.Op == ruleset.OpDivide) && !isScaling {
			sizes = append(sizes, "abs("+feel.write(e)+")")
		}
	})
	if !f.Expression.Op.OnDates() {
		guards = append(guards, "max(["+commas(sizes)+"]) > "+feelLargest)
	}
	if f.IsRounded() {
		value = fmt.Sprintf("floor(%s * %s + 0.5) / %[2]s", feel.operand(f.Expression, product), feelNumber(f.Scale()))
	}
	if absent != nil {
		guards = slices.Insert(guards, 0, strings.Join(absent, " or "))
	}
	return "if " + strings.Join(guards, " then null\nelse if ") + " then null\nelse " + value
}

// feelISO tests whether a value, or the text of one of FEEL's dates, is ISO 8601.
// FEEL puts the name of a zone after @ or in brackets.
func feelISO(name string) string {
	return fmt.Sprintf(`matches(string(%s), "^%s%s([@\\[].+)?$")`, name, isoDay, isoTime)
}

// feelDate gives the day and hour as written. It does not call `date`, which
// a column of that name would hide.
func feelDate(f *lower.Feature, name string) string {
	missing := fmt.Sprintf("string(%s) in (%s)", name, feelMissingTexts(f))
	if days := f.MissingDays(); days != nil {
		missing += fmt.Sprintf(` or not(%s instance of string) and matches(string(%[1]s), "^(%s)T00:00(:00)?([^:.].*)?$")`, name, strings.Join(days, "|"))
	}
	return fmt.Sprintf("if %[1]s = null then null\nelse if %[2]s then null\nelse if not(%[3]s) then null\n"+
		`else {midnight: date and time(substring(string(%[1]s), 1, 10) + "T00:00:00"), `+
		`hour: date and time("2000-01-01T" + substring(string(%[1]s) + "T00", 12, 2) + ":00:00").hour}`,
		name, missing, feelISO(name))
}

// feelNumber has no exponent, which not every engine reads.
func feelNumber(x float64) string { return strconv.FormatFloat(x+0, 'f', -1, 64) }

var feelLiterals = literals{number: feelNumber, text: feelString, boolean: asIs, null: "null"}
