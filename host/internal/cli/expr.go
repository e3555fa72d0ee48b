package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/ruleset/eval"
)

func newExpr() *cobra.Command {
	var rulesPath, out string
	cmd := &cobra.Command{
		Use:   "expr",
		Short: "Print the expr program that the rules compile to",
		Long: `Print the expr program that the rules compile to.

It needs only github.com/expr-lang/expr. Compile it with expr.MaxNodes(0) and
run it on a map from column to value. It returns the class, the rule's id and,
if the rules have one, the score.`,
		Example: "  nrhost expr --rules loans.rules.yaml\n  nrhost expr --rules loans.rules.yaml --out loans.expr",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rules, err := loadRules(cmd, rulesPath)
			if err != nil {
				return err
			}
			return writeOutput(cmd, out, func(w io.Writer) error {
				_, err := io.WriteString(w, eval.Source(rules))
				return err
			})
		},
	}
	addRulesFlag(cmd, &rulesPath)
	cmd.Flags().StringVar(&out, "out", "", "write the program to this `file`, not to stdout")
	return cmd
}
