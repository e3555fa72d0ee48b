package neurorule

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/ruleset"
)

// priorItems returns the items of the prior's score, and an item for each of
// its other rules, with points towards the rule's class.
func (j *job) priorItems() (items []ruleset.Item) {
	prior := j.Goal.Prior
	if prior == nil {
		return nil
	}
	score := prior.ScoreFeature()
	if score >= 0 {
		items = slices.Clone(prior.Features[score].Points)
	}
	for i := range items {
		items[i].Add *= prior.Target.ScoreSign()
		if prior.Target.Positive != j.Target.Positive {
			items[i].Add, items[i].Reason = -items[i].Add, "" // it was the reason for another class
		}
	}
	for _, r := range prior.Rules {
		item := ruleset.Item{ID: r.ID, When: r.When, Add: -1, Reason: r.Reason}
		if r.Then == j.Target.Positive {
			item.Add = 1
		}
		items = append(items, item)
	}
	return slices.DeleteFunc(items, func(item ruleset.Item) bool {
		return slices.ContainsFunc(item.When, func(t ruleset.Test) bool { return t.Feature == score })
	})
}

// nameItems numbers the new items past every id of the prior, so that an id
// never changes its meaning.
func (j *job) nameItems(items []ruleset.Item) {
	taken, own := map[string]bool{}, map[string]bool{}
	for _, prior := range j.priorItems() {
		taken[prior.ID] = true
	}
	next := 1
	for i := range items {
		item := &items[i]
		for ; item.ID == "" || own[item.ID]; next++ {
			if id := "p" + strconv.Itoa(next); !taken[id] {
				item.ID = id
			}
		}
		own[item.ID] = true
	}
}

// noteKeptItems says how far a card departs from the prior's. Only the items
// that come from the prior have ids yet.
func (j *job) noteKeptItems(items []ruleset.Item) {
	if j.Goal.Prior == nil || j.Goal.Prior.ScoreFeature() < 0 {
		return
	}
	kept := len(slices.DeleteFunc(slices.Clone(items), func(item ruleset.Item) bool { return item.ID == "" }))
	j.result.Notices = append(j.result.Notices, fmt.Sprintf("the scorecard keeps %d of the prior's %d items, with their points fitted afresh, and adds %d",
		kept, len(j.priorItems()), len(items)-kept))
}
