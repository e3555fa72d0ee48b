package exporters

import (
	"fmt"
	"strings"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// derive writes the actions that bind a derived feature's variable.
func (c *clips) derive(f *lower.Feature) {
	variable := "?" + c.variables[f]
	if f.IsPoints() {
		c.line("      (bind %s %s)", variable, floatLiteral(float64(f.Base)))
		for _, item := range f.Items {
			c.line("      ; %s\n      (if %s then (bind %s (+ %[3]s %d)))", itemNote(item), clipsCall("and", each(item.Tests, c.predicate)...), variable, item.Add)
		}
		return
	}
	steps := arithmetic{feature: func(f *lower.Feature) string { return "?" + c.variables[f] }, constant: floatLiteral, calls: map[ruleset.Op]string{
		ruleset.OpNegate: "(" + c.template + "-step * -1.0 $a)",
		ruleset.OpAbs:    "(" + c.template + "-step abs $a)",
		lower.OpExp:      "(" + c.template + "-step exp $a)",
		ruleset.OpDays:   "(" + c.template + "-days $a $b)",
	}}
	for _, op := range []ruleset.Op{ruleset.OpAdd, ruleset.OpSubtract, ruleset.OpMultiply, ruleset.OpDivide, ruleset.OpMin, ruleset.OpMax} {
		steps.calls[op] = fmt.Sprintf("(%s-step %s $a $b)", c.template, op)
	}
	for _, op := range []ruleset.Op{ruleset.OpYear, ruleset.OpMonth, ruleset.OpDay, ruleset.OpWeekday, ruleset.OpHour} {
		steps.calls[op] = fmt.Sprintf("(%s-part %s $a)", c.template, op)
	}
	value := steps.write(f.Expression)
	if f.IsRounded() {
		value = fmt.Sprintf("(%s-round %s %s)", c.template, value, floatLiteral(f.Scale()))
	}
	c.line("      ; %s\n      (bind %s %s)", commentText(f.Notation), variable, value)
}

// predicate writes a test as a call, for where no pattern can stand.
func (c *clips) predicate(t lower.Test) string {
	x, values := "?"+c.variables[t.Feature], each(t.Values, c.literal)
	if t.Only {
		values = append(values, pick(t.OrMissing, []string{"nil"}, nil)...)
		return fmt.Sprintf(pick(len(values) == 1, "(eq %s %s)", "(member$ %s (create$ %s))"), x, strings.Join(values, " "))
	}
	parts := []string{fmt.Sprintf("(neq %s %s)", x, strings.Join(append(values, "nil"), " "))}
	for _, b := range t.Bounds {
		parts = append(parts, fmt.Sprintf("(%s %s %s)", b.Operator, x, c.number(b.Threshold)))
	}
	if t.OrMissing {
		return clipsCall("or", "(eq "+x+" nil)", clipsCall("and", parts...))
	}
	return clipsCall("and", parts...)
}

// clipsCall joins conditions with `and` or `or`, which need at least two.
func clipsCall(function string, conditions ...string) string {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return "(" + function + " " + strings.Join(conditions, " ") + ")"
}
