// Package page holds what the report and the service's page have in common:
// their style, the way they show rules, and the form to try a record.
package page

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

var (
	//go:embed parts.html
	sharedParts string
	//go:embed style.css
	sharedStyle string
	//go:embed form.js
	formScript string
)

// A Layout is one page's own sources, which add to the shared ones.
type Layout struct {
	HTML, Style string
	Modules     []string // JavaScript, each after those that it imports
	Functions   template.FuncMap
}

var importLine = regexp.MustCompile(`(?m)^import .*\n`)

// script joins the modules into one, as a page loads no other file.
func (l Layout) script() string {
	return importLine.ReplaceAllString(formScript+strings.Join(l.Modules, ""), "")
}

// Policy is a Content-Security-Policy that runs the page's own script, and loads nothing.
func (l Layout) Policy() string {
	hash := sha256.Sum256([]byte(l.script()))
	return "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; " +
		"script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}

// Write writes a page about the rules. The templates' dot is view.
func (l Layout) Write(w io.Writer, rules *ruleset.RuleSet, view any) error {
	parsed, err := template.New("page").Funcs(l.Functions).Funcs(ruleFunctions(rules)).Funcs(template.FuncMap{
		"style":           func() template.CSS { return template.CSS(sharedStyle + l.Style) },
		"script":          func() template.JS { return template.JS(l.script()) },
		"policy":          l.Policy,
		"text":            phrase.Printable,
		"count":           func(n any) string { return figure.Count(number(n)) },
		"plural":          func(n any, noun string) string { return figure.Of(number(n), noun) },
		"percent":         figure.Percent,
		"optionalPercent": figure.FormatOptionalPercent,
		"colour":          func(class string) template.CSS { return colour(rules, class) },
	}).Parse(l.HTML + sharedParts)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(w)
	if err := parsed.Execute(buffered, view); err != nil {
		return err
	}
	return buffered.Flush()
}

// number takes a count from a template, whose functions cannot be generic.
func number(n any) float64 { return reflect.ValueOf(n).Convert(reflect.TypeFor[float64]()).Float() }

// colour gives the first classes colours that most colour-blind readers tell apart.
func colour(rules *ruleset.RuleSet, class string) template.CSS {
	palette := []template.CSS{"#2f6fb2", "#e08a1e", "#1b9e77", "#c2478c", "#72b7e8", "#8c5a2b", "#d9c93a", "#6a4fb3", "#c93c32", "#6b7280"}
	i := slices.Index(rules.Target.Classes, class)
	if i < len(palette) {
		return palette[i]
	}
	const goldenAngle = 137
	return template.CSS(fmt.Sprintf("hsl(%d 55%% %d%%)", i*goldenAngle%360, 38+i%3*14))
}
