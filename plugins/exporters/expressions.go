package exporters

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// arithmetic says how a format writes formulas.
type arithmetic struct {
	feature  func(*lower.Feature) string
	constant func(float64) string

	// calls holds a template for each operation that is not written as a plain
	// operator. Its arguments are $a and $b.
	calls map[ruleset.Op]string

	// repeated, if set, writes an argument that its template names more than once.
	repeated func(*lower.Expression) string
}

// write brackets operands so that every engine computes in the order written.
func (a arithmetic) write(e *lower.Expression) string {
	template, isCall := a.calls[e.Op]
	switch {
	case e.Op == ruleset.OpFeature:
		return a.feature(e.Feature)
	case e.Op == ruleset.OpNumber:
		return a.constant(e.Number)
	case isCall:
		var pairs []string
		for i, arg := range e.Args {
			mark := []string{"$a", "$b"}[i]
			pairs = append(pairs, mark, a.argument(arg, template, mark))
		}
		return strings.NewReplacer(pairs...).Replace(template)
	case e.Op == ruleset.OpNegate:
		return "-" + a.operand(e.Args[0], primary)
	}
	return a.operand(e.Args[0], a.precedence(e)) + " " + e.Op.String() + " " + a.operand(e.Args[1], a.precedence(e)+1)
}

func (a arithmetic) argument(e *lower.Expression, template, mark string) string {
	switch {
	case a.repeated != nil && strings.Count(template, mark) > 1:
		return a.repeated(e)
	case strings.Contains(template, mark+" /"):
		return a.operand(e, product)
	}
	return a.write(e)
}

// How tightly an expression binds.
const (
	signed = iota // always bracketed, since -- starts a comment or is an operator
	sum
	product
	primary
)

func (a arithmetic) precedence(e *lower.Expression) int {
	switch _, isCall := a.calls[e.Op]; {
	case isCall:
		return primary
	case e.Op == ruleset.OpAdd || e.Op == ruleset.OpSubtract:
		return sum
	case e.Op == ruleset.OpMultiply || e.Op == ruleset.OpDivide:
		return product
	case e.Op == ruleset.OpNegate || e.Op == ruleset.OpNumber && math.Signbit(e.Number):
		return signed
	}
	return primary
}

func (a arithmetic) operand(e *lower.Expression, least int) string {
	if a.precedence(e) < least {
		return "(" + a.write(e) + ")"
	}
	return a.write(e)
}

// helperCalls are the operations of a formula as calls of helpers and of the math library, whose
// names get a prefix each. A missing number is NaN. Sums and products hand on NaN and the
// infinities by themselves, until the rounding makes them missing.
func helperCalls(f *lower.Feature, prefix, mathPrefix string) map[ruleset.Op]string {
	calls := map[ruleset.Op]string{
		ruleset.OpMin: prefix + "least($a, $b)", ruleset.OpMax: prefix + "greatest($a, $b)",
		ruleset.OpAbs: mathPrefix + "abs($a)", lower.OpExp: mathPrefix + "exp($a)",
		ruleset.OpYear: prefix + "year($a)", ruleset.OpMonth: prefix + "month($a)",
		ruleset.OpDay: prefix + "day($a)", ruleset.OpWeekday: prefix + "weekday($a)", ruleset.OpHour: prefix + "hour($a)",
		ruleset.OpDays: prefix + "days($a, $b)",
	}
	if !f.IsFinite {
		calls[ruleset.OpDivide] = prefix + "divide($a, $b)"
	}
	return calls
}

// logic says how a language with infix operators writes a test. Each template
// takes the tested value, and then the listed ones.
type logic struct {
	missing, present         string
	equal, unequal, in, none string
	and, or                  string

	// strict says that no comparison is true of a missing value, not even !=.
	strict bool
}

// test writes a test of x, which may stand beside others in a conjunction.
func (g logic) test(l literals, x string, t lower.Test) string {
	return fmt.Sprintf(pick(t.OrMissing && !t.OnlyMissing(), "(%s)", "%s"), g.alone(l, x, t))
}

func (g logic) alone(l literals, x string, t lower.Test) string {
	if t.OnlyMissing() {
		return fmt.Sprintf(g.missing, x)
	}
	parts := l.bounds(x, t)
	if len(parts) == 0 && (len(t.Values) == 0 || !t.Only && !t.OrMissing && !g.strict) {
		parts = append(parts, fmt.Sprintf(g.present, x))
	}
	if len(t.Values) > 0 {
		one, several := pick(t.Only, g.equal, g.unequal), pick(t.Only, g.in, g.none)
		parts = append(parts, fmt.Sprintf(pick(len(t.Values) == 1, cmp.Or(one, several), several), x, commas(each(t.Values, l.literal))))
	}
	if t.OrMissing {
		return fmt.Sprintf(g.missing, x) + g.or + strings.Join(parts, g.and)
	}
	return strings.Join(parts, g.and)
}

// isoDay matches the days of the calendar as YYYY-MM-DD, and isoTime what may
// follow one. They keep to the syntax that all regular expressions share.
const (
	isoDay = `([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)` +
		`|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)`
	isoTime = `([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?(Z|[+-][0-9]{2}(:?[0-9]{2})?)?)?`
)

// wholeFrom is the size from which every float is a whole number, so that
// rounding leaves a scaled value as it is.
const wholeFrom = 1 << 52
