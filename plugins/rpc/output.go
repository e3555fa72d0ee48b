package rpc

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/neurorule/nrhost/internal/phrase"
)

// firstLine takes a plugin's stdout. It keeps the first line, which should be
// the handshake, passes it on to go-plugin, and drops the rest.
type firstLine struct {
	reader *io.PipeReader
	writer *io.PipeWriter
	line   []byte
	ended  bool
}

func (f *firstLine) Write(data []byte) (int, error) {
	const longest = 16 << 10 // a handshake may hold a certificate
	if f.ended {
		return len(data), nil
	}
	part, _, found := bytes.Cut(data, []byte("\n"))
	f.line = append(f.line, part...)
	f.ended = found || len(f.line) > longest
	if f.ended {
		_, _ = fmt.Fprintf(f.writer, "%s\n", f.line) // go-plugin reads until the end
	}
	return len(data), nil
}

func (f *firstLine) text() string { return strings.TrimSpace(string(f.line)) }

// tail keeps the end of a plugin's stderr.
type tail struct {
	mutex sync.Mutex
	kept  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	const keep = 64 << 10
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.kept = append(t.kept, data...)
	if len(t.kept) > 2*keep {
		t.kept = slices.Delete(t.kept, 0, len(t.kept)-keep)
	}
	return len(data), nil
}

// excerpt returns the end of an error message: the last lines, or the first
// lines of a Go panic, whose cause comes before its long trace.
func (t *tail) excerpt() string {
	const shown, width = 20, 300
	t.mutex.Lock()
	text := strings.TrimSpace(string(t.kept))
	t.mutex.Unlock()
	if text == "" {
		return ""
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n")
	first := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
	})
	if first < 0 {
		first = max(0, len(lines)-shown)
	}
	var excerpt strings.Builder
	excerpt.WriteString("; its stderr says:")
	for _, line := range lines[first:min(len(lines), first+shown)] {
		fmt.Fprintf(&excerpt, "\n  %.*s", width, phrase.Printable(line))
	}
	return excerpt.String()
}
