package app

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

var (
	neverCarried   = []string{setting.Validate, setting.Exact, setting.TimeLimit, setting.Prior}
	aimSettings    = []string{setting.Aim, setting.ClassWeight, setting.MaxRate}
	pointsSettings = []string{setting.Points, setting.BaseScore, setting.BaseOdds, setting.PDO}

	// A value given for one of these overrules only what was recorded for the same column.
	columnSettings = []string{setting.Cuts, setting.Monotone}
)

// carry takes over the options that the prior records and the user has not
// overruled. Those that name columns wait for carryLists and carryByColumn.
func (g *generation) carry() error {
	if g.Prior == nil || g.NoCarry {
		return nil
	}
	learnsPoints := g.Points || !g.Given[setting.Points] && !g.Exact && slices.Contains(recorded(g.Prior), option{setting.Points, "true"})
	g.keepsCutoff = learnsPoints && !g.changesAim() && g.hasHandSetCutoff() && formatCutoff(g.Prior) != noCutoff
	for _, o := range g.carriable() {
		if slices.Contains(pointsSettings, o.mark) && !learnsPoints {
			continue
		}
		if slices.Contains(columnSettings, o.mark) && o.value != monotoneAuto || g.list(o.mark) != nil {
			g.waiting = append(g.waiting, o)
		} else if err := g.take(o); err != nil {
			return err
		}
	}
	if !g.Given[setting.Positive] && slices.ContainsFunc(g.carried, func(o option) bool { return slices.Contains(aimSettings, o.mark) }) {
		g.Positive = cmp.Or(g.Positive, g.Prior.Target.Positive)
	}
	return nil
}

// changesAim reports whether the user overrules the prior's aim.
func (g *generation) changesAim() bool {
	return slices.ContainsFunc(aimSettings, func(mark string) bool { return g.Given[mark] }) || g.changesPositive()
}

func (g *generation) changesPositive() bool {
	return g.Given[setting.Positive] && g.Prior.Target.Positive != "" && g.Positive != g.Prior.Target.Positive
}

func (g *generation) carriable() []option {
	options := recorded(g.Prior)
	// An extractor's options tune either the exact method or the usual one.
	sameMethod := g.Exact == slices.Contains(options, option{setting.Exact, "true"})
	return slices.DeleteFunc(options, func(o option) bool {
		switch {
		case slices.Contains(aimSettings, o.mark):
			return g.changesAim() || g.keepsCutoff || g.Exact && o.mark == setting.Aim
		case o.mark == setting.WeightType:
			return g.Given[o.mark] || g.Given[setting.Weight] && !slices.Contains(recorded(g.Prior), option{setting.Weight, g.Weight})
		case o.mark == setting.Formula:
			return g.FormulasOff || g.needsIgnored(o.value) ||
				slices.ContainsFunc(g.Formulas, func(given string) bool { return formulaName(given) == formulaName(o.value) })
		case o.mark == setting.Ignore || slices.Contains(columnSettings, o.mark):
			return false
		case strings.Contains(o.mark, "."):
			return !sameMethod
		}
		return g.Given[o.mark] || slices.Contains(neverCarried, o.mark)
	})
}

// take passes over what is no setting, such as a note on the counts.
func (g *generation) take(o option) error {
	name := setting.Name(o.mark)
	if own, found := strings.CutPrefix(name, cmp.Or(g.Extractor, DefaultExtractor)+"."); found {
		_, given := g.Options[own]
		if _, givenInFull := g.Options[name]; !given && !givenInFull {
			options := plugins.Values{name: o.value}
			maps.Copy(options, g.Options)
			g.Options, g.carried = options, append(g.carried, o)
		}
		return nil
	}
	switch err := g.Set(o.mark, o.value); {
	case err == nil:
		g.carried = append(g.carried, o)
	case !errors.Is(err, errors.ErrUnsupported):
		return fmt.Errorf("the prior records the option %q: %w", o, err)
	}
	return nil
}

