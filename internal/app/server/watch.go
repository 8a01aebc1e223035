package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/memory"
	"github.com/kbd/kbd/world"
)

// A Watch has a live world follow a file.
type Watch struct {
	ID, Path string
	// AllowLoss lets a save through that has no place for some of the world's state.
	AllowLoss bool
}

const (
	watchInterval = 100 * time.Millisecond
	// maxLogged is how many mistakes or changes of one save reach the log.
	maxLogged = 20
)

// A watcher polls, which works alike on every system and file system, and with editors that save by renaming.
type watcher struct {
	Watch
	host    *host.Host
	adviser *adviser
	log     *slog.Logger

	paths  []string // of the file and all that it includes
	stamps []fileStamp
	// seen is of the files' contents at the last look, and tried of those at the last attempt.
	seen, tried [sha256.Size]byte
	// saved has the files' stamps when those contents were last found saved.
	saved   []fileStamp
	applied *world.File
}

// watchFiles starts or updates each watched world, and keeps it up to date until the server closes.
func (s *Server) watchFiles() error {
	if len(s.config.Watches) > 0 && s.host.Shared() {
		return errors.New("--watch is for one machine, and can't be used with --redis")
	}
	for _, watch := range s.config.Watches {
		ctx, stop := context.WithCancel(context.Background())
		w := &watcher{Watch: watch, host: s.host, adviser: s.adviser, log: s.log.With("world", watch.ID, "file", watch.Path)}
		// A world that was kept from an earlier run goes on as it is, if the file doesn't fit it.
		if err := w.apply(ctx); errors.Is(err, errKept) {
			w.complain(err)
		} else if err != nil {
			stop()
			return err
		}
		stopped := make(chan struct{})
		go func() {
			defer close(stopped)
			w.run(ctx)
		}()
		s.onClose(func() error { stop(); <-stopped; return nil })
	}
	return nil
}

func (w *watcher) run(ctx context.Context) {
	for ticks := time.Tick(watchInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		// Contents that differ from the last look's may be half written.
		if before := w.seen; w.look() == before && (before != w.tried || w.isWantedBack(ctx)) {
			if err := w.apply(ctx); err != nil && ctx.Err() == nil {
				w.complain(err)
			}
		}
	}
}

// isWantedBack reports whether a file has been saved without a change, and the world is gone.
func (w *watcher) isWantedBack(ctx context.Context) bool {
	if slices.EqualFunc(w.stamps, w.saved, func(a, b fileStamp) bool { a.settled = b.settled; return a == b }) {
		return false
	}
	w.saved = w.stamps
	return errors.Is(w.host.Locate(ctx, w.ID), host.ErrNotFound)
}

// look reads the files only if they may have changed.
func (w *watcher) look() [sha256.Size]byte {
	stamps := convert(w.paths, stampOf)
	if !slices.Equal(stamps, w.stamps) || slices.ContainsFunc(stamps, func(s fileStamp) bool { return !s.settled }) {
		hash := sha256.New()
		for i, path := range w.paths {
			file, err := os.Open(path)
			if err == nil {
				_, err = io.CopyN(hash, file, stamps[i].size)
				file.Close()
			}
			fmt.Fprintln(hash, path, err)
		}
		w.stamps, w.seen = stamps, [sha256.Size]byte(hash.Sum(nil))
	}
	return w.seen
}

var errKept = errors.New("the live world can't take these rules")

func (w *watcher) apply(ctx context.Context) error {
	return memory.Catch(func() error { return w.load(ctx) })
}

func (w *watcher) load(ctx context.Context) error {
	// The look comes before the reading, so that a save in between is noticed.
	w.paths, w.stamps = world.Paths(w.Path), nil
	w.tried = w.look()
	w.saved = w.stamps
	file, err := world.Load(w.Path)
	if err != nil {
		return err
	}
	baked, err := w.adviser.bake(file)
	if err != nil {
		return err
	}
	fresh, err := engine.New(baked.File, engine.Options{})
	if err != nil {
		return err
	}
	logEach(w.log, slog.LevelWarn, "warning", convert(baked.Warnings, problemLine))
	if w.applied == nil {
		if w.applied, err = w.host.WatchedFile(ctx, w.ID); err != nil {
			w.log.Warn("edits to the level that were made while the server was down can't be told from play", "error", err)
		}
	}
	done, err := w.host.Migrate(ctx, w.ID, host.Migration{File: baked.File, MigrationOptions: engine.MigrationOptions{Previous: w.applied, AllowLoss: w.AllowLoss}})
	switch {
	case errors.Is(err, host.ErrNotFound):
		if _, _, err := w.host.Put(ctx, w.ID, fresh, host.Beginning{}); err != nil {
			return err
		}
		w.log.Info("started a world from its file")
	case err != nil:
		return fmt.Errorf("%w: %w", errKept, err)
	default:
		w.log.Info("put the file's rules into the live world", "tick", done.Tick, "changes", len(done.Changes))
		logEach(w.log, slog.LevelInfo, "change", convert(done.Changes, engine.Change.String))
	}
	w.applied = baked.File
	if err := w.host.KeepWatchedFile(ctx, w.ID, baked.File); err != nil {
		w.log.Warn("the file can't be kept for the next run to compare with", "error", err)
	}
	return nil
}

func (w *watcher) complain(err error) {
	const stays = "the world stays as it was"
	if loss, ok := errors.AsType[*worldapi.LossError](err); ok {
		w.log.Error(stays + ": the file has no place for some of its state; let that go with --watch-allow-loss, or delete the world and save again")
		lost := slices.DeleteFunc(loss.Report.Changes, func(c engine.Change) bool { return c.Kind != engine.ChangeLost })
		logEach(w.log, slog.LevelError, "change", convert(lost, engine.Change.String))
	} else if mistakes, ok := errors.AsType[world.Problems](err); ok {
		w.log.Error(stays + ": the file has mistakes")
		logEach(w.log, slog.LevelError, "mistake", convert(mistakes, problemLine))
	} else {
		w.log.Error(stays, "error", err)
	}
}

func problemLine(p world.Problem) string { return p.Pos.String() + ": " + p.Message }

func logEach(log *slog.Logger, level slog.Level, what string, lines []string) {
	for _, line := range lines[:min(len(lines), maxLogged)] {
		log.Log(context.Background(), level, what, "detail", line)
	}
}
