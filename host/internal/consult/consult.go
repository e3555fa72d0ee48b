// Package consult is the expert-system dialogue: it asks for one column at a
// time, until the decision is certain.
package consult

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// A Consultant holds consultations over one rule set.
type Consultant struct {
	rules       *ruleset.RuleSet
	interviewer *analysis.Interviewer
}

// New prepares for consultations.
func New(ctx context.Context, rules *ruleset.RuleSet) (*Consultant, error) {
	interviewer, err := analysis.NewInterviewer(ctx, rules)
	if err != nil {
		return nil, err
	}
	return &Consultant{rules, interviewer}, nil
}

// A Terminal is where a consultation takes place.
type Terminal struct {
	In   io.Reader
	Out  io.Writer
	Echo bool // repeat each answer, as a real terminal does by itself
}

type session struct {
	*Consultant
	Terminal
	lines   *bufio.Scanner
	answers map[int]ruleset.Value
	asked   []int // the features of the answers that `back` can undo
}

const greeting = `Answer each question, or type why, back, unknown (the value is missing) or quit.`

// Consult asks for what the decision needs beyond the known values, by feature.
// The end of the input before a decision is an error; `quit` is not.
func (c *Consultant) Consult(ctx context.Context, terminal Terminal, known map[int]ruleset.Value) (*Conclusion, error) {
	s := &session{Consultant: c, Terminal: terminal, lines: bufio.NewScanner(terminal.In), answers: map[int]ruleset.Value{}}
	for _, feature := range slices.Sorted(maps.Keys(known)) {
		s.note(feature, known[feature])
	}
	for first := true; ; first = false {
		step := c.interviewer.Next(ctx, s.answers)
		if step.Decided {
			return s.conclude(step), ctx.Err()
		}
		if first {
			s.say(greeting)
		}
		if goOn, err := s.ask(ctx, step); err != nil {
			return nil, err
		} else if !goOn {
			return s.conclude(step), nil
		}
	}
}

func (s *session) say(format string, args ...any) { fmt.Fprintf(s.Out, format+"\n", args...) }

// ask puts one question until it is answered or taken back, or the user quits.
func (s *session) ask(ctx context.Context, step analysis.Step) (goOn bool, err error) {
	q := newQuestion(s.rules, step.Feature)
	for {
		fmt.Fprintf(s.Out, "\n%s\n> ", q)
		line, err := s.readLine(ctx)
		if err != nil {
			s.say("")
			return false, fmt.Errorf("no decision without %s: %w", phrase.Printable(q.Column), err)
		}
		switch command := q.command(line); {
		case command == "quit":
			return false, nil
		case command == "why":
			s.why(step)
		case command == "help":
			s.say(greeting)
		case command == "back" && len(s.asked) == 0:
			s.say("There is no answer to take back.")
		case command == "back":
			last := len(s.asked) - 1
			delete(s.answers, s.asked[last])
			s.asked = s.asked[:last]
			return true, nil
		case command == "unknown":
			s.record(step.Feature, ruleset.Value{})
			return true, nil
		default:
			if err := s.answer(q, line); err != nil {
				s.say("That is no answer: %v.", err)
				continue
			}
			return true, nil
		}
	}
}

func (s *session) note(feature int, v ruleset.Value) {
	if doubt := Doubt(&s.rules.Features[feature], v); doubt != "" {
		s.say("Note that %s.", doubt)
	}
	s.answers[feature] = v
}

func (s *session) record(feature int, v ruleset.Value) {
	s.note(feature, v)
	s.asked = append(slices.DeleteFunc(s.asked, func(f int) bool { return f == feature }), feature)
}

// answer takes a value for the question, or COLUMN=VALUE for any column.
func (s *session) answer(q question, line string) error {
	text := line
	if feature, value, err := Assignment(s.rules, line); err == nil && !q.offers(line) {
		q, text = newQuestion(s.rules, feature), value
		if text == "" || q.command(text) == "unknown" {
			s.record(feature, ruleset.Value{})
			return nil
		}
	}
	v, err := q.value(text)
	if err != nil {
		return err
	}
	s.record(q.index, v)
	return nil
}

// readLine gives way to an interrupt, which a read of a terminal does not.
func (s *session) readLine(ctx context.Context) (string, error) {
	scanned := make(chan bool, 1)
	go func() { scanned <- s.lines.Scan() }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case ok := <-scanned:
		if !ok {
			return "", cmp.Or(s.lines.Err(), errors.New("the input ended"))
		}
	}
	line := strings.TrimSpace(strings.TrimPrefix(s.lines.Text(), "\uFEFF"))
	if s.Echo {
		s.say("%s", phrase.Printable(line))
	}
	return line, nil
}

// why shows the items and the rules that are still in play and need the column.
func (s *session) why(step analysis.Step) {
	const most = 5
	var lines []string
	tell := func(effect string, tests []ruleset.Test) {
		var words []string
		needs := false
		for _, t := range tests {
			words = append(words, s.rules.Words(t))
			needs = needs || slices.Contains(s.rules.Inputs(t.Feature), step.Feature)
		}
		if needs {
			lines = append(lines, effect+" if "+strings.Join(words, ", and "))
		}
	}
	for _, feature := range s.rules.Needed() {
		for _, item := range s.rules.Features[feature].Points {
			tell(fmt.Sprintf("item %s adds %d to %s", phrase.Printable(item.ID), item.Add, s.rules.Label(feature)), item.When)
		}
	}
	for _, position := range step.Rules {
		rule := s.rules.Rule(position)
		tell(analysis.RuleWords(rule.ID)+" decides "+phrase.Printable(rule.Then), rule.When)
	}
	s.say("The decision still depends on %s:", phrase.Printable(s.rules.Features[step.Feature].Column))
	for _, line := range lines[:min(len(lines), most)] {
		s.say("  - %s", line)
	}
	if len(lines) > most {
		s.say("  - and %d more", len(lines)-most)
	}
}
