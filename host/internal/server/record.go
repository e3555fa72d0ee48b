package server

import (
	"encoding/json"
	"slices"

	"github.com/neurorule/nrhost/host/internal/jsonobject"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/eval"
)

// A recordReader turns JSON members into a record, in memory that it reuses.
type recordReader struct {
	record ruleset.Record
	given  []bool              // parallel to the model's used features
	others map[string]struct{} // the keys that no rule tests
}

// start readies the reader for a model's records.
func (r *recordReader) start(m *model) {
	r.record = zeroed(r.record, len(m.rules.Features))
	if r.others == nil {
		r.others = map[string]struct{}{}
	}
}

func zeroed[S ~[]T, T any](s S, n int) S {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// read returns a record that lasts until the next call. A repeated key is an
// error even where no rule tests it, since parsers disagree on which one counts.
func (r *recordReader) read(m *model, members []member) (_ ruleset.Record, err error) {
	r.given = zeroed(r.given, len(m.used))
	if len(r.others) > 100 {
		r.others = map[string]struct{}{} // clearing a map costs its greatest size, each time
	}
	clear(r.others)
	for i := range members {
		member := &members[i]
		slot, used := m.slotOf[member.Key]
		if !used {
			before := len(r.others)
			r.others[member.Key] = struct{}{}
			if len(r.others) > before {
				continue
			}
		}
		if !used || r.given[slot] {
			return nil, &eval.FieldError{Column: member.Key, Problem: "appears twice"}
		}
		r.given[slot] = true
		if r.record[m.used[slot]], err = valueOf(member, m.engine, m.used[slot]); err != nil {
			return nil, err
		}
	}
	var keys []string
	for slot, feature := range m.used {
		if r.given[slot] {
			continue
		}
		for _, member := range members[len(keys):] {
			keys = append(keys, member.Key)
		}
		if err := m.engine.Absent(feature, keys); err != nil {
			return nil, err
		}
		r.record[feature] = ruleset.Value{}
	}
	return r.record, nil
}

func valueOf(m *member, engine *eval.Engine, feature int) (ruleset.Value, error) {
	switch m.Kind {
	case jsonobject.Number:
		return engine.Value(feature, json.Number(m.Text))
	case jsonobject.String:
		return engine.Value(feature, m.Text)
	case jsonobject.Boolean:
		return engine.Value(feature, m.Text == "true")
	case jsonobject.Array:
		return engine.Value(feature, []any(nil))
	case jsonobject.Object:
		return engine.Value(feature, map[string]any(nil))
	}
	return engine.Value(feature, nil)
}
