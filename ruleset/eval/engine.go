// Package eval decides records by a rule set.
//
// A rule set compiles to one expr program, [Source]. An [Engine] runs each test
// of that program in expr's VM when it loads, and keeps the answers in an
// index. A decision is then one look-up for each feature, and allocates nothing.
package eval

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// An Engine decides by one rule set. It never changes, and is safe to share.
type Engine struct {
	rules    *ruleset.RuleSet
	version  func() string
	settings settings

	axes   []axis  // one for each feature that is needed
	inputs []axis  // the first of those, which records supply
	axisOf []*axis // by feature; nil where it is not needed
	listed []int   // the axes that can tell an unseen category

	derivations   []derivation
	registers     int32 // how many numbers a frame holds
	scoreRegister int32 // 0 without a score

	stages        []stage
	decisions     []Decision // by position
	probabilities []float64  // by position, of the positive class; 0 for none
	isCalibrated  []bool     // by position
	wideFrames    *sync.Pool // nil if a frame fits on the stack
	explainer     func() *analysis.Explainer
}

// An Option changes how an [Engine] reads records.
type Option func(*settings)

type settings struct{ absentIsMissing bool }

// AbsentIsMissing makes a column that a map or a struct lacks a missing value.
// Without it that is an error, so that a misspelt name never becomes a decision.
func AbsentIsMissing() Option {
	return func(s *settings) { s.absentIsMissing = true }
}

// Load reads the rule file at path. An invalid file is a [*ruleset.FileError].
func Load(path string, options ...Option) (*Engine, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return read(f, path, options)
}

// LoadFS is [Load] for a file system, such as an embed.FS.
func LoadFS(files fs.FS, name string, options ...Option) (*Engine, error) {
	f, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return read(f, name, options)
}

// Parse is [Load] for the bytes of a rule file.
func Parse(data []byte, options ...Option) (*Engine, error) {
	return read(bytes.NewReader(data), "", options)
}

// New validates a rule set in memory and returns an engine for a copy of it.
func New(rules *ruleset.RuleSet, options ...Option) (*Engine, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	rules = rules.Clone()
	return build(rules, sync.OnceValue(func() string {
		data, _ := rules.Marshal() // valid rules can be written
		return ruleset.VersionOf(data)
	}), options)
}

func read(r io.Reader, name string, options []Option) (*Engine, error) {
	rules, data, err := ruleset.Read(r, name)
	if err != nil {
		return nil, err
	}
	version := ruleset.VersionOf(data)
	return build(rules, func() string { return version }, options)
}

func build(rules *ruleset.RuleSet, version func() string, options []Option) (*Engine, error) {
	e := &Engine{rules: rules, version: version, axisOf: make([]*axis, len(rules.Features))}
	e.axes, e.inputs = newAxes(rules)
	for _, option := range options {
		option(&e.settings)
	}
	for i := range e.axes {
		a := &e.axes[i]
		e.axisOf[a.feature] = a
		if a.listed {
			e.listed = append(e.listed, i)
		}
	}
	e.decisions = newDecisions(e)
	e.explainer = sync.OnceValue(func() *analysis.Explainer { return analysis.NewExplainer(rules) })
	if err := e.compile(); err != nil {
		return nil, err
	}
	e.wideFrames = newFramePool(len(e.axes), int(e.registers))
	return e, nil
}

func (e *Engine) compile() (err error) {
	prober := newProber(e.rules)
	whens := make([][]ruleset.Test, len(e.rules.Rules))
	for i := range whens {
		whens[i] = e.rules.Rules[i].When
	}
	if e.stages, err = e.fillStages(whens, prober); err != nil {
		return err
	}
	return e.compileDerived(prober)
}

// Rules returns the rule set, which the caller must not change.
func (e *Engine) Rules() *ruleset.RuleSet { return e.rules }

// Version is the first 16 hex digits of the rule file's SHA-256.
func (e *Engine) Version() string { return e.version() }
