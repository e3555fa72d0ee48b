package ruleset

import (
	"fmt"

	"github.com/neurorule/nrhost/internal/phrase"
)

// FormatFormula writes a formula as it stands in a rule file.
func (rs *RuleSet) FormatFormula(f *Formula) string {
	if f.Op == OpFeature {
		return rs.nameInWhen(f.Feature)
	}
	args := make([]string, len(f.Args))
	for i, arg := range f.Args {
		args[i] = bracketed(rs.FormatFormula(arg), f.needsBrackets(i))
	}
	switch {
	case f.Op == OpNumber:
		return phrase.Number(f.Number)
	case f.Op == OpNegate:
		return "-" + args[0]
	case operations[f.Op].precedence > 0:
		return args[0] + " " + f.Op.String() + " " + args[1]
	case len(args) == 1:
		return f.Op.String() + "(" + args[0] + ")"
	}
	return f.Op.String() + "(" + args[0] + ", " + args[1] + ")"
}

// FormulaWords says a formula in plain words, such as `Loan amount divided by
// Price`. It names the user's columns.
func (rs *RuleSet) FormulaWords(f *Formula) string {
	switch f.Op {
	case OpNumber:
		return phrase.Number(f.Number)
	case OpFeature:
		return phrase.Printable(rs.Label(f.Feature))
	}
	args := make([]any, len(f.Args))
	for i, arg := range f.Args {
		// In words, nothing shows where the arguments of abs, min or max end.
		unclear := arg.Args != nil && !arg.Op.OnDates() && operations[f.Op].precedence*operations[arg.Op].precedence == 0
		args[i] = bracketed(rs.FormulaWords(arg), unclear || f.needsBrackets(i))
	}
	return fmt.Sprintf(operations[f.Op].words, args...)
}

// needsBrackets keeps the order of the work, as a + (b + c) may differ from
// a + b + c in its last digit.
func (f *Formula) needsBrackets(arg int) bool {
	outer, inner := operations[f.Op].precedence, operations[f.Args[arg].Op].precedence
	onTheRight := arg == len(f.Args)-1
	return inner > 0 && (inner < outer || inner == outer && onTheRight)
}

func bracketed(text string, needed bool) string {
	if needed {
		return "(" + text + ")"
	}
	return text
}

// Label is what to call a feature: an input's column, a derived feature's name,
// or an inline formula's text.
func (rs *RuleSet) Label(feature int) string {
	if f := &rs.Features[feature]; !f.Derived() {
		return f.Column
	}
	return rs.nameInWhen(feature)
}

func (rs *RuleSet) nameInWhen(feature int) string {
	f := &rs.Features[feature]
	if f.inline() {
		return rs.FormatFormula(f.Formula)
	}
	return f.Name
}
