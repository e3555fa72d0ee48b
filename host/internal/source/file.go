package source

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

// Stdin is the path that stands for Options.Stdin.
const Stdin = "-"

// A File is bytes on disk, or a stream that can be read once.
type File struct {
	Disk *io.SectionReader // nil for a stream

	table  *Table
	magic  string // the first few bytes
	stream io.Reader
}

// OpenFile opens a path, which the table closes.
func (t *Table) OpenFile(ctx context.Context, path string) (*File, error) {
	f, err := t.openFile(ctx, path)
	if err == nil {
		return f, nil
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return nil, fmt.Errorf("cannot read %s: %w", t.Name, err)
}

func (t *Table) openFile(ctx context.Context, path string) (*File, error) {
	if path == Stdin {
		return t.OpenStream(ctx, cmp.Or[io.Reader](t.Options.Stdin, os.Stdin))
	}
	opened, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	t.OnClose(opened.Close)
	info, err := opened.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return t.OpenStream(ctx, opened)
	}
	f := &File{table: t, Disk: io.NewSectionReader(opened, 0, info.Size())}
	t.Rereadable = true
	return f, f.readMagic(bufio.NewReader(f.reader()))
}

// OpenStream reads from r, but stops waiting for it when ctx ends.
func (t *Table) OpenStream(ctx context.Context, r io.Reader) (*File, error) {
	out, in := io.Pipe()
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	stop := context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	t.OnClose(func() error { stop(); return out.Close() })
	buffered := bufio.NewReader(out)
	f := &File{table: t, stream: buffered}
	return f, f.readMagic(buffered)
}

func (f *File) readMagic(r *bufio.Reader) error {
	const longestMagic = 16
	magic, err := r.Peek(longestMagic)
	f.magic = string(magic)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// StartsWith reports whether the file starts with a few bytes.
func (f *File) StartsWith(magic string) bool { return strings.HasPrefix(f.magic, magic) }

// Gzipped reports whether the file is packed with gzip.
func (f *File) Gzipped() bool { return f.StartsWith("\x1f\x8b") }

// reader returns the bytes of a file on disk from the start, and what is left
// of a stream.
func (f *File) reader() io.Reader {
	if f.Disk == nil {
		return f.stream
	}
	return io.NewSectionReader(f.Disk, 0, f.Disk.Size())
}

// unpacked is reader, through gzip if need be.
func (f *File) unpacked() (io.Reader, error) {
	if f.Gzipped() {
		return gzip.NewReader(f.reader())
	}
	return bufio.NewReaderSize(f.reader(), 64<<10), nil
}

// Spool copies a stream to a temporary file, which makes its table Rereadable.
func (f *File) Spool() error {
	if f.Disk != nil {
		return nil
	}
	t := f.table
	temporary, err := t.CreateTemp()
	if err != nil {
		return t.Errorf("%w", err)
	}
	size, err := io.Copy(temporary, f.stream)
	if err != nil {
		return t.Errorf("%w", err)
	}
	f.Disk, t.Rereadable = io.NewSectionReader(temporary, 0, size), true
	return nil
}

// CreateTemp returns a temporary file that lasts until the table is closed.
func (t *Table) CreateTemp() (*os.File, error) {
	temporary, err := os.CreateTemp("", "nrhost-table-*")
	if err != nil {
		return nil, err
	}
	// Where an open file can be removed, even a killed process leaves none.
	if os.Remove(temporary.Name()) != nil {
		t.OnClose(func() error { return os.Remove(temporary.Name()) })
	}
	t.OnClose(temporary.Close)
	return temporary, nil
}
