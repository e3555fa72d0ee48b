package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/neurorule/nrhost/ruleset"
)

func (b *bench) command(args ...string) *exec.Cmd { return exec.Command(b.path("nrhost"), args...) }

func (b *bench) rulesPath() string { return b.path("learned.yaml") }

func (b *bench) generate(t trial) *exec.Cmd {
	args := []string{"generate", "--data", t.train, "--out", b.rulesPath(), "--seed", strconv.Itoa(max(1, t.seed)), "--json"}
	return exec.Command(cmp.Or(t.program, b.path("nrhost")), slices.Concat(args, t.flags, b.flags)...)
}

// nrhost times the whole process of generate.
func (b *bench) nrhost(t trial) (*result, error) {
	start := time.Now()
	out, err := output(b.generate(t))
	if err != nil {
		return nil, err
	}
	r := &result{seconds: time.Since(start).Seconds()}
	var summary struct {
		Network struct {
			Links    int
			Fidelity float64
		}
	}
	if err := json.Unmarshal(out, &summary); err != nil {
		return nil, err
	}
	rules, err := ruleset.Load(b.rulesPath())
	if err != nil {
		return nil, err
	}
	r.conditions, r.rules, r.links, r.fidelity = rules.Conditions(), len(rules.Rules), summary.Network.Links, summary.Network.Fidelity
	for _, i := range rules.Used() {
		r.columns = append(r.columns, rules.Features[i].Column)
	}
	for _, f := range rules.Features {
		if f.Formula != nil {
			r.formulas = append(r.formulas, rules.FormatFormula(f.Formula))
		}
	}
	r.decisions, err = b.predict(b.rulesPath(), t.test, decisionColumn)
	return r, err
}

// The columns that predict writes.
const (
	decisionColumn = iota
	ruleColumn
)

func (b *bench) predict(rules, data string, c int) ([]string, error) {
	out, err := output(b.command("predict", "--raw", "--rules", rules, "--data", data))
	if err != nil {
		return nil, err
	}
	lines, err := csv.NewReader(bytes.NewReader(out)).ReadAll()
	if err != nil {
		return nil, err
	}
	return column(lines[1:], c), nil
}
