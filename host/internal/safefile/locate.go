package safefile

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A destination is what a path leads to.
type destination struct {
	path   string      // absolute, with no symbolic links
	old    fs.FileInfo // nil for a new file
	stream bool        // a device, a pipe or an open descriptor, which cannot be replaced
}

func locate(path string) (destination, error) {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return destination{}, err
	case old.IsDir():
		return destination{}, errors.New("it is a folder")
	case !old.Mode().IsRegular():
		return destination{stream: true}, nil
	}
	// Links are followed one by one, as the last may lead to no file yet. Stat
	// has ruled out a loop.
	for {
		dir, name := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(cmp.Or(dir, "."))
		if errors.Is(err, fs.ErrNotExist) {
			return destination{}, errors.New("its folder does not exist")
		} else if err != nil {
			return destination{}, err
		}
		// /dev/stdout may lead to a file that the shell is appending to.
		if dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") {
			return destination{stream: true}, nil
		}
		path = filepath.Join(dir, name)
		target, notLink := os.Readlink(path)
		if notLink != nil {
			path, err = filepath.Abs(path)
			return destination{path: path, old: old}, err
		}
		path = target
		if !filepath.IsAbs(target) {
			path = dir + string(filepath.Separator) + target // Join would resolve ".." before the links
		}
	}
}
