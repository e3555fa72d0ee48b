package server

import (
	"errors"
	"io"
	"net/http"
	"sync/atomic"
)

// freeBytes of each body and answer are not counted, so that single records
// are still decided while large requests have the whole budget. A connection
// costs about as much as this anyway.
const freeBytes = 16 << 10

var errBusy = errors.New("the service holds too many large requests; try again soon")

// A budget bounds the bytes that all requests hold at once, which slow clients
// could otherwise raise without limit.
type budget struct {
	limit int64
	held  atomic.Int64
}

// take may go past the limit once, so that a request which is alone never fails.
func (b *budget) take(bytes int64) bool {
	if b.held.Add(bytes)-bytes >= b.limit {
		b.giveBack(bytes)
		return false
	}
	return true
}

func (b *budget) giveBack(bytes int64) { b.held.Add(-bytes) }

// A meteredBody takes from the budget as its bytes arrive, so a client cannot
// use the budget up by only announcing a length.
type meteredBody struct {
	io.ReadCloser
	budget      *budget
	read, taken int64
}

func (m *meteredBody) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	m.read += int64(n)
	if owed := m.read - freeBytes - m.taken; owed > 0 {
		if !m.budget.take(owed) {
			return 0, errBusy
		}
		m.taken += owed
	}
	return n, err
}

// withinBudget runs a handler whose body counts until it has answered.
func (b *budget) withinBudget(handle handler, w http.ResponseWriter, r *http.Request) *refusal {
	if 0 <= r.ContentLength && r.ContentLength <= freeBytes {
		return handle(w, r)
	}
	body, metered := &meteredBody{ReadCloser: r.Body, budget: b}, *r
	metered.Body = body
	defer func() { b.giveBack(body.taken) }()
	return handle(w, &metered)
}

// send writes an answer, which counts until the client has taken it. It calls
// accepted first, unless it refuses.
func (b *budget) send(w http.ResponseWriter, answer []byte, accepted func()) *refusal {
	if owed := int64(len(answer) - freeBytes); owed > 0 {
		if !b.take(owed) {
			return unreadable(errBusy)
		}
		defer b.giveBack(owed)
	}
	accepted()
	w.Header()["Content-Type"] = jsonType
	_, _ = w.Write(answer) // fails only when the client has gone
	return nil
}
