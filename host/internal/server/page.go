package server

import (
	"bytes"
	_ "embed"
	"html/template"
	"net/http"

	"github.com/neurorule/nrhost/host/internal/page"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/ruleset"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

var pageLayout = page.Layout{HTML: pageHTML, Style: pageStyle, Modules: []string{pageScript}, Functions: template.FuncMap{
	"confidence": func(rules *ruleset.RuleSet, rule ruleset.Rule) float64 {
		confidence, _ := rules.Confidence(&rule)
		return confidence
	},
}}

const pageRules = 200 // more are listed only by /v1/rules

type pageView struct {
	Rules         *ruleset.RuleSet
	Notice, Stale string
	Form          pageForm
	Listed        []ruleset.Rule
	Omitted       int
}

type pageForm struct {
	Version string       `json:"version"`
	Fields  []page.Field `json:"fields"`
}

// page serves the rules with a form to try a record, and answers that form.
func (s *Server) page(w http.ResponseWriter, r *http.Request) *refusal {
	w.Header().Set("Cache-Control", "no-store")
	if r.Method == http.MethodPost {
		return s.answerForm(w, r)
	}
	m := s.live.model()
	listed := min(len(m.rules.Rules), pageRules)
	view := pageView{
		Rules: m.rules, Notice: s.brokenNotice(), Stale: s.config.Spell(scoring.StaleNotice(m.rules)),
		Form:   pageForm{m.engine.Version(), page.Fields(m.rules)},
		Listed: append(m.rules.Rules[:listed:listed], m.rules.Default), Omitted: len(m.rules.Rules) - listed,
	}
	var html bytes.Buffer
	if err := pageLayout.Write(&html, m.rules, view); err != nil {
		return refuse(http.StatusInternalServerError, "cannot draw the page: %v", err)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", pageLayout.Policy()+"; connect-src 'self'; frame-ancestors 'none'")
	_, _ = html.WriteTo(w) // fails only when the client has gone
	return nil
}

func (s *Server) brokenNotice() string {
	if cause := s.live.failure(); cause != "" {
		return "The rule file is broken or gone, so the last good rules decide.\n" + cause
	}
	return ""
}
