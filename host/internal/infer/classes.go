package infer

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// Labels returns a vocabulary in which the texts that stand for no class are
// missing. NA is a class beside other codes of two capitals, or regions such as EMEA.
func (s *Schema) Labels() *Vocabulary {
	at, head := s.Target.At, s.Head()
	codes, others, regions := 0, 0, 0
	for row := range head.Rows() {
		switch text := cell.Trim(head.Cell(row, at)); {
		case text == "" || text == "NA":
		case slices.Contains([]string{"EMEA", "APAC", "APJ", "LATAM", "EUR", "ANZ"}, text):
			regions++
		case len(text) == 2 && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "":
			codes++
		default:
			others++
		}
	}
	var classes []string
	if regions > 0 || codes > 0 && others == 0 {
		classes = []string{"NA"}
	}
	v := ClassVocabulary(slices.Concat(classes, s.roles.Classes), s.Missing[at])
	v.target = s.Target.Feature.Type != ruleset.Category
	return v
}

// Classes returns the target's classes, and the rows of each.
func (s *Schema) Classes() (ruleset.Target, []int64, error) {
	c := s.Target
	c.Feature.Column = s.Title(c.At)
	if err := s.refuseTarget(); err != nil {
		return ruleset.Target{}, nil, err
	}
	c.Feature = ruleset.Feature{Column: c.Feature.Column, Values: s.roles.Classes}
	s.mergeSpellings(c)
	v := NewVocabulary(&c.Feature, nil, nil)
	counts := make([]int64, len(v.Levels))
	for text, spelt := range c.Profile.texts {
		counts[v.Code(text)] += spelt.rows
	}
	target := ruleset.Target{Column: c.Feature.Column, Missing: s.Missing[c.At]}
	var rows []int64
	for class, name := range v.Levels {
		// Each format has its own way to write true.
		if key := cell.Key(name); (key == ruleset.True || key == ruleset.False) && !c.keepCase && !slices.Contains(s.roles.Classes, name) {
			name = key
		}
		if counts[class] > 0 {
			target.Classes, rows = append(target.Classes, name), append(rows, counts[class])
		}
	}
	switch name := cell.Quote(target.Column); {
	case len(rows) == 1:
		return target, nil, s.Errorf("the target %s has only one class, %s, so there is nothing to learn; "+setting.Target+" chooses another column", name, cell.Quote(target.Classes[0]))
	case len(rows) > ruleset.MaxClasses:
		return target, nil, s.tooManyClasses()
	}
	s.pointOutMisspelt(target.Classes, rows)
	return target, rows, nil
}

// RefuseLostClass refuses a target in which NA is as common as a class, unless
// the other classes are answers or numbers, beside which it can only be missing.
func (s *Schema) RefuseLostClass(naRows, labelledRows int64, classes []string) error {
	const fewestRows = 10
	declared := slices.ContainsFunc(s.Missing[s.Target.At], func(text string) bool { return strings.EqualFold(text, "NA") })
	named := slices.ContainsFunc(classes, func(class string) bool {
		_, isAnswer := cell.Truth(class)
		return !isAnswer && kindOf(class) != numeral
	})
	if declared || !named || s.roles.Classes != nil || naRows < fewestRows || 9*naRows < labelledRows {
		return nil
	}
	title := s.Title(s.Target.At)
	return s.Errorf("the target %s is NA in %s; pass %s if that is a class, or %s if those rows have none",
		cell.Quote(title), figure.Of(naRows, "row"), FormatSetting(setting.Categorical, title), FormatSetting(setting.Missing, title+"=NA"))
}

// pointOutMisspelt adds a notice for a class of a row or two that is spelt
// almost as a far larger one.
func (s *Schema) pointOutMisspelt(classes []string, rows []int64) {
	const rare, common = 2, 20
	var large []string
	for class, name := range classes {
		if rows[class] >= common {
			large = append(large, name)
		}
	}
	for class, name := range classes {
		if rows[class] > rare || strings.ContainsAny(name, "0123456789") {
			continue
		}
		if hint := phrase.DidYouMean(name, large); hint != "" {
			s.Notices = append(s.Notices, fmt.Sprintf("the class %s has only %s%s", cell.Quote(name), figure.Of(rows[class], "row"), hint))
		}
	}
}

func (s *Schema) refuseTarget() error {
	p, title := s.Target.Profile, s.Title(s.Target.At)
	name, insist := cell.Quote(title), FormatSetting(setting.Categorical, title)
	given := s.Target.Feature.Type == ruleset.Category
	switch {
	case p.filled() == 0 && s.Head().Rows() == 0:
		return s.Errorf("the table has no rows")
	case p.filled() == 0:
		return s.Errorf("no row has a class in the target %s; "+setting.Target+" chooses another column", name)
	case !given && looksLikeQuantity(p):
		return s.Errorf("the target %s looks like a quantity, with many numbers such as %s, and rules decide classes; "+
			"choose another column with "+setting.Target+", group the numbers into bands, or pass %s if each is a class", name, cell.Quote(p.first[numeral].Text), insist)
	case p.variety() > MaxCategories || p.tooLong:
		return s.tooManyClasses()
	case !given && p.variety() > fewValues && 2*int64(p.variety()) > p.filled():
		return s.Errorf("the target %s has %d different values in %s, which are too many to learn; choose another column with "+setting.Target+", or pass %s",
			name, p.variety(), figure.Of(p.filled(), "row"), insist)
	}
	return nil
}

func (s *Schema) tooManyClasses() error {
	return s.Errorf("the target %s is past the limit of %d classes, of %d bytes each; "+setting.Target+" chooses another column",
		cell.Quote(s.Title(s.Target.At)), ruleset.MaxClasses, MaxCategoryBytes)
}

func looksLikeQuantity(p *Profile) bool {
	const mostNumberedClasses = 30 // leaves room for an alphabet
	if p.cells[numeral] < 4*p.words() {
		return false
	}
	values, fractions := map[float64]bool{}, false
	for text, spelt := range p.texts {
		if spelt.kind == numeral {
			x := cell.Parse(text).Value
			values[x], fractions = true, fractions || x != math.Trunc(x)
		}
	}
	rare := 2*int64(len(values)) > p.cells[numeral]
	return len(values) > mostNumberedClasses || len(values) > fewValues && (fractions || rare) || len(values) > 3 && fractions && rare
}
