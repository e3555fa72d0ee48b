package rpc_test

import (
	"errors"
	"testing"
	"time"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

func TestAnExporterThatHangsIsStopped(t *testing.T) {
	impatient := program("sound")
	impatient.ExportLimit = 100 * time.Millisecond
	plugin, err := rpc.Launch(t.Context(), impatient)
	if err != nil {
		t.Fatal(err)
	}
	defer plugin.Close()
	_, err = plugin.Exporters[0].Export(t.Context(), rulesettest.Rules(1, rulesettest.Options{Rules: 1}), plugins.Values{"act": "hang"})
	wantError(t, err, "plugin fake was stopped, as it gave no export within 100ms")
	_, err = plugin.Extractors[0].Extract(t.Context(), acting("echo"), nil)
	wantError(t, err, "crashed")
}

func TestAnExporterOfFormat1IsSparedFormulas(t *testing.T) {
	_, err := launch(t).Exporters[0].Export(t.Context(), rulesettest.Rules(1, rulesettest.Options{Rules: 5, Formulas: 3}), nil)
	if _, refused := errors.AsType[*plugins.InputError](err); !refused {
		t.Errorf("not a refusal: %v", err)
	}
	wantError(t, err, "plugin fake reads rule files up to format 1, but these rules need format 2")
}
