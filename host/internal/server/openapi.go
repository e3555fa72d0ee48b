package server

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

//go:embed openapi.json
var openAPI string

// anyRecord is the part of openAPI that the rules in use replace.
const anyRecord = `"Record": {"type": "object"}`

type schema struct {
	Type        any               `json:"type"`
	Description string            `json:"description,omitempty"`
	Examples    []string          `json:"examples,omitempty"`
	Required    []string          `json:"required,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
}

func (s *Server) describeAPI(w http.ResponseWriter, _ *http.Request) *refusal {
	m := s.live.model()
	record := schema{Type: "object", Description: "Values by column, with null for a missing one. Other keys are ignored.", Properties: map[string]schema{}}
	for _, feature := range m.used {
		f := &m.rules.Features[feature]
		record.Properties[f.Column] = columnSchema(f)
		if !s.config.AbsentIsMissing {
			record.Required = append(record.Required, f.Column)
		}
	}
	text, _ := json.Marshal(record) // texts always marshal
	return respond(w, json.RawMessage(strings.Replace(openAPI, anyRecord, `"Record":`+string(text), 1)))
}

// columnSchema only describes a range and categories, since values outside
// them are decided too.
func columnSchema(f *ruleset.Feature) schema {
	column, notes := schema{Type: []string{string(f.Type), "null"}}, []string{}
	switch f.Type {
	case ruleset.Category:
		column.Type, column.Examples = []string{"string", "integer", "null"}, f.Values
	case ruleset.Date:
		column.Type, column.Examples = []string{"string", "null"}, []string{"2024-12-31", "2024-12-31T23:59:00"}
		notes = append(notes, "An ISO 8601 day, perhaps with a time. An offset is ignored.")
	}
	if f.Range != nil {
		notes = append(notes, fmt.Sprintf("Usually from %s to %s.", phrase.Number(f.Range.Min), phrase.Number(f.Range.Max)))
	}
	if f.Percent != "" {
		notes = append(notes, "12% is "+map[ruleset.Percent]string{ruleset.Whole: "12.", ruleset.Fraction: "0.12."}[f.Percent])
	}
	if f.Missing != nil {
		notes = append(notes, "Also missing: "+strings.Join(f.Missing, ", ")+".")
	}
	column.Description = strings.Join(notes, " ")
	return column
}
