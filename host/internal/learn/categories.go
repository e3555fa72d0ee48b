package learn

import (
	"slices"

	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A CategoryValidation splits the validated figures for a tested category with many values.
type CategoryValidation struct {
	Column string `json:"column"`
	Values int    `json:"values"`

	Known *scoring.Score `json:"known"` // on the test rows whose value occurs in training; nil if there are none
	New   *scoring.Score `json:"new"`   // on all test rows, decided as if their value had never occurred
}

func (r *trainingRun) validateCategories() (categories []CategoryValidation, err error) {
	for _, feature := range r.Rules.Used() {
		column := &r.offeredTable.Columns[feature]
		if len(column.Levels) < validation.ManyValues {
			continue
		}
		c := CategoryValidation{Column: r.Data.Features[feature].Column, Values: len(column.Levels), Known: r.scoreKnownValues(column)}
		if c.New, err = r.scoreNewValues(feature, column); err != nil {
			return nil, err
		}
		categories = append(categories, c)
	}
	return categories, nil
}

func (r *trainingRun) scoreKnownValues(column *table.Column) *scoring.Score {
	var tests, finals []scoring.Rows
	rowCount := 0
	for _, f := range r.validators {
		isKnown := make([]bool, len(column.Levels)+1) // by code, after the missing value
		for _, row := range f.Train.Rows {
			isKnown[column.Codes[row]+1] = true
		}
		known := f.Test.FilterRows(func(i int) bool { return isKnown[column.Codes[f.Test.Rows[i]]+1] })
		tests, finals = append(tests, r.selectRows(f.decided, known)), append(finals, r.selectRows(r.final.decided, known))
		rowCount += len(known.Rows)
	}
	if rowCount == 0 {
		return nil
	}
	return r.scoreWithIntervals(tests, finals)
}

func (r *trainingRun) scoreNewValues(feature int, column *table.Column) (*scoring.Score, error) {
	masked, tests := r.maskValues(feature), []scoring.Rows{}
	for _, f := range r.validators {
		decided, err := decideTable(f.Rules, masked, r.Data.Labels)
		if err != nil {
			return nil, err
		}
		tests = append(tests, r.selectRows(decided, f.Test))
	}
	r.clusterTestRows(tests, func(row int) int32 { return column.Codes[row] + 1 })
	return r.scoreWithIntervals(tests, nil), nil
}

// maskValues returns the dataset's table with a value that does not occur in it in every row of one feature.
func (l *learner) maskValues(feature int) *table.Table {
	masked := &table.Table{Rows: l.Data.Table.Rows, Columns: slices.Clone(l.Data.Table.Columns)}
	if f := &l.Data.Features[feature]; f.Type == ruleset.Number {
		masked.Columns[feature] = table.Column{Numbers: slices.Repeat([]float64{f.Range.Max + 0.5}, masked.Rows)}
	} else {
		masked.Columns[feature] = table.Column{Codes: make([]int32, masked.Rows), Levels: []string{"\x00"}}
	}
	return masked
}

// clusterTestRows raises the design effects of the validators' test rows where
// errors are correlated within the clusters that getCluster assigns.
func (r *trainingRun) clusterTestRows(tests []scoring.Rows, getCluster func(row int) int32) {
	var clusters, isCorrect []int32
	for i, f := range r.validators {
		classes := getRuleClasses(f.Rules)
		for j, row := range f.Test.Rows {
			clusters, isCorrect = append(clusters, getCluster(row)), append(isCorrect, 0)
			if classes[tests[i].Positions[j]] == tests[i].Labels[j] {
				isCorrect[len(isCorrect)-1] = 1
			}
		}
	}
	effects := validation.EstimateDesignEffects(clusters, isCorrect)
	for i := range tests {
		own := effects[:len(tests[i].Labels)]
		for j, effect := range tests[i].DesignEffects {
			own[j] = max(own[j], effect)
		}
		tests[i].DesignEffects, effects = own, effects[len(own):]
	}
}
