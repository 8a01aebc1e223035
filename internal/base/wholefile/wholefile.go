// Package wholefile writes a file so that nobody sees it half written, and a
// failure leaves what was there.
package wholefile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write lets write fill a new file beside the one at path, or beside the one that
// path links to, and then moves it into place. A file that was there passes its
// permissions on, and otherwise they are perm less the umask. A read-only one is
// refused, since that is how version control marks a file that isn't checked out. A
// pipe or a device is written to as it is.
func Write(path string, perm fs.FileMode, write func(*os.File) error) error {
	info, err := os.Stat(path)
	replaces := err == nil
	if replaces && !info.Mode().IsRegular() {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(write(f), f.Close())
	} else if replaces {
		if perm = info.Mode().Perm(); perm&0o200 == 0 {
			return &fs.PathError{Op: "write", Path: path, Err: fs.ErrPermission}
		}
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".kbd-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	defer os.Remove(draft.Name())
	if replaces {
		err = draft.Chmod(perm) // The umask may have narrowed them.
	}
	if err := cmp.Or(err, write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
