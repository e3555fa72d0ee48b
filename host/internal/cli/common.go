package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host/internal/safefile"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/ruleset"
)

// standardStream is the path that stands for stdin or stdout.
const standardStream = safefile.Stream

func addRulesFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "rules", "", "the rule `file`")
	cobra.CheckErr(cmd.MarkFlagRequired("rules"))
	cobra.CheckErr(cmd.MarkFlagFilename("rules", "yaml", "yml"))
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print the result as JSON")
}

// loadRules also says so if the file's counts are out of date.
func loadRules(cmd *cobra.Command, path string) (*ruleset.RuleSet, error) {
	rules, _, err := readRules(cmd, path)
	if err != nil {
		return nil, err
	}
	if !cmd.Flags().Changed("update") {
		noteStaleCounts(cmd, rules)
	}
	return rules, nil
}

func noteStaleCounts(cmd *cobra.Command, rules *ruleset.RuleSet) {
	if notice := scoring.StaleNotice(rules); notice != "" {
		printNotices(cmd, []string{notice})
	}
}

// readRules also returns the file's text.
func readRules(cmd *cobra.Command, path string) (*ruleset.RuleSet, []byte, error) {
	if path == standardStream {
		return ruleset.Read(cmd.InOrStdin(), "stdin")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	return ruleset.Read(file, path)
}

// writeOutput writes to stdout for an empty path or "-", and otherwise
// replaces the file whole or not at all.
func writeOutput(cmd *cobra.Command, path string, fill func(io.Writer) error) error {
	if path == "" || path == standardStream {
		return fill(cmd.OutOrStdout())
	}
	return safefile.Write(path, fill)
}

// printJSON spells the settings that the result's notices name.
func printJSON(w io.Writer, result any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return err
	}
	_, err := io.WriteString(w, spellFlags(text.String()))
	return err
}

func printNotices(cmd *cobra.Command, notices []string) {
	for _, notice := range notices {
		fmt.Fprintln(cmd.ErrOrStderr(), "note:", spellFlags(notice))
	}
}
