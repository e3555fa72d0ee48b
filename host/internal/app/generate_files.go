package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/safefile"
	"github.com/neurorule/nrhost/host/internal/seal"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

const yamlComment = "#"

// An output is a file that Generate writes.
type output struct {
	path string
	text func(context.Context, *learn.Outcome) ([]byte, error)

	// untouched reports whether an old file is still as nrhost wrote it, without
	// which it is not replaced. It is nil for a file that the user named.
	untouched func(ctx context.Context, old []byte) bool
}

// tableName is a database table's name, or a file's without its folder and extensions.
func (g *generation) tableName() string {
	switch {
	case g.Table.Table != "":
		return g.Table.Table
	case g.Data == input.Stdin:
		return "stdin"
	}
	name := input.Name(g.Data)
	if at := strings.IndexAny(name, "*?"); at >= 0 && !slices.Contains(input.Files(g.Data), g.Data) {
		return cmp.Or(strings.TrimRight(name[:at], "-_. "), "table") // a pattern
	}
	if strings.EqualFold(filepath.Ext(name), ".gz") {
		name = withoutExtension(name)
	}
	return cmp.Or(strings.ToValidUTF8(withoutExtension(name), "_"), "table")
}

func withoutExtension(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

func (g *generation) planOutputs(ctx context.Context) error {
	defaultPath := filepath.Base(g.tableName()) + ".rules.yaml"
	rulePath := cmp.Or(g.Out, defaultPath)
	var ruleFile []byte // made before the exports
	g.outputs = []output{{
		path: rulePath,
		text: func(_ context.Context, o *learn.Outcome) ([]byte, error) {
			text, err := o.Rules.Marshal()
			if err == nil {
				_, err = ruleset.Parse(text)
			}
			ruleFile = seal.First(text, yamlComment)
			return ruleFile, err
		},
	}}
	if g.Out == "" {
		g.outputs[0].untouched = func(_ context.Context, old []byte) bool { return seal.Intact(old, yamlComment, "") }
	}
	if rulePath == safefile.Stream {
		rulePath = defaultPath
	}
	for i, exporter := range g.exporters {
		info := exporter.Describe()
		job := exportJob{exporter, g.options[i+1], exportPath(rulePath, info.Extension, g.options[i+1])}
		if info.Name == "yaml" && job.path == g.outputs[0].path {
			continue // the rule file is that export
		}
		g.outputs = append(g.outputs, output{
			path: job.path,
			untouched: func(ctx context.Context, old []byte) bool {
				if info.CommentStart == "" {
					return job.gives(ctx, rulePath, old)
				}
				return seal.Intact(old, info.CommentStart, info.CommentEnd)
			},
			text: func(ctx context.Context, o *learn.Outcome) ([]byte, error) {
				export, err := job.run(ctx, o.Rules, ruleFile)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", setting.With(setting.Export, info.Name), err)
				}
				o.Notices = append(o.Notices, export.Warnings...)
				if info.CommentStart == "" {
					return export.Text, nil
				}
				return seal.Last(export.Text, info.CommentStart, info.CommentEnd), nil
			},
		})
	}
	if g.Report != "" {
		g.outputs = append(g.outputs, output{path: g.Report, text: g.reportPage})
	}
	return g.checkOutputs(ctx)
}

// gives reports whether a text is the export of the rule file that is now at a
// path. That stands in for a checksum in a format without comments, such as JSON.
func (j exportJob) gives(ctx context.Context, rulePath string, text []byte) bool {
	file, err := os.ReadFile(rulePath)
	if err != nil {
		return false
	}
	rules, err := ruleset.Parse(file)
	if err != nil {
		return false
	}
	export, err := j.run(ctx, rules, file)
	return err == nil && bytes.Equal(export.Text, text)
}

// suitExporters keeps to format 1 if an exporter reads no other.
func (g *generation) suitExporters(s *learn.Settings) error {
	for _, exporter := range g.exporters {
		info := exporter.Describe()
		if info.RuleFormat < 3 && (s.Points || g.Special != nil) {
			return fmt.Errorf("the exporter %s reads only format %d of the rule file, and %s and %s need format 3; upgrade the plugin", info.Name, info.RuleFormat, setting.Points, setting.Special)
		}
		if info.RuleFormat > ruleset.Format {
			continue
		}
		if len(s.Formulas) > 0 || len(s.Monotone) > 0 || s.IsMonotoneAuto {
			return fmt.Errorf("the exporter %s reads only format 1 of the rule file, which has no %s or %s", info.Name, setting.Formula, setting.Monotone)
		}
		if !s.FormulasOff {
			s.FormulasOff = true
			g.notices = append(g.notices, fmt.Sprintf("the exporter %s reads only format 1 of the rule file, so no formula is learned", info.Name))
		}
	}
	return nil
}

func (g *generation) checkOutputs(ctx context.Context) error {
	var paths []string
	for i, out := range g.outputs {
		paths = append(paths, out.path)
		if i == 0 && g.Out != "" {
			continue // the user may retrain in place
		}
		if err := safefile.Distinct(out.path, g.PriorPath); err != nil {
			return fmt.Errorf("%w; %s names the rule file", err, setting.Out)
		}
	}
	if err := safefile.Guard(append(input.Files(g.Data), input.Files(g.Test)...), paths); err != nil {
		return err
	}
	for _, out := range g.outputs {
		if err := out.checkUntouched(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (out output) checkUntouched(ctx context.Context) error {
	if out.untouched == nil {
		return nil
	}
	old, err := os.ReadFile(out.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && out.untouched(ctx, old) {
		return nil
	}
	return cmp.Or(err, fmt.Errorf("%s has been edited, or was not written by `nrhost generate`, so it stays as it is; move it, or choose another name for the rules with %s", out.path, setting.Out))
}

// checkTarget refuses to replace, unasked, rules that decide another column.
func (g *generation) checkTarget() error {
	if g.Out != "" {
		return nil
	}
	path := g.outputs[0].path
	if old, err := ruleset.Load(path); err == nil && old.Target.Column != g.data.Target.Column {
		return fmt.Errorf("%s holds rules for another target, %q, so it stays as it is; name the new rule file with %s", path, old.Target.Column, setting.Out)
	}
	return nil
}

// write makes every text before it replaces any file.
func (g *generation) write(ctx context.Context, outcome *learn.Outcome) (paths []string, err error) {
	texts := make([][]byte, len(g.outputs))
	for i, out := range g.outputs {
		if texts[i], err = out.text(ctx, outcome); err != nil {
			return nil, err
		}
	}
	// Somebody may have edited a file while the rules were being learned.
	if err := cmp.Or(ctx.Err(), g.checkOutputs(ctx)); err != nil {
		return nil, err
	}
	for i, out := range g.outputs {
		if out.path == safefile.Stream {
			_, err = g.Stdout.Write(texts[i])
		} else {
			err = safefile.WriteBytes(out.path, texts[i])
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, out.path)
	}
	return paths, nil
}
