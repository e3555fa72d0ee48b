// Package solver answers one question about rule sets: does a region hold a
// record outside some rules?
//
// Each feature is an axis, cut into the cells that its tests tell apart, so a
// rule is a box of cells. The axes of derived features are not free: package
// arith checks formulas, and bounds and branching check sums of points.
//
// The question is as hard as satisfiability, so each
// search has a work limit, past which its answer is [Undecided].
package solver
