package analysis

import (
	"slices"

	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
	"github.com/neurorule/nrhost/ruleset/table"
)

// unknownCell stands for the cell of a value that nobody has given.
const unknownCell = -1

// A Reasoner gives the reasons of [Explainer.Reasons] for many records. Those
// that lie in the same cells share one search. It serves one goroutine.
type Reasoner struct {
	*prepared
	search     causeSearch
	recall     recall
	phrasebook phrasebook

	// Scratch.
	record    ruleset.Record
	cells     []int // by axis
	found     []uint16
	ranges    []int // by column of the attribution
	ranked    []scorecard.Reason
	codes     []string
	isAdverse bool // the decision that is being written
	text      []byte
	ends      []int // of each reason in text
	parts     [][]byte
}

// NewReasoner returns a reasoner for the calling goroutine.
func (e *Explainer) NewReasoner() *Reasoner {
	r := &Reasoner{prepared: e.prepared(), record: make(ruleset.Record, len(e.rules.Features))}
	if r.attribution != nil {
		r.ranges = make([]int, len(r.attribution.Columns))
	}
	if r.space != nil {
		r.cells = make([]int, len(r.space.Axes))
		r.search = newCauseSearch(r.prepared, r.cells)
	}
	return r
}

// Reasons returns the reasons for one record.
func (r *Reasoner) Reasons(record ruleset.Record) []string {
	r.setInputs(record)
	r.writeRecord()
	return r.take()
}

// GetReasonCodes returns the reason codes of the last record or row. They are valid until the next.
func (r *Reasoner) GetReasonCodes() []string { return r.codes }

func (r *Reasoner) setInputs(record ruleset.Record) {
	for _, feature := range r.used {
		r.set(feature, record[feature])
	}
}

// Rows returns a function that gives the reasons for a row of the table, which
// needs only the inputs. Its result is valid until the reasoner's next call.
func (r *Reasoner) Rows(t *table.Table) func(row int) [][]byte {
	levels := make([][]int, len(r.used)) // the cell of each, so that no text is looked up twice
	for i, feature := range r.used {
		for _, level := range t.Columns[feature].Levels {
			r.set(feature, ruleset.Value{Present: true, Text: level})
			levels[i] = append(levels[i], r.cellOf(feature))
		}
	}
	return func(row int) [][]byte {
		for i, feature := range r.used {
			column := &t.Columns[feature]
			if v := column.Value(row); v.Text == "" || r.space == nil {
				r.set(feature, v)
			} else {
				r.record[feature], r.cells[r.axes[feature].Index] = v, levels[i][column.Codes[row]]
			}
		}
		r.writeRecord()
		return r.split()
	}
}

// set gives r.record a feature's value, and finds its cell.
func (r *Reasoner) set(feature int, v ruleset.Value) {
	r.record[feature] = v
	if a := r.axes[feature]; a != nil {
		r.cells[a.Index] = a.Locate(v)
	}
}

func (r *Reasoner) cellOf(feature int) int {
	if a := r.axes[feature]; a != nil {
		return r.cells[a.Index]
	}
	return unknownCell
}

// writeRecord writes the reasons for r.record.
func (r *Reasoner) writeRecord() {
	r.derive()
	if (r.hasCodes || r.hasPrefixes) && r.writeIfScored(r.match()) {
		return
	}
	if r.space == nil {
		r.writeValues(r.used)
		return
	}
	r.makeRoom()
	search := func() []uint16 {
		r.search.decide()
		return r.findReasons(r.search.decider.Class, false)
	}
	if !r.keyed {
		r.writePhrases(search())
		return
	}
	var key uint64
	for _, axis := range r.testedAxes {
		key = key*uint64(len(r.alike[axis])) + uint64(r.alike[axis][r.cells[axis]])
	}
	r.writePhrases(r.recall.reasons(key+1, search))
}

// derive works out the derived features of r.record.
func (r *Reasoner) derive() {
	for _, feature := range r.derived {
		if f := &r.rules.Features[feature]; feature == r.score && r.attribution != nil {
			r.locateRanges()
			r.set(feature, ruleset.Value{Present: true, Number: float64(r.sumPoints())})
		} else {
			r.set(feature, f.Compute(r.record))
		}
	}
}

// match returns the position of the rule that decides r.record, once that is derived.
func (r *Reasoner) match() int {
	if r.space == nil {
		return r.rules.Match(r.record)
	}
	return firstMatch(r.live, r.cells).Position
}

// writeIfScored finds the reason codes under the rule at a position. If points
// explain that rule, it also writes the reasons, and returns true.
func (r *Reasoner) writeIfScored(position int) bool {
	rule := &r.ruleFacts[position]
	r.isAdverse = rule.isAdverse
	r.rankReasons(position)
	if rule.isExplainedByPoints {
		r.writeScore()
	}
	return rule.isExplainedByPoints
}

// makeRoom empties a full phrasebook, and with it the recall, which holds its numbers.
func (r *Reasoner) makeRoom() {
	if r.phrasebook.clearIfFull() {
		r.recall = recall{}
	}
}

// writeGiven writes the reasons for r.record, of which only some inputs are given.
func (r *Reasoner) writeGiven(given []int) {
	if r.space == nil {
		r.writeValues(given)
		return
	}
	r.derive()
	r.makeRoom()
	decider, known := firstMatch(r.live, r.cells), r.space.All.Clone()
	for _, a := range r.space.Axes {
		if slices.ContainsFunc(a.Inputs, func(input int) bool { return !slices.Contains(given, r.features[input]) }) {
			r.cells[a.Index] = unknownCell
		} else {
			a.Pin(known, r.cells[a.Index])
		}
	}
	if r.attribution != nil {
		r.locateRanges()
	}
	if r.writeIfScored(decider.Position) {
		return
	}
	r.search.solver.Left = interviewLimit
	if _, _, other := r.search.solver.Reach(known, nil, r.live, solver.OtherThan(decider.Class)); other == solver.None {
		r.search.decide()
		r.writePhrases(r.findReasons(decider.Class, true))
	} else { // the answers force the decision through a feature that they only bound
		r.writeValues(given)
	}
}

// writeValues gives the values of features, which needs no search.
func (r *Reasoner) writeValues(features []int) {
	for _, feature := range features {
		r.write(&reason{feature: feature, before: r.subjects[feature]})
	}
}
