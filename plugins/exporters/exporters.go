// Package exporters writes rules for other engines. Each format is a printer of
// the lowered form in internal/lower. Package host/internal/enginetest runs
// what they write in the real engines.
package exporters

import (
	"context"
	"slices"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/plugins/exporters/rulejson"
	"github.com/neurorule/nrhost/ruleset"
)

const version = "2.1.0"

// All returns the built-in exporters.
func All() []plugins.Exporter {
	return each(listFormats(), func(f format) plugins.Exporter { return f })
}

func listFormats() []format {
	return []format{
		yamlFormat, prologFormat, droolsFormat, sqlFormat, dmnFormat, pmmlFormat, clipsFormat,
		pythonFormat, javaScriptFormat, javaFormat, jsonFormat,
	}
}

// A format is an exporter made of its description and one function.
type format struct {
	name, summary, extension string
	commentStart, commentEnd string
	options                  []plugins.Option
	hasReasonCodes           bool // whether it can give the output reason_codes

	// reads reports whether the format reads a column as the training table
	// wrote it. Without it, no text is read as anything but a category or an ISO date.
	reads func(*printer, *lower.Feature) bool

	write func(*printer) error
}

func (f format) Describe() plugins.ExporterInfo {
	return plugins.ExporterInfo{
		Info:         plugins.Info{Name: f.name, Version: version, Summary: f.summary, RuleFormat: ruleset.NewestFormat, Options: slices.Concat(f.options, f.listCommonOptions())},
		Extension:    f.extension,
		CommentStart: f.commentStart,
		CommentEnd:   f.commentEnd,
	}
}

func (f format) Export(_ context.Context, rules *ruleset.RuleSet, options plugins.Values) (*plugins.Export, error) {
	p := &printer{Program: lower.New(rules), options: options, commentStart: f.commentStart}
	if err := p.chooseOutputs(f); err != nil {
		return nil, err
	}
	p.DeriveOutputs(p.outputs)
	p.warnOfWrittenForms(f)
	if err := f.write(p); err != nil {
		return nil, err
	}
	return &plugins.Export{Text: p.out.Bytes(), Warnings: p.warnings}, nil
}

var yamlFormat = format{
	name: "yaml", summary: "The rule file, in its standard layout",
	extension: ".yaml", commentStart: "#",
	reads: func(*printer, *lower.Feature) bool { return true }, // nrhost does
	write: func(p *printer) error {
		text, err := p.Source.Marshal()
		p.out.Write(text)
		return err
	},
}

var jsonFormat = format{
	name: "json", summary: "The rules with their tests and formulas parsed",
	extension: ".json",
	write: func(p *printer) error {
		text, err := rulejson.Marshal(p.Source, p.outputs, p.Version)
		p.out.Write(text)
		return err
	},
}
