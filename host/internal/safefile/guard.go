package safefile

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
)

// Stream is the path that stands for stdin among inputs, and stdout among outputs.
const Stream = "-"

// Guard lets a command refuse before long work. It refuses an output that would
// destroy an input or another output, or that cannot be written. A standard
// stream counts as the file, if any, to which the shell has redirected it.
func Guard(inputs, outputs []string) error {
	for i, out := range outputs {
		if err := Distinct(out, inputs...); err != nil {
			return err
		}
		if slices.ContainsFunc(outputs[:i], func(earlier string) bool { return Same(earlier, out) }) {
			return fmt.Errorf("two outputs would go to the same place, %s; give each its own file", out)
		}
		if out == Stream {
			continue
		}
		if err := Check(out); err != nil {
			return err
		}
	}
	return nil
}

// Distinct refuses an output that is one of a command's input files.
func Distinct(out string, inputs ...string) error {
	target, outName := regularFile(out, os.Stdout, "to stdout")
	if target == nil {
		return nil
	}
	for _, input := range inputs {
		if source, name := regularFile(input, os.Stdin, "on stdin"); source != nil && os.SameFile(source, target) {
			return fmt.Errorf("writing %s would destroy the input %s; choose another file", outName, name)
		}
	}
	return nil
}

// regularFile returns nil if the path leads to nothing, or to a device or a pipe.
func regularFile(path string, stream *os.File, streamName string) (info fs.FileInfo, name string) {
	info, err := os.Stat(path)
	if path == Stream {
		info, err = stream.Stat()
		path = streamName
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil, path
	}
	return info, path
}

// Same reports whether writing one path would replace what was written to the
// other. Neither file need exist yet.
func Same(a, b string) bool {
	first, errA := locate(a)
	second, errB := locate(b)
	if errA != nil || errB != nil || first.stream || second.stream {
		return false
	}
	return first.path == second.path || first.old != nil && second.old != nil && os.SameFile(first.old, second.old)
}
