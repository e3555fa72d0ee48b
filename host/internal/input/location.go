package input

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/host/internal/source/database"
	"github.com/neurorule/nrhost/host/internal/source/folder"
	"github.com/neurorule/nrhost/internal/phrase"
)

// A table's location is Stdin, the path of a file or a folder, a pattern of
// paths, the address of a database, or what [Several] makes of some paths.

// between parts several paths, none of which can hold it.
const between = "\x00"

// Several returns the location of a table that is in several files or folders.
func Several(paths ...string) string { return strings.Join(paths, between) }

// Files returns the files on this machine that a location stands for.
func Files(location string) (paths []string) {
	if database.IsAddress(location) {
		return nil
	}
	files, _ := listFiles(location) // reading the table gives the error
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

// IsDatabase reports whether a location is a server's address or a SQLite file.
func IsDatabase(location string) bool {
	if info, err := os.Stat(location); err != nil || !info.Mode().IsRegular() {
		return database.IsAddress(location)
	}
	var t source.Table
	defer t.Close()
	f, err := t.OpenFile(context.Background(), location)
	return err == nil && f.StartsWith(sqliteMagic)
}

const sqliteMagic = "SQLite format 3\x00"

// Name returns a short name for a table, which can be passed on: it has no folder and no password.
func Name(location string) string {
	switch paths := strings.Split(location, between); {
	case location == Stdin:
		return "standard input"
	case database.IsAddress(location):
		return path.Base(database.Name(location))
	case len(paths) > 1:
		return fmt.Sprintf("%s and %d more", filepath.Base(paths[0]), len(paths)-1)
	}
	return filepath.Base(location)
}

// fullName is what messages call a table.
func fullName(location string) string {
	switch paths := strings.Split(location, between); {
	case location == Stdin:
		return "stdin"
	case database.IsAddress(location):
		return database.Name(location)
	case len(paths) > 1:
		return fmt.Sprintf("%s and %d more", phrase.Printable(paths[0]), len(paths)-1)
	}
	return phrase.Printable(location)
}

// listFiles returns the files of a table. After an error, it returns those found so far.
func listFiles(location string) (files []folder.File, err error) {
	for pattern := range strings.SplitSeq(location, between) {
		for _, path := range expand(pattern) {
			listed, err := folder.List(path)
			if err != nil {
				return files, err
			}
			files = append(files, listed...)
		}
	}
	seen := map[string]bool{}
	for _, file := range files {
		absolute, _ := filepath.Abs(file.Path)
		if seen[absolute] {
			return files, fmt.Errorf("%s is named twice", phrase.Printable(file.Path))
		}
		seen[absolute] = true
	}
	return files, nil
}

// expand returns the paths that a pattern matches, unless it is a path itself.
func expand(pattern string) []string {
	if _, err := os.Lstat(pattern); err != nil {
		if matches, _ := filepath.Glob(pattern); matches != nil {
			return slices.DeleteFunc(matches, func(path string) bool {
				info, err := os.Stat(path)
				return folder.IsMarker(filepath.Base(path)) || err == nil && info.Mode().IsRegular() && info.Size() == 0
			})
		}
	}
	return []string{pattern}
}
