package app

import (
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// An option is a setting with a value, as a rule file records it.
type option struct{ mark, value string }

func (o option) String() string {
	return setting.Name(o.mark) + "=" + strings.ToValidUTF8(o.value, "?")
}

// joinList writes names as a line of CSV, so that one may hold a comma.
func joinList(names []string) string {
	var line strings.Builder
	w := csv.NewWriter(&line)
	_ = w.WriteAll([][]string{names}) // a Builder cannot fail
	return strings.TrimSuffix(line.String(), "\n")
}

// splitList also reads the lists of version 0.1, which quoted nothing.
func splitList(line string) []string {
	if names, err := csv.NewReader(strings.NewReader(line)).Read(); err == nil && joinList(names) == line {
		return names
	}
	return strings.Split(line, ",")
}

// record lists the options that bear on the rules, with no path among them.
// The aim is the one that was used in the end.
func (g *generation) record(outcome *learn.Outcome) (options []string) {
	add := func(given bool, mark, value string) {
		if text := (option{mark, value}).String(); given && !slices.Contains(options, text) {
			options = append(options, text)
		}
	}
	aim := g.Aim
	if outcome.Goal.MaximizeF1 {
		aim = learn.AimF1
	}
	add(g.Scheme.Method != validation.Auto, setting.Validate, g.Scheme.String())
	add(len(g.Ignore) > 0, setting.Ignore, joinList(g.Ignore))
	add(len(g.Categorical) > 0, setting.Categorical, joinList(g.Categorical))
	add(len(g.Numeric) > 0, setting.Numeric, joinList(g.Numeric))
	add(len(g.Table.Missing) > 0, setting.Missing, joinList(g.Table.Missing))
	add(len(g.Table.KeepCase) > 0, setting.KeepCase, joinList(g.Table.KeepCase))
	add(g.Weight != "", setting.Weight, g.Weight)
	add(g.WeightType != validation.WeightAuto, setting.WeightType, string(g.WeightType))
	add(outcome.IsFrequencyTable, setting.WeightType, string(validation.WeightCounts))
	add(g.Group != "", setting.Group, g.Group)
	add(g.Detail != 0 && g.Detail != 1, setting.Detail, phrase.Number(g.Detail))
	add(g.MaxRules > 0, setting.MaxRules, strconv.Itoa(g.MaxRules))
	add(g.MaxConditions > 0, setting.MaxConditions, strconv.Itoa(g.MaxConditions))
	add(g.TimeLimit > 0, setting.TimeLimit, g.TimeLimit.String())
	add(aim != learn.AimAuto, setting.Aim, string(aim))
	add(g.Positive != "", setting.Positive, g.Positive)
	add(g.MaxRate > 0, setting.MaxRate, phrase.Number(g.MaxRate))
	add(g.Exact, setting.Exact, "true")
	add(g.Points, setting.Points, "true")
	if g.BaseScore != nil {
		add(true, setting.BaseScore, phrase.Number(*g.BaseScore))
	}
	add(g.BaseOdds != 0, setting.BaseOdds, phrase.Number(g.BaseOdds))
	add(g.PointsToDoubleOdds != 0, setting.PDO, phrase.Number(g.PointsToDoubleOdds))
	if g.Scale.CutoffLogOdds != nil {
		add(true, learnedCutoffOption, noCutoff)
	} else {
		add(outcome.Rules.Target.Score != "", learnedCutoffOption, formatCutoff(outcome.Rules))
	}
	for _, declaration := range g.Special {
		add(true, setting.Special, joinList([]string{declaration.String()}))
	}
	add(g.IsMonotoneAuto, setting.Monotone, monotoneAuto)
	add(g.FormulasOff, setting.Formulas, "off")
	for _, formula := range g.Formulas {
		add(true, setting.Formula, formula)
	}
	for _, column := range slices.Sorted(maps.Keys(g.Monotone)) {
		add(true, setting.Monotone, column+"="+g.Monotone[column])
	}
	for _, class := range slices.Sorted(maps.Keys(g.ClassWeights)) {
		add(true, setting.ClassWeight, class+"="+phrase.Number(g.ClassWeights[class]))
	}
	for _, column := range slices.Sorted(maps.Keys(g.Cuts)) {
		var cuts []string
		for _, cut := range g.Cuts[column] {
			cuts = append(cuts, phrase.Number(cut))
		}
		add(true, setting.Cuts, column+"="+strings.Join(cuts, ","))
	}
	for _, name := range slices.Sorted(maps.Keys(g.options[0])) {
		add(true, g.extractor.Describe().Name+"."+name, g.options[0][name])
	}
	if g.Prior != nil {
		text, err := g.Prior.Marshal()
		add(err == nil, setting.Prior, fmt.Sprintf("sha256:%.8x", sha256.Sum256(text)))
		add(true, learn.TypedRulesOption, joinList(outcome.TypedRules))
	}
	return options
}

// recorded returns the options that a rule file holds, in their order.
func recorded(rules *ruleset.RuleSet) (options []option) {
	if rules.Source == nil {
		return nil
	}
	for _, text := range rules.Source.Options {
		name, value, _ := strings.Cut(text, "=")
		options = append(options, option{setting.Mark(name), value})
	}
	return options
}

// parseRecordedOptions returns the options that a rule file records.
func parseRecordedOptions(rules *ruleset.RuleSet) (*GenerateOptions, error) {
	var o GenerateOptions
	for _, option := range recorded(rules) {
		if err := o.Set(option.mark, option.value); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			return nil, fmt.Errorf("the recorded option %q: %w", option, err)
		}
	}
	return &o, nil
}
