package extract

import (
	"context"
	"maps"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/network"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
	"github.com/neurorule/nrhost/ruleset"
)

// RX holds the settings of the paper's rule extraction.
type RX struct {
	Limit int // on the rules of any one cover
	FanIn int // a unit with more inputs is split

	// Model returns a small pruned network that learns the labels from those
	// inputs that have a link in the mask. The rows are the ones given.
	Model func(mask [][]bool, rows encode.Rows, labels []int32, classes int) *network.Network
}

// A Rule is an `and` of tests that gives a class.
type Rule struct {
	When  []ruleset.Test
	Class int
}

// Extract returns rules and a default class that agree with the network on
// every one of the rows. It fails with ErrTooMany, or when ctx ends.
func (settings RX) Extract(ctx context.Context, n *network.Network, rows encode.Rows) (rules []Rule, fallback int, err error) {
	rows = distinctInputs(n, rows)
	x := &extraction{RX: settings, ctx: ctx, rows: rows, index: encode.NewIndex(n.Columns, rows)}
	top, err := x.newLayer(n, true)
	if err != nil {
		return nil, 0, err
	}
	byClass := make([][]term, n.Classes)
	refused := -1
	for class := range byClass {
		byClass[class], err = top.terms(encode.Span(class, class+1))
		switch {
		case err != nil && (refused >= 0 || ctx.Err() != nil):
			return nil, 0, err
		case err != nil:
			refused = class
		case len(byClass[class]) > len(byClass[fallback]):
			fallback = class
		}
	}
	if refused >= 0 {
		fallback = refused // the default needs no cover
	}
	for class, terms := range byClass {
		for _, t := range terms {
			if class != fallback {
				rules = append(rules, Rule{tests(n.Columns, t), class})
			}
		}
	}
	if len(rules) > settings.Limit {
		return nil, 0, ErrTooMany
	}
	return rules, fallback, nil
}

// tests turns a term's bits back into one range or set for each column.
func tests(columns []encode.Column, t term) (when []ruleset.Test) {
	byColumn := map[int]encode.BinSet{}
	for _, a := range t.atoms {
		if bins, ok := byColumn[a.Column]; ok {
			byColumn[a.Column] = bins.And(a.Bins)
		} else {
			byColumn[a.Column] = a.Bins
		}
	}
	for _, c := range slices.Sorted(maps.Keys(byColumn)) {
		when = append(when, columns[c].Test(byColumn[c]))
	}
	return when
}

// distinctInputs keeps one row for each pattern of the network's live inputs.
func distinctInputs(n *network.Network, rows encode.Rows) encode.Rows {
	patterns := encode.Rows{Width: rows.Width, Bins: make([]uint8, len(rows.Bins))}
	for c, inputs := range n.Input {
		var pattern [encode.MaxBins]uint8
		for bin := 1; bin < len(inputs); bin++ {
			pattern[bin] = uint8(bin)
			if n.Cumulative(c, bin) && inputs[bin] == (network.Vector{}) {
				pattern[bin] = pattern[bin-1]
			}
		}
		if slices.Contains(n.Linked(), c) {
			for at := c; at < len(rows.Bins); at += rows.Width {
				patterns.Bins[at] = pattern[rows.Bins[at]]
			}
		}
	}
	firsts, _ := encode.Distinct(patterns)
	distinct := encode.Rows{Width: rows.Width}
	for _, row := range firsts {
		distinct.Bins = append(distinct.Bins, rows.Row(int(row))...)
	}
	return distinct
}

// An extraction holds what a network and its sub-networks share.
type extraction struct {
	RX
	ctx   context.Context
	rows  encode.Rows
	index encode.Index
}

func (x *extraction) rowsWhere(values []int32, wanted encode.BinSet) rowset.Set {
	rows := rowset.New(len(values))
	for row, value := range values {
		if wanted.Has(int(value)) {
			rows.Add(row)
		}
	}
	return rows
}

// inputCoverer covers with the conditions that the masked inputs can express.
func (x *extraction) inputCoverer(n *network.Network, mask [][]bool) *coverer {
	c := x.newCoverer()
	for column, linked := range mask {
		if !slices.Contains(linked, true) {
			continue
		}
		missing := n.Columns[column].Missing()
		present, absent := encode.Span(0, missing), encode.Span(missing, missing+1)
		sets := []encode.BinSet{present, absent}
		for bin := range missing {
			on := encode.Span(bin, bin+1)
			if n.Columns[column].Ordered {
				on = encode.Span(bin, missing)
			}
			if off := present.Without(on); linked[bin] {
				sets = append(sets, on, off, on.Or(absent), off.Or(absent))
			}
		}
		for _, bins := range sets {
			a := &atom{encode.Condition{Column: column, Bins: bins}, rowset.New(x.rows.Len())}
			x.index.Passing(&a.Condition, a.rows)
			// Letting missing through is a condition more, so it must let a row through.
			if !slices.ContainsFunc(c.atoms, func(b *atom) bool {
				return b.Column == column && b.Bins.Or(absent) == bins && slices.Equal(a.rows, b.rows)
			}) {
				c.atoms = append(c.atoms, a)
			}
		}
	}
	return c
}

func (x *extraction) newCoverer() *coverer {
	return &coverer{all: rowset.All(x.rows.Len()), limit: x.Limit}
}

// linkMask marks, by column and bin, the inputs with a link to any of the units.
func linkMask(n *network.Network, units ...int) (mask [][]bool, count int) {
	for _, inputs := range n.Input {
		linked := make([]bool, len(inputs))
		for bin := range inputs {
			linked[bin] = slices.ContainsFunc(units, func(u int) bool { return inputs[bin][u] != 0 })
			if linked[bin] {
				count++
			}
		}
		mask = append(mask, linked)
	}
	return mask, count
}
