package plugins

import (
	"context"
	"time"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// An Extractor learns rules from labelled rows. Calls share no state, and
// several may run at once.
type Extractor interface {
	Describe() Info

	// Extract returns rules over the task's target and features, after which
	// it may add those that it derives. It may call
	// progress from one goroutine at a time, and stops when ctx is cancelled.
	Extract(ctx context.Context, task *Task, progress func(Progress)) (*Result, error)
}

// A Task is a typed table and what the user wants of the rules.
type Task struct {
	Target   ruleset.Target
	Features []ruleset.Feature // a Category's Values are its column's Levels; a derived one's column is filled in

	Train   *table.Table // its columns are parallel to Features
	Labels  []int32      // for each training row, an index into Target.Classes
	Weights []float64    // for each training row, the rows it stands for; nil means 1
	Groups  []int32      // for each training row, a number that the rows of one person share; may be nil
	Holdout *table.Table // unlabelled rows for the model to classify; may be nil

	Goal    Goal
	Options Values
}

// A Goal holds the settings that are common to all extractors. Zero values
// ask for nothing. An extractor refuses a goal that it cannot meet.
type Goal struct {
	Seed          int64
	Detail        float64 // 2 halves the price of a condition; 0 means 1
	MaxRules      int
	MaxConditions int
	TimeLimit     time.Duration

	ClassWeights []float64 // the cost of missing each class
	MaximizeF1   bool      // aim at the F1 of Target.Positive, not at accuracy
	MaxRate      float64   // decide Target.Positive for at most this share of rows

	// Prior holds an expert's rules over the task's features and classes. The
	// host keeps locked rules to itself, with the rows that they decide.
	Prior *ruleset.RuleSet

	Exact bool        // extract the model's own rules, with no refinement
	Cuts  [][]float64 // given cut points: nil, or parallel to Features

	// These are set only for an extractor that understands format 2.
	Formulas bool // the rules may add formulas over the features
	Points   bool // write a points feature, and bands of it as the rules

	// Monotone is nil or, for each feature, the class that its rising must never
	// count against, or "". The host proves this of the rules that come back.
	Monotone []string

	// PointsToDoubleOdds is the scale of Points; 0 means [DefaultPointsToDoubleOdds]. It is set only
	// for an extractor that understands format 3, which then gives the target an ascending calibration.
	PointsToDoubleOdds float64
}

// DefaultPointsToDoubleOdds is the scale of a scorecard for which none was asked.
const DefaultPointsToDoubleOdds = 20

// Progress says how far an extraction has come.
type Progress struct {
	Stage string
	Done  float64 // of the whole extraction, from 0 to 1
}

// A Result is what an extractor learned. The host names the rules that have
// no id, and counts the rows of each.
type Result struct {
	Rules   *ruleset.RuleSet
	Network *Network // nil for an extractor that trains none
	Notices []string
	Stages  []Stage
}

// A Stage is a step of the work and how long it took.
type Stage struct {
	Name    string
	Seconds float64
}

// A Network describes the pruned network that rules were taken from.
type Network struct {
	LinksBefore, HiddenBefore, InputsBefore int

	Inputs  []string // the inputs that are left, in plain words
	Hidden  int      // the hidden units that are left
	Links   []Link
	Pruning []PruningStep // starting from the unpruned network

	// InputFeatures holds, for each of Inputs, the indexes in Task.Features that it is computed from.
	// Without it, the host cannot tell which of Inputs hold values that no rule needs, and shows none.
	InputFeatures [][]int

	// The network's class for each row of Task.Train and of Task.Holdout.
	TrainClasses, HoldoutClasses []int32
}

// A Link joins an input to a hidden unit or, if Output is set, a hidden unit
// to a class. From and To are indexes.
type Link struct {
	Output   bool
	From, To int
	Weight   float64
}

// A PruningStep is the network's size and training accuracy after a cut.
type PruningStep struct {
	Links    int
	Accuracy float64
}
