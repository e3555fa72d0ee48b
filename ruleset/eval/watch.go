package eval

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/neurorule/nrhost/ruleset"
)

// WatchOptions say how a [Watcher] follows its file.
type WatchOptions struct {
	// Interval is the time between looks at the file. Zero means a second, and
	// a negative one leaves all reloading to [Watcher.Reload].
	Interval time.Duration

	// Options are those of each engine.
	Options []Option

	// Accept sees each engine, the first too, before it is put to use, and
	// refuses it with an error. It is the place to call [Bind] again.
	Accept func(*Engine) error

	// OnReload hears of each change to the file: the engine now in use, and the
	// error if that is still the old one. Calls of Accept and OnReload never
	// overlap, and must not call Reload.
	OnReload func(*Engine, error)
}

// A Watcher follows a rule file, and keeps the last good rules when the file
// is broken or gone. It is safe to share.
type Watcher struct {
	path    string
	options WatchOptions
	engine  atomic.Pointer[Engine]

	mu     sync.Mutex
	stamp  os.FileInfo // of the file last read; nil if that failed
	readAt time.Time
	seen   string // the version last read, or why there was none
	failed error  // why that is not the one in use
}

// Watch loads the rule file at path, and follows it until the context ends.
// It fails if the first load does, so there are always rules to decide by.
//
// It polls, which works on every file system and sees a write in place, a
// rename over the file, and a swapped symlink anywhere in the path.
func Watch(ctx context.Context, path string, options WatchOptions) (*Watcher, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file, so it cannot be read again", path)
	}
	w := &Watcher{path: path, options: options}
	w.load(true)
	if w.failed != nil {
		return nil, w.failed
	}
	if options.Interval == 0 {
		options.Interval = time.Second
	}
	if options.Interval > 0 {
		go w.poll(ctx, options.Interval)
	}
	return w, nil
}

// Engine returns the last good rules. Ask again for each record or batch.
func (w *Watcher) Engine() *Engine { return w.engine.Load() }

// Reload reads the file now. After an error the old rules stay in use.
func (w *Watcher) Reload() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.reload(true)
	return w.failed
}

func (w *Watcher) poll(ctx context.Context, interval time.Duration) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	var before os.FileInfo
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		now, _ := os.Stat(w.path) // load reports the error
		w.mu.Lock()
		if w.mayHaveChanged(now) && !beingWritten(before, now, w.stamp) {
			w.reload(false)
		}
		w.mu.Unlock()
		before = now
	}
}

// mayHaveChanged distrusts a stamp taken just after a write, because a second
// write within the file system's tick leaves the time as it was.
func (w *Watcher) mayHaveChanged(now os.FileInfo) bool {
	const coarsestTick = 2 * time.Second
	return !sameStamp(w.stamp, now) || w.readAt.Sub(w.stamp.ModTime()).Abs() < coarsestTick
}

// beingWritten reports a write in place since the last look. Such a file is
// left until it rests, as its first part may be valid and mean something else.
func beingWritten(before, now, loaded os.FileInfo) bool {
	inPlace := now != nil && loaded != nil && os.SameFile(now, loaded)
	return inPlace && !sameStamp(before, now)
}

func sameStamp(a, b os.FileInfo) bool {
	return a != nil && b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (w *Watcher) reload(retry bool) {
	if w.load(retry) && w.options.OnReload != nil {
		w.options.OnReload(w.Engine(), w.failed)
	}
}

// load reports whether it found something new. With retry, a file that failed
// before counts as new.
func (w *Watcher) load(retry bool) bool {
	data, err := w.read()
	seen := ruleset.VersionOf(data)
	if err != nil {
		seen = err.Error()
	}
	if seen == w.seen && (w.failed == nil || !retry) {
		return false
	}
	if err == nil {
		err = w.use(data)
	}
	w.seen, w.failed = seen, err
	return true
}

func (w *Watcher) read() ([]byte, error) {
	w.stamp, w.readAt = nil, time.Now()
	f, err := os.Open(w.path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if w.stamp, err = f.Stat(); err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(f, ruleset.MaxFileBytes+1))
}

func (w *Watcher) use(data []byte) error {
	engine, err := read(bytes.NewReader(data), w.path, w.options.Options)
	if err == nil && w.options.Accept != nil {
		err = w.options.Accept(engine)
	}
	if err == nil {
		w.engine.Store(engine)
	}
	return err
}
