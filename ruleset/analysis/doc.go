// Package analysis answers questions about every possible record: why a
// decision fell and what would alter it ([Explainer]), what to ask next
// ([Interviewer]), which rules do nothing ([Check]), whether a policy holds
// ([Prove]), and where two rule sets part ([Compare]).
//
// These questions are as hard as satisfiability, so each search has a work
// limit, past which its answer is "undecided".
package analysis

// DefaultLimit is the work limit that suits a command: some seconds' worth. A
// limit counts steps of a few nanoseconds each, and not time, so that the same input
// gets the same answer on every machine.
const DefaultLimit = 2_000_000_000
