// Package safefile writes files whole or not at all.
package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Write replaces the file at path with what fill writes. If anything fails, the
// old file stays as it was. The file keeps its mode, and a symbolic link stays
// a link to it. A device or a pipe is written directly. Nothing is buffered.
func Write(path string, fill func(io.Writer) error) error {
	to, err := locateWritable(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	if to.stream {
		stream, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return cannotWrite(path, err)
		}
		defer stream.Close()
		return (&writer{file: stream, path: path}).fill(fill, stream.Close)
	}
	draft, err := newDraft(to)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer draft.Cleanup() //nolint:errcheck // there is nothing more to do about it
	return (&writer{file: draft, path: path}).fill(fill, draft.CloseAtomicallyReplace)
}

// WriteBytes is Write for text that is already in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Check returns the error that Write would start with, and changes nothing. It
// lets a command refuse before long work.
func Check(path string) error {
	to, err := locateWritable(path)
	if err != nil || to.stream {
		return cannotWrite(path, err)
	}
	draft, err := newDraft(to)
	if err == nil {
		err = draft.Cleanup()
	}
	return cannotWrite(path, err)
}

// locateWritable refuses a read-only file, which a rename would replace.
func locateWritable(path string) (destination, error) {
	to, err := locate(path)
	if err != nil || to.old == nil {
		return to, err
	}
	old, err := os.OpenFile(to.path, os.O_WRONLY, 0)
	if err != nil {
		return to, err
	}
	return to, old.Close()
}

// A writer names the user's path in its errors, and remembers the first in
// case fill overlooks it.
type writer struct {
	file io.Writer
	path string
	err  error
}

func (w *writer) Write(data []byte) (n int, err error) {
	if w.err == nil {
		n, err = w.file.Write(data)
		w.err = cannotWrite(w.path, err)
	}
	return n, w.err
}

func (w *writer) fill(fill func(io.Writer) error, finish func() error) error {
	err := fill(w)
	if w.err != nil || err != nil {
		return cmp.Or(w.err, err)
	}
	return cannotWrite(w.path, finish())
}

// cannotWrite puts the user's path in place of a draft's. It keeps nil.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
