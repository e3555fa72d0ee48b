// Package decisions writes a row for each decision, as CSV, TSV, JSON Lines or
// Parquet.
package decisions

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// The formats.
const (
	CSV       = "csv"
	TSV       = "tsv"
	JSONLines = "jsonl"
	Parquet   = "parquet"
)

// Formats lists the formats that [New] takes.
func Formats() []string { return []string{CSV, TSV, JSONLines, Parquet} }

// FormatOf returns the format that a file's name asks for, and whether it asks
// for gzip too. The format is empty if the name promises one that is not written.
func FormatOf(path string) (format string, gzipped bool) {
	name, gzipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	switch filepath.Ext(name) {
	case ".tsv", ".tab":
		return TSV, gzipped
	case ".jsonl", ".ndjson":
		return JSONLines, gzipped
	case ".parquet", ".pq":
		return Parquet, gzipped
	case ".xlsx", ".xls", ".ods", ".json", ".zip":
		return "", gzipped
	}
	return CSV, gzipped
}

// Options says what to write beside each decision, and how.
type Options struct {
	Format      string
	Kept        []input.KeptColumn // written first
	Probability bool               // of the positive class; a file with a score always has it
	Reasons     bool
	Raw         bool // in CSV and TSV, leave cells that a spreadsheet would run
	Terminal    bool // in CSV and TSV, spell out control characters

	scored, hasReasonCodes bool
}

// Rows are the decisions on one batch.
type Rows struct {
	*input.Batch
	Positions []int32   // as from RuleSet.Match
	Scores    []float64 // by row, for a file with a score; NaN is missing

	// GetReasons is nil unless reasons were asked for. Its results are valid until its next call.
	GetReasons func(row int) (reasons [][]byte, codes []string)
}

// A Writer writes rows in parts, which can be encoded side by side.
type Writer interface {
	NewPart() Part
	// Close ends the output. It is not called after a failure.
	Close() error
}

// A Part is one worker's buffer.
type Part interface {
	// Encode replaces what the part holds.
	Encode(Rows)
	// Write writes what the part holds. Only one part may write at a time.
	Write() error
}

// An outcome is what a rule gives every row that it decides.
type outcome struct {
	class, rule string
	shares      []float64 // the confidence and perhaps the probability; NaN without counts

	calibration *ruleset.Calibration // gives the probability in place of shares, if it is not nil
}

// getProbability is for rules with a score.
func (o *outcome) getProbability(score float64) float64 {
	if o.calibration == nil {
		return o.shares[1]
	}
	return nanUnless(o.calibration.Probability(score))
}

// New returns a writer of the rules' decisions. It writes nothing yet.
func New(w io.Writer, rules *ruleset.RuleSet, o Options) (Writer, error) {
	o.scored = rules.Target.Score != ""
	o.Probability, o.hasReasonCodes = o.Probability || o.scored, o.Reasons && scorecard.HasReasonCodes(rules)
	if o.Probability && rules.Target.Positive == "" {
		return nil, fmt.Errorf("%s needs a positive class; add `positive` to the rule file's `target`", setting.Probability)
	}
	names, err := columnNames(o)
	if err != nil {
		return nil, err
	}
	outcomes := make([]outcome, len(rules.Rules)+1)
	for position := range outcomes {
		rule := rules.Rule(position)
		shares := []float64{nanUnless(rules.Confidence(rule))}
		if o.Probability {
			shares = append(shares, nanUnless(rules.Probability(rule)))
		}
		outcomes[position] = outcome{class: rule.Then, rule: rule.ID, shares: shares}
		if rules.IsCalibrated(position) {
			outcomes[position].calibration = rules.Target.Calibration
		}
	}
	switch o.Format {
	case CSV:
		return newDelimited(w, ',', names, outcomes, o), nil
	case TSV:
		return newDelimited(w, '\t', names, outcomes, o), nil
	case JSONLines:
		return newJSONLines(w, names, outcomes, o), nil
	case Parquet:
		return newParquet(w, names, outcomes, o), nil
	}
	return nil, fmt.Errorf("%s is one of %s, not %s", setting.Format, strings.Join(Formats(), ", "), cell.Quote(o.Format))
}

// columnNames returns the header. A kept column that has the name of one of
// nrhost's own, such as the true "decision", gets the prefix "input_".
func columnNames(o Options) ([]string, error) {
	own := []string{"decision", "rule", "confidence"}
	if o.Probability {
		own = append(own, "probability")
	}
	if o.scored {
		own = append(own, "score")
	}
	if o.Reasons {
		own = append(own, "reasons")
	}
	if o.hasReasonCodes {
		own = append(own, "reason_codes")
	}
	var names []string
	for _, kept := range o.Kept {
		name := kept.Name
		if slices.Contains(own, strings.ToLower(name)) {
			name = "input_" + name
		}
		if slices.Contains(names, name) {
			return nil, fmt.Errorf("%s would write the column %s twice", setting.Keep, cell.Quote(name))
		}
		names = append(names, name)
	}
	return append(names, own...), nil
}

func nanUnless(x float64, known bool) float64 {
	if !known {
		return math.NaN()
	}
	return x
}

func appendCodes(text []byte, codes []string) []byte {
	for i, code := range codes {
		if i > 0 {
			text = append(text, ruleset.ReasonCodeSeparator...)
		}
		text = append(text, code...)
	}
	return text
}

func appendJoined(text []byte, reasons [][]byte) []byte {
	for i, reason := range reasons {
		if i > 0 {
			text = append(text, "; "...)
		}
		text = append(text, reason...)
	}
	return text
}
