// Package plugins defines what an extractor and an exporter are. It knows
// nothing of processes or gRPC: package rpc serves these interfaces.
package plugins

// A Set is what one plugin program offers.
type Set struct {
	Extractors []Extractor
	Exporters  []Exporter
}

// Info describes an extractor or an exporter.
type Info struct {
	Name       string   `json:"name"`
	Version    string   `json:"version"`
	Summary    string   `json:"summary"`
	RuleFormat int      `json:"rule_format"` // the newest rule file format understood; 0 means 1
	Options    []Option `json:"options"`
}

// An InputError blames the user's table, rules or options, not the plugin.
// The host shows its text as it is.
type InputError struct{ Message string }

func (e *InputError) Error() string { return e.Message }
