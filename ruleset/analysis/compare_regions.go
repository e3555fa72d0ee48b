package analysis

import (
	"cmp"
	"slices"

	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// A Region is the records that one of OldRules decided as From, and one of
// NewRules decides as To.
type Region struct {
	From     string   `json:"from"`
	To       string   `json:"to"`
	OldRules []string `json:"old_rules"`
	NewRules []string `json:"new_rules"`

	// Where is true of every record of the region. With one rule on each side,
	// the region is exactly the records that fit Where and none of Except.
	Where  []string    `json:"where"`
	Except []Exception `json:"except,omitempty"`

	Example Example `json:"example"` // nil if the work limit came first
	Pairs   []Pair  `json:"-"`
}

// An Exception is the part of a region's Where that an earlier rule takes.
type Exception struct {
	Rule  string   `json:"rule"`
	File  string   `json:"file"` // "old" or "new"
	Where []string `json:"where"`
}

// A group is the pairs that are told as one region.
type group struct {
	pairs []Pair
	hull  solver.Region // holds all of their records
	rows  int64
	share float64 // of all records, roughly
}

// fewPairs is the most that are told one by one when they share a rule.
const fewPairs = 3

// enclose returns the records that pass both rules of a pair, as a region
// narrowed by the earlier rules and the earlier rules that still cut into it.
func enclose(s *solver.Solver, pair Pair) (solver.Region, []*solver.Box) {
	before, after := s.Lists[0].Boxes, s.Lists[1].Boxes
	r := s.All.Within(before[pair.Old])
	if r != nil {
		r = r.Within(after[pair.New])
	}
	if r == nil {
		return nil, nil
	}
	return r, s.Simplify(r, slices.Concat(before[:pair.Old], after[:pair.New]))
}

// groupPairs merges the pairs that one edit accounts for, and ranks the result. One
// moved threshold can take records from a hundred later rules.
func groupPairs(s *solver.Solver, pairs []Pair, rows map[Pair]int64) []*group {
	slices.SortFunc(pairs, func(p, q Pair) int { return cmp.Or(p.Old-q.Old, p.New-q.New) })
	causes, sharing := causes(s.Space, pairs), map[cause]int{}
	for _, c := range causes {
		sharing[c]++
	}
	var groups []*group
	merged, odds := map[cause]*group{}, newChances(s.Space)
	for i, pair := range pairs {
		r, _ := enclose(s, pair)
		if r == nil {
			continue // only a table that the two files clean differently has rows here
		}
		g := merged[causes[i]]
		if g == nil || sharing[causes[i]] <= fewPairs {
			g = &group{hull: make(solver.Region, len(r))}
			groups, merged[causes[i]] = append(groups, g), g
		}
		share := 1.0
		for axis, a := range s.Axes {
			share *= odds.of(axis, a.Of(r))
		}
		solver.Set(g.hull).Unite(solver.Set(r))
		g.pairs, g.rows, g.share = append(g.pairs, pair), g.rows+rows[pair], max(g.share, share)
	}
	slices.SortStableFunc(groups, func(p, q *group) int { return cmp.Or(cmp.Compare(q.rows, p.rows), cmp.Compare(q.share, p.share)) })
	return groups
}

// A cause is the rule that a pair is blamed on, and the class of its partner.
type cause struct {
	rule  *solver.Box
	other string
}

// causes blames the rule that the other file lacks, or else the one in more pairs.
func causes(sp *solver.Space, pairs []Pair) []cause {
	files, keys := map[string]int{}, map[*solver.Box]string{}
	for i, l := range sp.Lists {
		for _, b := range l.Boxes {
			keys[b] = b.Key()
			files[keys[b]] |= 1 << i
		}
	}
	blame := map[*solver.Box]int{}
	for b, key := range keys {
		if files[key] != 0b11 {
			blame[b] = len(pairs)
		}
	}
	before, after := sp.Lists[0].Boxes, sp.Lists[1].Boxes
	for _, pair := range pairs {
		blame[before[pair.Old]]++
		blame[after[pair.New]]++
	}
	causes := make([]cause, len(pairs))
	for i, pair := range pairs {
		rule, other := after[pair.New], before[pair.Old]
		if blame[other] > blame[rule] {
			rule, other = other, rule
		}
		causes[i] = cause{rule, other.Class}
	}
	return causes
}

func describe(s *solver.Solver, m *solver.Menu, g *group, witnesses map[Pair]solver.Region) Region {
	before, after := s.Lists[0], s.Lists[1]
	var olds, news []*solver.Box
	for _, pair := range g.pairs {
		olds, news = append(olds, before.Boxes[pair.Old]), append(news, after.Boxes[pair.New])
	}
	slices.SortFunc(news, func(p, q *solver.Box) int { return p.Position - q.Position })
	d := Region{
		From: olds[0].Class, To: news[0].Class, Where: words(s.Space, g.hull), Pairs: g.pairs,
		OldRules: before.IDs(slices.Compact(olds)), NewRules: after.IDs(slices.Compact(news)),
	}
	r, earlier := enclose(s, g.pairs[0])
	if len(g.pairs) == 1 {
		d.Except = exceptions(s.Space, r, earlier)
	}
	witness := witnesses[g.pairs[0]]
	if witness == nil {
		witness, _ = s.Escape(r.Clone(), earlier)
	}
	if witness != nil {
		d.Example = example(s, m, r, earlier, witness, g.pairs[0].Old, g.pairs[0].New)
	}
	return d
}

// exceptions says what the boxes take out of r.
func exceptions(sp *solver.Space, r solver.Region, boxes []*solver.Box) []Exception {
	var exceptions []Exception
	for _, b := range widest(r, boxes) {
		file, l := "new", sp.Lists[1]
		if old := sp.Lists[0]; b.Position < len(old.Boxes) && old.Boxes[b.Position] == b {
			file, l = "old", old
		}
		open := solver.Box{Literals: slices.DeleteFunc(slices.Clone(b.Literals), func(l solver.Literal) bool { return !r.LeavesOpen(&l) })}
		exceptions = append(exceptions, Exception{l.Rules.Rule(b.Position).ID, file, words(sp, sp.All.Within(&open))})
	}
	return exceptions
}

// widest leaves out each box whose part of r lies inside another, as that of a
// rule in both files does. All of the boxes must meet r.
func widest(r solver.Region, boxes []*solver.Box) []*solver.Box {
	type cut struct {
		box  *solver.Box
		part solver.Region
	}
	inside := func(c, other cut) bool {
		meets, open, _ := c.part.Against(other.box)
		return meets && open == 0
	}
	var cuts []cut
	for _, b := range boxes {
		c := cut{b, r.Within(b)}
		if !slices.ContainsFunc(cuts, func(other cut) bool { return inside(c, other) }) {
			cuts = append(slices.DeleteFunc(cuts, func(other cut) bool { return inside(other, c) }), c)
		}
	}
	kept := make([]*solver.Box, len(cuts))
	for i, c := range cuts {
		kept[i] = c.box
	}
	return kept
}
