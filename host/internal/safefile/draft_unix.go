//go:build unix

package safefile

import (
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

func newDraft(to destination) (*renameio.PendingFile, error) {
	draft, err := renameio.NewPendingFile(to.path,
		renameio.WithTempDir(filepath.Dir(to.path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err == nil && to.old != nil {
		// Not every user may give a file away, but a member of its group may keep that.
		owner := to.old.Sys().(*syscall.Stat_t)
		_ = draft.Chown(-1, int(owner.Gid))
		_ = draft.Chown(int(owner.Uid), -1)
	}
	return draft, err
}
