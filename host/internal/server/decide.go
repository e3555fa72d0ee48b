package server

import (
	"net/http"
	"sync"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/eval"
)

// A job is the memory of one request to decide, and is reused.
type job struct {
	body                 body
	reader, shadowReader recordReader
	response             []byte
	codes                []string

	// What to count, once the whole request is known to be good.
	outcomes []outcome
	columns  []columnTally // parallel to the model's used features
}

type outcome struct {
	position int // of the rule that decided
	shadow   int // likewise in the candidate, or shadowFailed
	score    float64
	scored   bool
}

const shadowFailed = -1

type columnTally struct{ missing, unseen uint64 }

var jobs = sync.Pool{New: func() any { return new(job) }}

// release keeps no memory that one large request made grow.
func (j *job) release() {
	const keptBytes = 256 << 10
	if j.body.data.Cap() <= keptBytes && cap(j.response) <= keptBytes {
		jobs.Put(j)
	}
}

func (s *Server) decide(w http.ResponseWriter, r *http.Request) *refusal {
	j := jobs.Get().(*job)
	defer j.release()
	if refused := j.body.read(w, r, s.config.MaxBody); refused != nil {
		return refused
	}
	live := s.live.model()
	j.reader.start(live)
	var shadow *model
	if s.shadow != nil {
		shadow = s.shadow.model()
		j.shadowReader.start(shadow)
	}
	j.response, j.outcomes, j.columns = append(j.response[:0], '['), j.outcomes[:0], zeroed(j.columns, len(live.used))
	refused := j.body.eachRecord(s.config.MaxBatch, func(members []member) error { return j.decide(live, shadow, members) })
	if refused != nil {
		return refused
	}
	start := len("[")
	if j.body.isBatch {
		start, j.response = 0, append(j.response, ']')
	}
	j.response = append(j.response, '\n')
	return s.budget.send(w, j.response[start:], func() { s.metrics.count(j, live, shadow) })
}

func (j *job) decide(live, shadow *model, members []member) error {
	record, err := j.reader.read(live, members)
	if err != nil {
		return err
	}
	d := live.engine.DecideRecord(record)
	if len(j.outcomes) > 0 {
		j.response = append(j.response, ',')
	}
	j.response = live.appendAnswer(j.response, d)
	if live.declaresReasonCodes {
		j.codes = live.engine.AppendReasonCodes(j.codes[:0], record)
		j.response = addReasonCodes(j.response, j.codes)
	}
	j.tally(live, record, d)
	o := outcome{position: d.Position, shadow: shadowFailed}
	o.score, o.scored = d.Score()
	if shadow != nil {
		if record, err := j.shadowReader.read(shadow, members); err == nil {
			o.shadow = shadow.engine.DecideRecord(record).Position
		}
	}
	j.outcomes = append(j.outcomes, o)
	return nil
}

func (j *job) tally(m *model, record ruleset.Record, d eval.Decision) {
	for slot, feature := range m.used {
		switch {
		case !record[feature].Present:
			j.columns[slot].missing++
		case d.Unseen != "" && m.engine.Unseen(feature, record[feature]):
			j.columns[slot].unseen++
		}
	}
}
