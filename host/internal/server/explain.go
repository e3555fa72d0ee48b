package server

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// maxExplainBatch is low because each explanation is a search.
const maxExplainBatch = 100

type explanation struct {
	*analysis.Explanation
	Version string `json:"version"`
}

func (s *Server) explain(w http.ResponseWriter, r *http.Request) *refusal {
	query, err := url.ParseQuery(r.URL.RawQuery)
	fixed := query["fixed"]
	delete(query, "fixed")
	if err != nil || len(query) > 0 {
		return refuse(http.StatusBadRequest, "the only query parameter is `fixed`, once for each column")
	}
	var body body
	if refused := body.read(w, r, s.config.MaxBody); refused != nil {
		return refused
	}
	m := s.live.model()
	var reader recordReader
	var records []ruleset.Record
	reader.start(m)
	refused := body.eachRecord(min(s.config.MaxBatch, maxExplainBatch), func(members []member) error {
		record, err := reader.read(m, members)
		records = append(records, slices.Clone(record))
		return err
	})
	if refused != nil {
		return refused
	}
	ctx, cancel := context.WithTimeout(r.Context(), s.config.Timeout)
	defer cancel()
	explanations := make([]explanation, len(records))
	for i, record := range records {
		explanations[i], refused = s.explainRecord(ctx, m, record, fixed)
		if refused != nil {
			return refused
		}
	}
	if body.isBatch {
		return respond(w, explanations)
	}
	return respond(w, explanations[0])
}

// explainRecord waits its turn, so that explaining never starves deciding.
func (s *Server) explainRecord(ctx context.Context, m *model, record ruleset.Record, fixed []string) (explanation, *refusal) {
	select {
	case s.explaining <- struct{}{}:
		defer func() { <-s.explaining }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return explanation{}, refuse(http.StatusServiceUnavailable, "there was no time to explain; send fewer records, or try again")
	}
	x, err := m.engine.ExplainRecord(record, fixed...)
	if err != nil {
		return explanation{}, badRequest(err)
	}
	return explanation{x, m.engine.Version()}, nil
}