// list returns the names that a setting holds, or nil if it holds no list.
func (o *GenerateOptions) list(mark string) *[]string {
	return map[string]*[]string{
		setting.Ignore: &o.Ignore, setting.Categorical: &o.Categorical, setting.Numeric: &o.Numeric,
		setting.Missing: &o.Table.Missing, setting.KeepCase: &o.Table.KeepCase,
	}[mark]
}

// carryLists adds the recorded lists, once the table's columns are known. A
// column that the table no longer has is no reason to stop.
func (g *generation) carryLists(has func(column string) bool) {
	typed := slices.Concat(g.Categorical, g.Numeric)
	for _, o := range g.waiting {
		list := g.list(o.mark)
		if list == nil {
			continue
		}
		var names []string
		for _, name := range rejoin(splitList(o.value), func(name string) bool { return g.priorMeant(o.mark, name, has) }) {
			switch {
			case o.mark == setting.Ignore && !has(name):
				g.absent = append(g.absent, name)
			case o.mark != setting.Missing && !has(name), slices.Contains(*list, name):
			case o.mark == setting.Ignore && name == g.Target:
			case (o.mark == setting.Categorical || o.mark == setting.Numeric) && slices.Contains(typed, name):
			default:
				names = append(names, name)
			}
		}
		if names != nil {
			*list, g.carried = slices.Concat(names, *list), append(g.carried, option{o.mark, joinList(names)})
		}
	}
}

// priorMeant reports whether a text with commas was one entry of a recorded list.
func (g *generation) priorMeant(mark, text string, has func(column string) bool) bool {
	if mark != setting.Missing {
		_, err := infer.FindFeature(g.Prior.Features, text)
		return has(text) && (mark != setting.Ignore || err != nil)
	}
	column, value, forColumn := strings.Cut(text, "=")
	if forColumn && !has(column) {
		return false
	}
	if !forColumn {
		value = text
	}
	return !strings.Contains(value, ",") || slices.ContainsFunc(g.Prior.Features, func(f ruleset.Feature) bool { return slices.Contains(f.Missing, value) })
}

// rejoin puts together again the longest runs of pieces that were one name,
// which version 0.1 did not quote.
func rejoin(pieces []string, isName func(string) bool) (names []string) {
	const mostPieces = 20
	for len(pieces) > 0 {
		n := min(len(pieces), mostPieces)
		for n > 1 && !isName(strings.Join(pieces[:n], ",")) {
			n--
		}
		names, pieces = append(names, strings.Join(pieces[:n], ",")), pieces[n:]
	}
	return names
}

// carryByColumn takes the recorded values for the columns that are still
// features, and for which the user gave none.
func (g *generation) carryByColumn() error {
	given := map[option]bool{}
	for column := range g.Cuts {
		given[option{setting.Cuts, g.featureName(column)}] = true
	}
	for _, text := range g.monotone {
		column, _ := cutClass(text, g.data.Target.Classes)
		given[option{setting.Monotone, g.featureName(column)}] = true
	}
	for _, o := range g.waiting {
		column, _ := cutClass(o.value, g.data.Target.Classes)
		name := g.featureName(column)
		if !slices.Contains(columnSettings, o.mark) || name == "" || given[option{o.mark, name}] {
			continue
		}
		if err := g.take(o); err != nil {
			return err
		}
	}
	return nil
}

// featureName is empty for a column that is no feature of the table.
func (g *generation) featureName(column string) string {
	at, err := infer.FindFeature(g.data.Features, column)
	if err != nil {
		return ""
	}
	return g.data.Features[at].Name
}

// blameCarried says where a setting came from, if an error names one that the user did not give.
func (g *generation) blameCarried(err error) error {
	for _, o := range g.carried {
		if err != nil && strings.Contains(err.Error(), o.mark) {
			return fmt.Errorf("%w\nthe prior brought %s; %s carries nothing over", err, phrase.Printable(o.String()), setting.NoCarry)
		}
	}
	return err
}
