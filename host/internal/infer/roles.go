package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Roles are what the user said of a table's columns.
type Roles struct {
	Target, Weight, Group                  string
	Ignore, Categorical, Numeric, KeepCase []string
	Declared                               []ruleset.Feature
	Classes                                []string
}

// A Schema is what is known so far of a table to learn from.
type Schema struct {
	*Table
	Target     *Column
	Candidates []*Column // the columns that the roles leave to be features
	Notices    []string

	roles   Roles
	ignored []*Column
	group   *Column // the one that Roles.Group names
}

// A Column is what is known so far of one column.
type Column struct {
	At      int
	Feature ruleset.Feature // its Type is set from the start if the user gave one
	Given   bool            // the user gave its type, so it is never left out
	Profile *Profile
	LeftOut string       // why it is no feature
	Values  table.Column // those of the rows held

	keepCase bool
	coded    bool // its digits are codes, not numbers
}

// NewSchema finds the target, and the columns that may be features.
func NewSchema(t *Table, roles Roles) (*Schema, error) {
	s := &Schema{Table: t, roles: roles}
	if err := s.assignRoles(); err != nil {
		return nil, err
	}
	return s, t.RefuseUnitsRow(func(at int) bool {
		return slices.ContainsFunc(s.Candidates, func(c *Column) bool { return c.At == at && c.Feature.Type == ruleset.Category })
	})
}

// Features returns the columns that have not been left out.
func (s *Schema) Features() []*Column {
	return slices.DeleteFunc(slices.Clone(s.Candidates), func(c *Column) bool { return c.LeftOut != "" })
}

func (s *Schema) assignRoles() error {
	o := s.roles
	columns := make([]*Column, len(s.Columns))
	for at := range columns {
		columns[at] = &Column{At: at, Feature: ruleset.Feature{Column: s.Title(at)}}
	}
	if err := s.applyTypes(columns); err != nil {
		return err
	}
	taken := make([]string, len(columns)) // by the setting that took each column
	for _, name := range o.Ignore {
		found := s.Find(name)
		if _, err := s.OneOf(found, name, setting.Ignore); found == nil {
			return err
		}
		for _, at := range found {
			taken[at] = setting.Ignore
		}
	}
	if o.Weight != "" {
		at, err := s.Column(o.Weight, setting.Weight)
		if err != nil {
			return err
		}
		taken[at] = setting.Weight
	}
	if o.Group != "" {
		at, err := s.Column(o.Group, setting.Group)
		if err != nil {
			return err
		}
		s.group, taken[at] = columns[at], cmp.Or(taken[at], setting.Group)
	}
	target, err := s.findTarget(taken)
	if err != nil {
		return err
	}
	s.Target, taken[target] = columns[target], setting.Target
	for at, c := range columns {
		if taken[at] == "" || c == s.Target {
			if _, err := s.Column(s.Title(at), ""); err != nil {
				return err
			}
		}
		switch {
		case taken[at] == "", taken[at] == setting.Group && c.Given:
			s.Candidates = append(s.Candidates, c)
		case taken[at] == setting.Ignore:
			s.ignored = append(s.ignored, c)
		}
	}
	return nil
}

// A DeclaredError says that the table lacks a column of Roles.Declared.
type DeclaredError struct {
	Column string
	Err    error
}

func (e *DeclaredError) Error() string { return e.Err.Error() }

func (s *Schema) applyTypes(columns []*Column) error {
	o := s.roles
	for i, found := range s.FeatureColumns(o.Declared) {
		at, err := s.OneOf(found, o.Declared[i].Column, "the prior rules")
		if err != nil {
			return &DeclaredError{Column: o.Declared[i].Column, Err: err}
		}
		columns[at].Feature, columns[at].Given = o.Declared[i], true
	}
	for _, typed := range []struct {
		mark  string
		names []string
		as    ruleset.Type
	}{{setting.Categorical, o.Categorical, ruleset.Category}, {setting.Numeric, o.Numeric, ruleset.Number}} {
		for _, name := range typed.names {
			at, err := s.Column(name, typed.mark)
			if err != nil {
				return err
			}
			c := columns[at]
			if c.Given && c.Feature.Type != typed.as {
				return fmt.Errorf("%s: the column %s is also said to be a %s", typed.mark, cell.Quote(name), c.Feature.Type)
			}
			c.Feature.Type, c.Given = typed.as, true
		}
	}
	for _, name := range o.KeepCase {
		at, err := s.Column(name, setting.KeepCase)
		if err != nil {
			return err
		}
		columns[at].keepCase = true
	}
	return nil
}

func (s *Schema) findTarget(taken []string) (int, error) {
	if name := s.roles.Target; name != "" {
		at, err := s.Column(name, setting.Target)
		if err == nil && taken[at] != "" {
			err = fmt.Errorf("the target %s is also named by %s", cell.Quote(name), taken[at])
		}
		return at, err
	}
	for at := range slices.Backward(taken[:len(taken)-s.Partitions]) {
		if taken[at] == "" && !s.isIndex(at) {
			s.Notices = append(s.Notices, fmt.Sprintf("the target is the last column, %s; %s chooses another", cell.Quote(s.Title(at)), setting.Target))
			return at, nil
		}
	}
	return 0, s.Errorf("no column is left to be the target")
}

// isIndex reports whether a column holds the row labels of pandas or R.
func (s *Schema) isIndex(at int) bool {
	name := s.Columns[at]
	return at == 0 && (name == "" || name == "...1") || strings.HasPrefix(name, "Unnamed: 0") || strings.HasPrefix(name, "__index_level_")
}
