package ruleset

import (
	"fmt"
	"slices"
	"strings"
)

// A Problem is one fault in a rule file. Line and Column count from 1, and
// are 0 where they are not known.
type Problem struct {
	Line    int    `json:"line"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

// A FileError lists every problem of a rule file, in the order of its lines.
type FileError struct {
	Path     string // empty for a file parsed from bytes
	Problems []Problem
}

func (e *FileError) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		place := fmt.Sprintf("line %d", p.Line)
		if p.Column > 0 {
			place += fmt.Sprintf(", column %d", p.Column)
		}
		if e.Path != "" {
			place = e.Path + ": " + place
		}
		lines[i] = place + ": " + p.Message
		if p.Line == 0 {
			lines[i] = p.Message
		}
	}
	return strings.Join(lines, "\n")
}

// A problemList keeps the first problems that it is given.
type problemList []Problem

func (l *problemList) full() bool { return len(*l) > maxProblems }

func (l *problemList) add(p Problem) {
	if len(*l) == maxProblems {
		p.Message = "more problems follow"
	}
	if !l.full() {
		*l = append(*l, p)
	}
}

func (l *problemList) err() error {
	if *l == nil {
		return nil
	}
	slices.SortStableFunc(*l, func(a, b Problem) int { return a.Line - b.Line })
	return &FileError{Problems: *l}
}
