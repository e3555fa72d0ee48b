package server

import (
	"bytes"
	"encoding/json/jsontext"
	"math"
	"strconv"
	"sync/atomic"

	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/eval"
)

// A model is one version of a rule file, with what requests need beside it.
type model struct {
	engine  *eval.Engine
	rules   *ruleset.RuleSet
	used    []int          // the inputs that the rules use
	slotOf  map[string]int // a column's place in used
	answers []atomic.Pointer[answer]

	declaresReasonCodes bool // so each decision has them

	byRule   []*ruleCounts   // by position
	byColumn []*columnCounts // parallel to used
	drift    *drift          // nil unless every rule has counts
}

type ruleCounts struct{ decided, differed atomic.Uint64 }

type columnCounts struct{ missing, unseen atomic.Uint64 }

// newModel takes over the previous model's counters wherever their labels
// stay, so that a reload resets nothing, and old labels do not pile up.
func newModel(engine *eval.Engine, previous *model) *model {
	rules := engine.Rules()
	m := &model{engine: engine, rules: rules, used: rules.Used(), slotOf: map[string]int{}, declaresReasonCodes: scorecard.DeclaresReasonCodes(rules)}
	m.answers = make([]atomic.Pointer[answer], len(rules.Rules)+1)
	if previous == nil {
		previous = &model{}
	}
	type labels struct{ id, class string }
	inherited := map[labels]*ruleCounts{}
	for position, counts := range previous.byRule {
		rule := previous.rules.Rule(position)
		inherited[labels{rule.ID, rule.Then}] = counts
	}
	for position := range m.answers {
		rule := rules.Rule(position)
		counts := inherited[labels{rule.ID, rule.Then}]
		if counts == nil {
			counts = new(ruleCounts)
		}
		m.byRule = append(m.byRule, counts)
	}
	for slot, feature := range m.used {
		column, counts := rules.Features[feature].Column, new(columnCounts)
		if before, ok := previous.slotOf[column]; ok {
			counts = previous.byColumn[before]
		}
		m.slotOf[column], m.byColumn = slot, append(m.byColumn, counts)
	}
	m.drift = newDrift(rules, m.byRule)
	return m
}

// An answer is a rule's decision as JSON, cut where the score goes and, before that,
// any calibrated probability. Without a score, it is all in head.
type answer struct {
	head, tail   []byte
	isCalibrated bool
}

const probabilityKey, scoreKey = `,"probability":`, `,"score":` // no JSON string can hold them, as it would escape the quotes

// appendAnswer appends a decision as JSON. Each rule's is marshalled only once.
func (m *model) appendAnswer(response []byte, d eval.Decision) []byte {
	score, scored := d.Score()
	probability, hasProbability := d.Probability()
	if d.Unseen != "" || m.rules.Target.Score != "" && (!scored || math.IsInf(score, 0)) || m.rules.Target.Calibration != nil && !hasProbability {
		text, _ := d.MarshalJSON() // texts and finite numbers always marshal
		return append(response, text...)
	}
	a := m.answers[d.Position].Load()
	if a == nil {
		a = newAnswer(d, scored, m.rules.IsCalibrated(d.Position))
		m.answers[d.Position].Store(a)
	}
	response = append(response, a.head...)
	if a.isCalibrated {
		response = append(jsontext.AppendFloat(response, probability, 64), scoreKey...)
	}
	if scored {
		response = strconv.AppendFloat(response, score, 'f', -1, 64)
	}
	return append(response, a.tail...)
}

func newAnswer(d eval.Decision, scored, isCalibrated bool) *answer {
	text, _ := d.MarshalJSON()
	if !scored {
		return &answer{head: text}
	}
	start := bytes.Index(text, []byte(scoreKey)) + len(scoreKey)
	a := &answer{text[:start], text[start+bytes.IndexByte(text[start:], ','):], isCalibrated}
	if isCalibrated {
		a.head = text[:bytes.Index(text, []byte(probabilityKey))+len(probabilityKey)]
	}
	return a
}

// addReasonCodes adds the member reason_codes to the object that ends response.
func addReasonCodes(response []byte, codes []string) []byte {
	response = append(response[:len(response)-1], `,"reason_codes":[`...)
	for i, code := range codes {
		if i > 0 {
			response = append(response, ',')
		}
		response, _ = jsontext.AppendQuote(response, code) // a rule file is valid UTF-8
	}
	return append(response, "]}"...)
}
