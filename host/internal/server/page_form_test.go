package server

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestThePageAnswersItsForm(t *testing.T) {
	s := run(t, Config{Rules: saved(t, strings.ReplaceAll(loans, "nurse", `<b>two\nlines & more`))})
	page := s.call(http.StatusOK, http.MethodGet, "/", "")
	expectText(t, page.header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")
	if strings.Contains(page.body, "<b>two") {
		t.Errorf("text became markup:\n%s", page.body)
	}
	submit := func(version, age string) string {
		form := fmt.Sprintf(`{"version": %q, "entries": [{"text": %q}, {"text": ""}, {"text": "<b>two\nlines & more"}]}`, version, age)
		return s.call(http.StatusOK, http.MethodPost, "/", form).body
	}
	version := s.live.model().engine.Version()
	expectText(t, submit(version, " 41 "), `"decision":"approved"`, `"rule":"steady"`, "90.0%")
	expectText(t, submit(version, ""), `"decision":"declined"`)
	for answer, want := range map[string]string{
		submit(version, "1e999"): "is not a number", submit(version, "1,250"): "decimals or thousands", submit("older", "41"): "The rules have changed",
	} {
		if !strings.Contains(answer, want) || strings.Contains(answer, `"decision"`) {
			t.Errorf("the answer is %s, want only %q", answer, want)
		}
	}
	s.call(http.StatusBadRequest, http.MethodPost, "/", "x-age=41")
	s.expectSeries(map[string]float64{`decisions_total{class="approved",rule="steady"}`: 0})
}
