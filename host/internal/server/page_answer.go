package server

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"

	"github.com/neurorule/nrhost/host/internal/consult"
	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/page"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// maxFormBytes is ample for what a person types. Decoded, a form takes several times its size.
const maxFormBytes = 1 << 20

// A formRequest holds what was typed in each field, in the fields' order.
type formRequest struct {
	Version string
	Entries []struct {
		Text  string
		Fixed bool
	}
}

// A formAnswer is the Answer of form.js.
type formAnswer struct {
	Version  string            `json:"version"`
	Notice   string            `json:"notice,omitempty"`
	Remarks  []*remark         `json:"remarks,omitempty"`
	Outcome  *page.Outcome     `json:"outcome,omitempty"`
	Score    *float64          `json:"score,omitempty"`
	Sections []consult.Section `json:"sections,omitempty"`
	Record   analysis.Example  `json:"record,omitempty"`
}

type remark struct {
	Text  string `json:"text"`
	Wrong bool   `json:"wrong"`
}

// answerForm reads and explains a typed record as `explain` does. The metrics do not count it.
func (s *Server) answerForm(w http.ResponseWriter, r *http.Request) *refusal {
	var request formRequest
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, min(s.config.MaxBody, maxFormBytes))).Decode(&request); err != nil {
		return unreadable(err)
	}
	m := s.live.model()
	answer, used := formAnswer{Version: m.engine.Version(), Notice: s.brokenNotice()}, m.rules.Used()
	if request.Version != answer.Version || len(request.Entries) != len(used) {
		answer.Notice = "The rules have changed since this form was drawn."
		return respond(w, answer)
	}
	record, example, readable := make(ruleset.Record, len(m.rules.Features)), analysis.Example{}, true
	var fixed []string
	for i, feature := range used {
		f, entry := &m.rules.Features[feature], request.Entries[i]
		value, err := infer.Value(m.rules, feature, entry.Text)
		var note *remark
		if err != nil {
			note, readable = &remark{fmt.Sprintf("%s: %v", phrase.Printable(f.Column), err), true}, false
		} else if doubt := consult.Doubt(f, value); doubt != "" {
			note = &remark{Text: doubt}
		}
		record[feature], answer.Remarks = value, append(answer.Remarks, note)
		example.Set(f, value)
		if entry.Fixed {
			fixed = append(fixed, f.Column)
		}
	}
	if !readable {
		return respond(w, answer)
	}
	ctx, cancel := context.WithTimeout(r.Context(), s.config.Timeout)
	defer cancel()
	x, refused := s.explainRecord(ctx, m, record, fixed)
	if refused != nil {
		return refused
	}
	answer.Outcome, answer.Score = page.NewOutcome(m.rules, m.engine.DecideRecord(record).Position, *cmp.Or(x.Score, new(math.NaN()))), x.Score
	answer.Sections, answer.Record = consult.Account(x.Explanation, fixed != nil), example
	return respond(w, answer)
}
