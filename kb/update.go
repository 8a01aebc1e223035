package kb

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
)

// update runs change as the only writer of a knowledge folder. If there is no generation afterwards, it removes
// the lock and the folders that it made.
func update(ctx context.Context, dir string, progress Progress, change func(*generation) error) error {
	missing := missingFolders(dir)
	lock, err := lockFolder(ctx, dir, progress)
	if err != nil {
		return err
	}
	defer lock.Close()
	g, err := sweep(dir)
	if err != nil {
		return err
	}
	err = change(g)
	// What this sweep misses, the next writer gets.
	if left, _ := sweep(dir); left != nil && left.number == 0 {
		// Windows deletes a file only once nobody has it open.
		if os.Remove(lock.Path()) != nil && runtime.GOOS == "windows" && lock.Close() == nil {
			_ = os.Remove(lock.Path())
		}
		for _, folder := range missing {
			_ = os.Remove(folder) // It stays if anything has been put in it.
		}
	}
	return err
}

// missingFolders lists dir and those of its parents that don't exist, deepest first.
func missingFolders(dir string) (missing []string) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}

// lockFolder makes dir and waits to be its only writer. The system drops the
// lock when its holder dies, however it dies.
func lockFolder(ctx context.Context, dir string, progress Progress) (*flock.Flock, error) {
	const (
		pause = 50 * time.Millisecond
		// A writer that fails may delete the folder, so retry a few times.
		maxLosses = 20
	)
	for losses, waiting := 0, false; ; {
		lock, err := tryLock(dir)
		switch {
		case lock != nil:
			return lock, nil
		case errors.Is(err, fs.ErrNotExist) && losses < maxLosses:
			losses++
			continue
		case isBeingDeleted(err) && losses < maxLosses:
			losses++
		case err != nil:
			return nil, err
		case !waiting:
			waiting = true
			progress.report("waiting for another import", 0, 0)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// isBeingDeleted reports whether an error is one that Windows gives briefly while a file is being deleted.
func isBeingDeleted(err error) bool {
	const sharingViolation = syscall.Errno(32)
	return runtime.GOOS == "windows" && (errors.Is(err, sharingViolation) || errors.Is(err, fs.ErrPermission))
}

// tryLock returns nil and no error if another writer has the lock.
func tryLock(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	// While this is open, no later file of the same name can pass for it.
	file, err := os.OpenFile(lock.Path(), os.O_CREATE|os.O_RDONLY, 0o666)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	// The last holder may have deleted the file after it was opened here.
	held, heldErr := file.Stat()
	named, namedErr := os.Stat(lock.Path())
	if err := errors.Join(heldErr, namedErr); err != nil || !os.SameFile(held, named) {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

// sweep returns the current generation, having deleted what that doesn't use:
// replaced sources, and the remains of failed imports. Readers that still have
// such files open keep their contents; on Windows they keep the files too,
// until a later sweep.
func sweep(dir string) (*generation, error) {
	var current *generation
	if err := withGeneration(dir, func(g *generation) error { current = g; return nil }); err != nil {
		return nil, err
	}
	// The generation before stays, so that a listing made during a change can't come up empty.
	before, _ := readGeneration(dir, max(current.number, 1)-1)
	entries, err := os.ReadDir(dir)
	// Sources are deleted before scratch folders, since checkLatest takes an unlisted source with no scratch
	// folder for damage.
	for _, entry := range slices.Backward(entries) {
		name := entry.Name()
		old := generationNumber(name) > 0 && generationNumber(name)+1 < current.number
		if old || strings.HasPrefix(name, scratchPrefix) {
			_ = os.RemoveAll(filepath.Join(dir, name))
		} else if strings.HasPrefix(name, sourcePrefix) && !current.uses(name) {
			retire(filepath.Join(dir, name), before.uses(name))
		}
	}
	return current, err
}

func (g *generation) uses(folder string) bool {
	return g != nil && slices.ContainsFunc(g.Sources, func(s *storedSource) bool { return s.Folder == folder })
}

// retire deletes a source's files. Its folder stays while a reader may be opening
// it, since Badger ends the process if it can't list that.
func retire(folder string, wasCurrent bool) {
	const maxOpenTime = time.Minute
	files, _ := os.ReadDir(folder)
	info, err := os.Stat(folder)
	if isFresh := err == nil && len(files) == 0 && time.Since(info.ModTime()) < maxOpenTime; !wasCurrent && !isFresh {
		_ = os.RemoveAll(folder)
		return
	}
	for _, file := range files {
		_ = os.Remove(filepath.Join(folder, file.Name()))
	}
}
