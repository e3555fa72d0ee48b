package infer

import (
	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/ruleset"
)

// fewValues is the most distinct values that make a short list of categories.
const fewValues = 12

// FirstSurvey returns the target, and each column whose type or categories are
// still to be found, with profiles to be filled in from the labelled rows.
func (s *Schema) FirstSurvey() []*Column {
	s.Target.Profile = s.newProfile(s.Target, true)
	surveyed, head := []*Column{s.Target}, s.Head()
	for _, c := range s.Candidates {
		switch kind := s.Kinds[c.At]; {
		case c.Given && c.Feature.Type != ruleset.Category:
		case !c.Given && s.isIndex(c.At) && head.Rows() > 0 && kindOf(head.Cell(0, c.At)) != blank:
			c.LeftOut = "it is an unnamed index"
		case !c.Given && holdsDatesAsNumbers(c.Feature.Column, head, c.At):
			c.Feature.Type = ruleset.Date
		case !c.Given && (kind == source.Nominal || mostCells(head, c.At, isLongCode)):
			c.coded, c.Profile = true, s.newProfile(c, true)
			surveyed = append(surveyed, c)
		case !c.Given && (kind == source.Integer || kind == source.Real):
			c.Feature.Type = ruleset.Number
		default:
			c.Profile = s.newProfile(c, c.Given || !holdsNumbers(head, c.At, 0))
			surveyed = append(surveyed, c)
		}
	}
	return surveyed
}

// SecondSurvey returns the columns that began with numbers alone and had words
// further down, with new profiles that list the numbers too.
func (s *Schema) SecondSurvey() (surveyed []*Column) {
	for _, c := range s.Candidates {
		if p := c.Profile; p != nil && !p.listsNumerals && (p.words() > 0 || p.hasNoneBesideMissing()) {
			c.Profile = s.newProfile(c, true)
			surveyed = append(surveyed, c)
		}
	}
	return surveyed
}

// SettleTypes gives each column its type and categories, or a reason to leave
// it out. It returns the names of those in which it merged spellings.
func (s *Schema) SettleTypes() (merged []string, err error) {
	for _, c := range s.Candidates {
		if err := s.settleType(c); err != nil {
			return nil, err
		}
		if c.Profile != nil && c.Feature.Type == ruleset.Category && s.settleCategories(c) {
			merged = append(merged, c.Feature.Column)
		}
		c.Profile = nil
	}
	return merged, nil
}

func (s *Schema) newProfile(c *Column, listsNumerals bool) *Profile {
	p := Profile{listsNumerals: listsNumerals}
	if missing := s.Missing[c.At]; len(missing) > 0 {
		p.missing = NewVocabulary(&ruleset.Feature{}, nil, missing)
	}
	return p.Empty()
}

func (s *Schema) settleType(c *Column) error {
	f, p := &c.Feature, c.Profile
	for _, text := range s.Missing[c.At] {
		f.Missing = addText(f.Missing, text)
	}
	switch {
	case p == nil:
	case c.Given && (p.variety() > MaxCategories || p.tooLong):
		return s.Errorf("the column %s is past the limit of %d categories, of %d bytes each", cell.Quote(f.Column), MaxCategories, MaxCategoryBytes)
	case c.Given:
	case p.filled() == 0:
		c.LeftOut = reasonEmpty
	case c.coded && s.Kinds[c.At] == source.Nominal, p.hasNoneBesideMissing() && 0 < p.distinct[numeral] && p.distinct[numeral] <= fewValues:
		f.Type = ruleset.Category
	case c.coded:
		f.Type, c.LeftOut = s.typeOfText(c)
	case p.words() == 0 && p.cells[numeral] > 0, p.holdsPaddedNumbers():
		f.Type = ruleset.Number
	default:
		if err := s.refuseStrayWords(c); err != nil {
			return err
		}
		f.Type, c.LeftOut = s.typeOfText(c)
	}
	return nil
}

// settleCategories reports whether more than spaces told some spellings apart.
func (s *Schema) settleCategories(c *Column) (merged bool) {
	merged = s.mergeSpellings(c)
	if !c.Given && !c.keepCase {
		makeBoolean(&c.Feature)
		if len(c.Feature.Values) == 1 && c.Profile.cells[blank] == 0 {
			c.LeftOut = reasonConstant
		}
	}
	return merged
}

// makeBoolean turns a feature whose only categories are true and false, and
// words for missing, into a Boolean.
func makeBoolean(f *ruleset.Feature) {
	missing, truths := f.Missing, 0
	for _, value := range f.Values {
		switch key := cell.Key(value); {
		case key == ruleset.True || key == ruleset.False:
			truths++
		case cell.NoNumber(value):
			missing = addText(missing, value)
		default:
			return
		}
	}
	if truths == 2 {
		*f = ruleset.Feature{Column: f.Column, Type: ruleset.Boolean, Missing: missing}
	}
}
