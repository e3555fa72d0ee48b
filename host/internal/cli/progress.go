package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins"
)

const (
	barDelay     = 500 * time.Millisecond // quick work shows nothing
	lineInterval = 5 * time.Second
)

// A progress shows long work on stderr: a bar at a terminal, and elsewhere a
// plain line now and then. It is safe for concurrent use.
type progress struct {
	out      io.Writer
	terminal bool

	mu   sync.Mutex
	last time.Time // the start, or the last line
	bar  *progressbar.ProgressBar
}

func newProgress(cmd *cobra.Command) *progress {
	file, isFile := cmd.ErrOrStderr().(*os.File)
	return &progress{out: cmd.ErrOrStderr(), terminal: isFile && term.IsTerminal(int(file.Fd())), last: time.Now()}
}

// stage returns a reporter for work of a single stage.
func (p *progress) stage(name string) func(done float64) {
	return func(done float64) { p.step(plugins.Progress{Stage: name, Done: done}) }
}

func (p *progress) step(step plugins.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	stage, percent := phrase.Printable(step.Stage), max(0, min(int(100*step.Done), 99))
	switch waited := time.Since(p.last); {
	case !p.terminal && waited >= lineInterval:
		fmt.Fprintf(p.out, "%s: %d%%\n", stage, percent)
		p.last = time.Now()
	case p.terminal && waited >= barDelay:
		if p.bar == nil {
			p.bar = progressbar.NewOptions(100, progressbar.OptionSetWriter(p.out), progressbar.OptionSetWidth(30),
				progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
				progressbar.OptionThrottle(50*time.Millisecond))
		}
		p.bar.Describe(fmt.Sprintf("%-8s", stage))
		_ = p.bar.Set(percent) // a bar that cannot be drawn must not stop the work
	}
}

// finish takes the bar away.
func (p *progress) finish() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
