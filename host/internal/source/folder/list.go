package folder

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
)

// A File is one part of a table.
type File struct {
	Path string
	Name string      // for messages
	Keys [][2]string // the key and value of each key=value folder above it
}

// List returns the files at a path, in order. It passes over the hidden, empty
// and marker files that Spark and others leave in a folder.
func List(root string) ([]File, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []File{{Path: root, Name: phrase.Printable(root)}}, nil //nolint:nilerr // opening it gives the error
	}
	return list(root, "", nil)
}

func list(root, within string, keys [][2]string) (files []File, err error) {
	entries, err := os.ReadDir(filepath.Join(root, within))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(sortKey(a.Name()), sortKey(b.Name())) })
	for _, entry := range entries {
		name := filepath.Join(within, entry.Name())
		if entry.Name() == "_delta_log" || entry.Name() == ".hoodie" {
			return nil, fmt.Errorf("%s keeps a log of which files are still part of the table; write its rows out as plain Parquet", entry.Name())
		}
		if IsMarker(entry.Name()) {
			continue
		}
		info, err := os.Stat(filepath.Join(root, name))
		switch {
		case err != nil:
			return nil, err
		case info.IsDir():
			below, err := list(root, name, withKey(keys, entry.Name()))
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		case info.Mode().IsRegular() && info.Size() > 0:
			files = append(files, File{filepath.Join(root, name), phrase.Printable(name), keys})
		}
	}
	return files, nil
}

// IsMarker reports whether a file's name says that it holds no rows.
func IsMarker(name string) bool {
	return name[0] == '.' || name[0] == '_' && !strings.Contains(name, "=") || strings.HasPrefix(name, "~$") ||
		strings.HasSuffix(name, ".crc") || strings.HasSuffix(name, "$folder$") || name == "Thumbs.db" || name == "desktop.ini"
}

// withKey adds the key and value in a folder's name, if it has them.
func withKey(keys [][2]string, name string) [][2]string {
	key, value, found := strings.Cut(name, "=")
	if !found || key == "" {
		return keys
	}
	if value == "__HIVE_DEFAULT_PARTITION__" || value == "NULL" {
		value = ""
	}
	return append(slices.Clip(keys), [2]string{unescape(key), unescape(value)})
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// sortKey puts its length before each run of digits, so that part-2 comes before part-10.
func sortKey(name string) string {
	var key []byte
	for name != "" {
		length := len(name) - len(strings.TrimLeft(name, "0123456789"))
		if length > 0 {
			key = append(key, '0', byte(length))
		}
		key, name = append(key, name[:max(length, 1)]...), name[max(length, 1):]
	}
	return string(key)
}
