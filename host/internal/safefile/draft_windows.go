package safefile

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
)

// A draft stands in for renameio's PendingFile, which is not built for Windows.
type draft struct {
	*os.File
	path string
}

func newDraft(to destination) (*draft, error) {
	file, err := os.CreateTemp(filepath.Dir(to.path), ".nrhost-")
	return &draft{file, to.path}, err
}

func (d *draft) CloseAtomicallyReplace() error {
	if err := cmp.Or(d.Sync(), d.Close()); err != nil {
		return err
	}
	return os.Rename(d.Name(), d.path)
}

func (d *draft) Cleanup() error { return errors.Join(d.Close(), os.Remove(d.Name())) }
