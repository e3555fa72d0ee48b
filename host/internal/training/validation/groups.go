package validation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// minDistinctRows is the smallest table in which dependence can be told from chance.
const minDistinctRows = 20

// minGroupsPerClass keeps values or clusters that each stand for a class from being held out whole.
const minGroupsPerClass = 3

// findGroups sets the groups and the duplicate counts, and returns a sample of the distinct rows.
func (a *analyzer) findGroups() *sample {
	rowCount, labels := a.data.Table.Rows, a.data.Labels
	if a.options.Group == NoGroup || a.splitsCounts && a.data.GroupColumn == nil {
		return newSample(listRows(rowCount), labels)
	}
	duplicates, modes := a.findDuplicates()
	distinctRows := listRows(rowCount)
	if repeats := mergePartitions(duplicates, modes); repeats != nil { // a mode would pass for an entity in every column
		distinctRows = repeats.firstRows
	}
	distinct, duplicateNoun := newSample(distinctRows, labels), "duplicate"

	var entities *partition
	switch key := a.data.GroupColumn; {
	case key != nil:
		entities, a.GroupedBy = partitionByValue(newAuxiliaryColumn(*key), rowCount), key.Name
	case len(distinctRows) >= minDistinctRows:
		if entities = a.findEntities(distinct); entities != nil {
			break
		}
		clusters := a.findNearDuplicates(distinct)
		if clusters != nil && mayBeNatural(distinct, clusters) && !a.resolveAmbiguousClusters() {
			break
		}
		if clusters != nil {
			duplicates, duplicateNoun = mergePartitions(clusters, duplicates), "near-duplicate"
			distinct, a.AmbiguousKey = newSample(duplicates.firstRows, labels), ""
			entities = a.findEntities(distinct) // the copies may have hidden how few rows each value has
		}
		if entities == nil && a.AmbiguousKey == "" {
			entities = a.acceptEntities(a.findCompositeKey(distinct))
		}
	}
	groups := mergePartitions(entities, duplicates)
	if groups == nil {
		return distinct
	}
	a.Groups = groups.setOf
	if duplicates != nil {
		a.duplicateCounts = make([]float64, rowCount)
		for row, set := range duplicates.setOf {
			a.duplicateCounts[row] = float64(duplicates.sizes[set])
		}
		a.addNotice("found %s; each shares a fold with its original, and together they count as one row; %s takes every row as independent",
			figure.Of(rowCount-len(duplicates.sizes), duplicateNoun+" row"), setting.With(setting.Group, NoGroup))
	}
	if entities == nil {
		a.GroupedBy = a.findGroupName(groups)
	}
	return distinct
}

// resolveAmbiguousClusters reports whether the options take clusters that may be natural as groups. If not, it sets AmbiguousKey.
func (a *analyzer) resolveAmbiguousClusters() (areGroups bool) {
	areGroups = a.options.Group == NearDuplicates || a.options.GroupAmbiguousKey
	if !areGroups {
		a.AmbiguousKey = cmp.Or(a.AmbiguousKey, NearDuplicates)
	}
	return areGroups
}

// findEntities returns the rows of each entity that one column identifies, or nil.
func (a *analyzer) findEntities(distinct *sample) *partition {
	key := a.findKey(distinct)
	if key == nil {
		return nil
	}
	if !key.isAssigned() { // different entities may share the measurement
		if columns, entities := a.findCompositeKey(distinct); entities != nil {
			return a.acceptEntities(columns, entities)
		}
	}
	return a.acceptEntities([]*column{key.column}, partitionByValue(key.column, a.data.Table.Rows))
}

// acceptEntities records the columns that define entities, which may be nil, and returns entities.
func (a *analyzer) acceptEntities(columns []*column, entities *partition) *partition {
	if entities == nil {
		return nil
	}
	var names []string
	for _, c := range columns {
		names = append(names, c.name)
	}
	a.GroupedBy, a.AmbiguousKey = strings.Join(names, ", "), ""
	a.addNotice("rows with the same %s are taken as one entity, so each of the %s stays in one fold; %s takes every row as independent",
		cell.List(names), figure.Of(len(entities.sizes), "group"), setting.With(setting.Group, NoGroup))
	return entities
}

// findGroupName returns an identifier whose values correspond one to one to the groups, or "".
func (a *analyzer) findGroupName(groups *partition) string {
	rowCount := len(groups.setOf)
	if 2*groups.countRepeatedRows() < rowCount {
		return ""
	}
	for _, c := range a.columns {
		mayBeKey := c.kind == ruleset.Category || c.isConsecutive(len(groups.sizes)) || c.isInteger && isNamedLikeKey(c.name)
		if mayBeKey && slices.Equal(partitionByValue(c, rowCount).setOf, groups.setOf) {
			return c.name
		}
	}
	return ""
}
