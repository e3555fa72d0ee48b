package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/types"
	"github.com/expr-lang/expr/vm"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/eval"
)

func startPrintedExpr(rules *ruleset.RuleSet, applicants []applicant) (decider, error) {
	return startExpr(eval.Source(rules), applicants)
}

// startLeanExpr drops the printed program's opening lines, which turn NaN and
// empty text into nil, and declares the map and its types for expr to compile to.
func startLeanExpr(rules *ruleset.RuleSet, applicants []applicant) (decider, error) {
	source := strings.ReplaceAll(eval.Source(rules), "$", "")
	tests := source[strings.LastIndex(source, ";")+1:]
	for _, f := range rules.Features {
		if f.Formula != nil {
			tests = leanFormula(rules, &f) + tests
		} else if f.Derived() {
			_, rest, _ := strings.Cut(source, "let "+f.Name)
			tests = "let " + f.Name + rest
		}
	}
	declared := types.Map{}
	for _, f := range features {
		declared[f.Name] = map[ruleset.Type]types.Type{ruleset.Number: types.Float64, ruleset.Category: types.String, ruleset.Boolean: types.Bool}[f.Type]
	}
	declared[features[income].Name] = types.Any
	return startExpr(tests, applicants, expr.Env(declared))
}

// leanFormula guards only the one column that can be missing, and checks
// nothing for infinities.
func leanFormula(rules *ruleset.RuleSet, f *ruleset.Feature) string {
	value := "floor((" + rules.FormatFormula(f.Formula) + ") * 1e6 + 0.5) / 1e6"
	if slices.Contains(f.Operands(), income) {
		value = "income == nil ? nil : " + value
	}
	return "let " + f.Name + " = " + value + ";\n"
}

func startExpr(source string, applicants []applicant, options ...expr.Option) (decider, error) {
	program, err := expr.Compile(source, append(options, expr.MaxNodes(0))...)
	if err != nil {
		return nil, fmt.Errorf("compiling: %w", err)
	}
	var machine vm.VM
	maps := byColumn(applicants)
	return func(i int) (string, error) {
		result, err := machine.Run(program, maps[i])
		if err != nil {
			return "", err
		}
		return result.([]any)[1].(string), nil
	}, nil
}
