package infer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/ruleset"
)

// Why a column is no feature.
const (
	reasonEmpty      = "it is empty"
	reasonConstant   = "it has one value"
	ReasonDate       = "it holds dates or times"
	reasonFreeText   = "it is free text"
	reasonIdentifier = "it is an identifier"
)

var reasonManyValues = fmt.Sprintf("it has more than %d different values", MaxCategories)

// FewestToJudge is the fewest rows in which distinct values say anything.
const FewestToJudge = 10

// typeOfText returns the type of a column of text, or why it is left out.
func (s *Schema) typeOfText(c *Column) (_ ruleset.Type, leftOut string) {
	p := c.Profile
	sample := s.sampleTexts(c)
	dates, words := 0, 0
	for _, text := range sample {
		if cell.IsDate(text) {
			dates++
		}
		words += len(strings.Fields(text))
	}
	const wordsInProse = 4
	prose, variety := len(sample) > 0 && words >= wordsInProse*len(sample), int64(p.variety())
	filled := p.filled()
	switch {
	case dates > 0 && 10*dates >= 9*len(sample):
		return ruleset.Date, ""
	case p.tooLong, prose && (variety > MaxCategories || variety > fewValues && 2*variety > filled):
		return "", reasonFreeText
	case variety > MaxCategories:
		return "", reasonManyValues
	case filled >= FewestToJudge && 4*variety > 3*filled:
		return "", reasonIdentifier
	}
	return ruleset.Category, ""
}

// sampleTexts returns some distinct values of a column: the first in order, or
// those of the first rows if the profile could not list all.
func (s *Schema) sampleTexts(c *Column) []string {
	const enough = 50
	var texts []string
	if head := s.Head(); c.Profile.variety() > MaxCategories {
		for row := range min(head.Rows(), enough) {
			texts = append(texts, head.Cell(row, c.At))
		}
	} else {
		texts = slices.Sorted(maps.Keys(c.Profile.texts))
	}
	var sample []string
	for i := 0; i < len(texts); i += len(texts)/enough + 1 {
		if kindOf(texts[i]) > noNumber {
			sample = append(sample, cell.Trim(texts[i]))
		}
	}
	return sample
}

// Unremarkable reports whether a column that is left out needs no mention:
// it has no name and no value, as a trailing separator makes.
func (s *Schema) Unremarkable(c *Column) bool {
	return c.LeftOut == reasonEmpty && s.Columns[c.At] == ""
}

// LeftOutNotice says why some columns are no features.
func LeftOutNotice(reason string, names []string) string {
	if len(names) > 1 {
		reason = "each" + strings.TrimPrefix(reason, "it")
	}
	return "left out " + cell.List(names) + ": " + reason
}
