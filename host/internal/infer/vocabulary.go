package infer

import (
	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Unknown is the code of a text that is neither a level nor missing.
const Unknown int32 = -2

// HashedSize makes a map hash its keys. A smaller one searches them, more slowly.
const HashedSize = 16

// A Vocabulary says what a text means in a column of categories.
type Vocabulary struct {
	Levels       []string
	exact, byKey map[string]int32
	Boolean      bool
	target       bool // cell.NoValue words that are not levels are missing
}

// NewVocabulary knows a feature's values, and any more that rules mention.
func NewVocabulary(f *ruleset.Feature, mentioned, moreMissing []string) *Vocabulary {
	v := &Vocabulary{exact: map[string]int32{}, byKey: map[string]int32{}, Boolean: f.Type == ruleset.Boolean}
	for _, value := range LevelsOf(f) {
		v.level(value)
	}
	for _, alias := range f.Aliases {
		v.spell(alias.Spelling, v.level(alias.Value))
	}
	for _, text := range f.Missing {
		v.spell(text, table.Missing)
	}
	for _, text := range mentioned {
		v.level(text)
	}
	for _, text := range moreMissing {
		v.exact[text], v.byKey[cell.Key(text)] = table.Missing, table.Missing
	}
	v.exact[""], v.byKey[""] = table.Missing, table.Missing
	return v
}

// ClassVocabulary is that of a target, in which words such as NULL are missing.
func ClassVocabulary(classes, missing []string) *Vocabulary {
	v := NewVocabulary(&ruleset.Feature{Values: classes}, nil, missing)
	v.target = true
	return v
}

// Lists reports whether a text is known just as it is spelt.
func (v *Vocabulary) Lists(text string) bool {
	_, listed := v.exact[text]
	return listed
}

// LevelsOf returns the levels of a feature's column.
func LevelsOf(f *ruleset.Feature) []string {
	if f.Type == ruleset.Boolean {
		return []string{ruleset.False, ruleset.True}
	}
	return f.Values
}

func (v *Vocabulary) level(text string) int32 {
	code, known := v.exact[text]
	if !known {
		code, v.Levels = int32(len(v.Levels)), append(v.Levels, text)
		v.spell(text, code)
	}
	return code
}

// spell gives a text a meaning. A key that has two means nothing.
func (v *Vocabulary) spell(text string, code int32) {
	key := cell.Key(text)
	v.exact[text] = code
	if before, known := v.byKey[key]; known && before != code {
		code = Unknown
	}
	v.byKey[key] = code
}

// Code returns a text's level, table.Missing or Unknown.
func (v *Vocabulary) Code(text string) int32 {
	if code, known := v.exact[text]; known {
		return code
	}
	clean := cell.Clean(text)
	if code, known := v.exact[clean]; known {
		return code
	}
	if code, known := v.byKey[cell.Key(text)]; known {
		return code
	}
	switch truth, isTruth := cell.Truth(clean); {
	case v.Boolean && isTruth && truth:
		return v.exact[ruleset.True]
	case v.Boolean && isTruth:
		return v.exact[ruleset.False]
	case v.Boolean && cell.NoNumber(clean), v.target && cell.NoValue(clean) && clean != "Na": // Na is sodium
		return table.Missing
	}
	return Unknown
}
