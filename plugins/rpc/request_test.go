package rpc

import (
	"encoding/json"
	"testing"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

func TestParsedRulesGoToAnExporterThatWantsThem(t *testing.T) {
	rules := rulesettest.Rules(1, rulesettest.Options{Rules: 3})
	e := &exporter{info: plugins.ExporterInfo{Info: plugins.Info{RuleFormat: 1}}}
	if request, err := e.request(rules, nil); err != nil || request.RulesJson != nil {
		t.Errorf("unasked: %v, %v", request, err)
	}
	e.wantsJSON = true
	request, err := e.request(rules, nil)
	if err != nil {
		t.Fatal(err)
	}
	var parsed struct{ Rules []struct{ ID string } }
	if err := json.Unmarshal(request.RulesJson, &parsed); err != nil || len(parsed.Rules) != 3 || parsed.Rules[2].ID != rules.Rules[2].ID {
		t.Errorf("got %v, %v", parsed, err)
	}
}
