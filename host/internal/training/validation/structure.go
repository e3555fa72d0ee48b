// Package validation measures how the rows of a table depend on each other, and
// splits the table so that held-out rows are independent of the training rows.
//
// [AnalyzeDataset] answers two separate questions from the data: which rows are
// dependent (duplicates, entities, time order), and which columns cannot
// generalise to new rows. A column's name only breaks a tie.
package validation

import (
	"fmt"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/ruleset"
)

// The values of Options.Group that name no column.
const (
	NoGroup        = "none"            // every row is independent
	NearDuplicates = "near-duplicates" // clusters of similar rows are duplicates, however large
)

// NamesColumn reports whether a value of Options.Group is a column's name.
func NamesColumn(group string) bool {
	return group != "" && group != NoGroup && group != NearDuplicates
}

// Options holds what the user has declared about a table.
type Options struct {
	Group      string // a column, NoGroup, NearDuplicates, or empty to detect groups
	WeightType WeightType

	// Required marks, by feature, the columns that a constraint or a formula
	// names. Like declared features, they are never excluded or retyped.
	Required []bool

	// GroupAmbiguousKey reads Structure.AmbiguousKey as an entity, not as a category.
	GroupAmbiguousKey bool
}

// A Structure describes the dependence among the rows of a dataset.
type Structure struct {
	Groups    []int32 // by row, from 0 in order of first occurrence; nil if all rows are independent
	GroupedBy string  // the columns that define the groups; empty if they are only duplicates

	// AmbiguousKey names a column whose values may be entities or categories, or
	// is NearDuplicates for clusters that may be copies or real clusters.
	// The caller must compare the two readings.
	AmbiguousKey string

	// AmbiguousCounter names an excluded column that counts the rows and predicts their class.
	// It may be a rank, or a row number in a table sorted by class. The caller must compare the two readings.
	AmbiguousCounter string

	Order       *Order       // nil unless time orders the rows
	TimeColumns []TimeColumn // features that may only indicate the period of a row

	Exclusions   []input.LeftOut // features that cannot generalise
	NominalCodes []string        // numeric features whose order carries no information

	IsFrequencyTable bool       // the weights were read as counts because of the table's shape
	WeightType       WeightType // never WeightAuto if the dataset has weights
	Notices          []string

	data               *input.Dataset
	duplicateCounts    []float64 // by row, the size of its set of duplicates; nil if there are none
	labelCorrelation   float64   // within groups, among distinct rows
	discountRelaxation float64   // see RelaxDiscount
	splitsCounts       bool      // a row's count is divided among the folds
}

// An analyzer holds the state of one call of AnalyzeDataset.
type analyzer struct {
	*Structure
	options Options
	columns []*column // the features, then the auxiliary columns
}

// AnalyzeDataset measures the structure of a dataset. The result depends on no seed.
func AnalyzeDataset(data *input.Dataset, o Options) *Structure {
	a := &analyzer{Structure: &Structure{data: data}, options: o, columns: newColumns(data, o.Required)}
	a.excludeIdentifiers()
	a.chooseWeightType()
	sample := a.findGroups()
	if a.Groups != nil {
		a.labelCorrelation = estimateCorrelation(a.Groups, data.Labels, func(row int) float64 { return 1 / a.countDuplicates(row) })
		a.excludeIdentifiers()
	}
	if a.findOrder(); a.Order != nil {
		a.AmbiguousCounter = "" // it rises with time, so new rows lie beyond its range
	}
	a.findTimeColumns()
	a.findNominalCodes(sample)
	return a.Structure
}

// listFeatures returns the features that have not been excluded.
func (a *analyzer) listFeatures() (features []*column) {
	for _, c := range a.columns {
		if c.isFeature {
			features = append(features, c)
		}
	}
	return features
}

// listInferredNumbers returns the numeric features whose role the user has left open.
func (a *analyzer) listInferredNumbers() (features []*column) {
	for _, c := range a.listFeatures() {
		if c.kind == ruleset.Number && !c.isDeclared {
			features = append(features, c)
		}
	}
	return features
}

func (s *Structure) addNotice(format string, args ...any) {
	s.Notices = append(s.Notices, fmt.Sprintf(format, args...))
}
