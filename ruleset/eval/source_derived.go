package eval

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

func (w *sourceWriter) points(f *ruleset.Feature) string {
	var b strings.Builder
	for _, item := range f.Points {
		fmt.Fprintf(&b, "  %s ? %d : 0,\n", w.when(item.When), item.Add)
	}
	return fmt.Sprintf("float(sum([\n%s  %d]))", &b, f.Base)
}

// formula is the expression for a formula's rounded value, or nil.
func (w *sourceWriter) formula(f *ruleset.Feature) string {
	var absent []string
	for _, operand := range f.Operands() {
		absent = append(absent, w.variable(operand)+" == nil")
	}
	steps := stepWriter{sourceWriter: w}
	x, scale := steps.checked(f.Formula), floatLiteral(math.Pow10(f.Decimals))
	return fmt.Sprintf("%s ? nil : (%s\n  %s != 0 ? nil : abs(%[4]s * %[5]s) < 2 ** 52 ? floor(%[4]s * %[5]s + 0.5) / %[5]s : %[4]s)",
		strings.Join(absent, " or "), strings.Join(steps.lets, " "), strings.Join(steps.zeros, " + "), x, scale)
}

// A stepWriter names the values that must be checked to be finite: the result,
// and those whose infinity could vanish in a division, a min or a max.
type stepWriter struct {
	*sourceWriter
	lets  []string
	zeros []string // each is 0 only if its value is finite
}

func (w *stepWriter) checked(f *ruleset.Formula) string {
	value := w.expression(f)
	name := "x" + strconv.Itoa(len(w.lets)+1)
	w.lets, w.zeros = append(w.lets, "let "+name+" = "+value+";"), append(w.zeros, name+" * 0")
	return name
}

// dateSources work on ISO text, so that the day and time count as written.
var dateSources = map[ruleset.Op]string{
	ruleset.OpYear:    "float(%s[0:4])",
	ruleset.OpMonth:   "float(%s[5:7])",
	ruleset.OpDay:     "float(%s[8:10])",
	ruleset.OpWeekday: "float((int(date(%s[0:10]).Weekday()) + 6) %% 7 + 1)",
	ruleset.OpHour:    "(len(%[1]s) > 10 ? float(%[1]s[11:13]) : 0.0)",
	ruleset.OpDays:    "((date(%[2]s[0:10]).Unix() - date(%[1]s[0:10]).Unix()) / 86400)",
}

func (w *stepWriter) expression(f *ruleset.Formula) string {
	switch f.Op {
	case ruleset.OpNumber:
		return floatLiteral(f.Number)
	case ruleset.OpFeature:
		return "float(" + w.variable(f.Feature) + ")"
	case ruleset.OpAdd, ruleset.OpSubtract, ruleset.OpMultiply:
		return fmt.Sprintf("(%s %s %s)", w.expression(f.Args[0]), f.Op, w.expression(f.Args[1]))
	case ruleset.OpDivide:
		return fmt.Sprintf("(%s / %s)", w.expression(f.Args[0]), w.checked(f.Args[1]))
	case ruleset.OpMin, ruleset.OpMax:
		return fmt.Sprintf("%s(%s, %s)", f.Op, w.checked(f.Args[0]), w.checked(f.Args[1]))
	case ruleset.OpNegate, ruleset.OpAbs:
		return fmt.Sprintf("%s(%s)", f.Op, w.expression(f.Args[0]))
	}
	var dates []any
	for _, arg := range f.Args {
		dates = append(dates, w.variable(arg.Feature))
	}
	return fmt.Sprintf(dateSources[f.Op], dates...)
}

// floatLiteral keeps expr from working on whole numbers as integers.
func floatLiteral(x float64) string {
	text := phrase.Number(x)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}
