package app

import (
	"context"
	"io"
	"slices"

	"github.com/neurorule/nrhost/host/internal/decisions"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
	"github.com/neurorule/nrhost/ruleset/eval"
)

// PredictOptions says how [Predict] reads its table and writes its decisions.
type PredictOptions struct {
	Input  input.ScanOptions
	Output decisions.Options // Kept is filled in from Input.Keep
}

// Predict writes a decision for each row of a table, in order. It works on all
// cores in constant memory, and stops at the first row that it cannot read.
func Predict(ctx context.Context, w io.Writer, rules *ruleset.RuleSet, path string, o PredictOptions) (*input.Summary, error) {
	engine, err := eval.New(rules)
	if err != nil {
		return nil, err
	}
	o.Input.KeepTypes = o.Output.Format == decisions.Parquet
	scanner, err := input.Open(ctx, path, rules, o.Input)
	if err != nil {
		return nil, err
	}
	defer scanner.Close()
	o.Output.Kept = scanner.Kept
	writer, err := decisions.New(w, rules, o.Output)
	if err != nil {
		return nil, err
	}
	var explainer *analysis.Explainer
	if o.Output.Reasons {
		explainer = analysis.NewExplainer(rules)
	}
	summary, err := scanner.Run(ctx, func() input.Stage {
		var rows decisions.Rows
		var reasoner *analysis.Reasoner
		if explainer != nil {
			reasoner = explainer.NewReasoner()
		}
		part := writer.NewPart()
		return input.Stage{
			Work: func(b *input.Batch) error {
				rows.Batch, rows.Positions = b, slices.Grow(rows.Positions[:0], b.Table.Rows)[:b.Table.Rows]
				if rules.Target.Score != "" {
					rows.Scores = slices.Grow(rows.Scores[:0], b.Table.Rows)[:b.Table.Rows]
				}
				engine.ScoreTable(b.Table, rows.Positions, rows.Scores)
				if reasoner != nil {
					getReasons := reasoner.Rows(b.Table)
					rows.GetReasons = func(row int) ([][]byte, []string) {
						reasons := getReasons(row)
						return reasons, reasoner.GetReasonCodes()
					}
				}
				part.Encode(rows)
				return nil
			},
			Then: func(*input.Batch) error { return part.Write() },
		}
	})
	if err != nil {
		return nil, err
	}
	return summary, writer.Close()
}
