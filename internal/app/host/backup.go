package host

import (
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/jsonlimit"
	"github.com/kbd/kbd/internal/base/memory"
)

// maxEntryBytes bounds one entry of a backup, unpacked.
const maxEntryBytes = 512 << 20

// backupShape bounds what its bytes can stand for in memory. A journal's records are
// a few thousand for each world, and the corrections are one list.
var backupShape = jsonlimit.Limits{Depth: 3, Items: 1_000_000, Total: 10_000_000, Run: maxEntryBytes, Lists: map[string]int{"journal": 1_000_000}}

// A backup is a gzip stream of JSON values: a header, entries, and an entry that ends it.
type backupHeader struct {
	Format int `json:"kbd_backup"`
}

// An entry is a world, a library, the store's corrections, or one of the [Files].
type entry struct {
	World       string     `json:"world,omitempty"`
	Snapshot    []byte     `json:"snapshot,omitempty"`
	Journal     [][]byte   `json:"journal,omitempty"`
	Library     string     `json:"library,omitempty"`
	Watched     []byte     `json:"watched,omitempty"` // The file that the world last took from --watch.
	File        string     `json:"file,omitempty"`
	Text        []byte     `json:"text,omitempty"`
	Corrections [][]string `json:"corrections,omitempty"`
	End         bool       `json:"end,omitempty"`
}

// writeBackup writes a backup of the entries that fill adds. After an error it has
// no end, so that it can't be taken for a whole one.
func writeBackup(out io.Writer, fill func(add func(entry) error) error) error {
	packed, _ := gzip.NewWriterLevel(out, gzip.BestSpeed) // The level is valid.
	enc := json.NewEncoder(packed)
	err := enc.Encode(backupHeader{store.Format})
	if err == nil {
		err = fill(func(e entry) error { return enc.Encode(e) })
	}
	if err != nil {
		return err
	}
	return cmp.Or(enc.Encode(entry{End: true}), packed.Close())
}

// openBackup reads as far as the header.
func openBackup(in io.Reader) (dec *json.Decoder, limited *io.LimitedReader, header backupHeader, _ error) {
	unpacked, err := gzip.NewReader(in)
	if err != nil {
		return nil, nil, header, refuse(ErrInvalid, "this is not a backup of kbd's")
	}
	limited = &io.LimitedReader{R: unpacked, N: 1 << 20}
	dec = json.NewDecoder(backupShape.Reader(limited))
	if err := dec.Decode(&header); err != nil || header.Format < 1 {
		return nil, nil, header, refuse(ErrInvalid, "this is not a backup of kbd's, or its start is damaged")
	}
	return dec, limited, header, nil
}

// IsBackup reports whether something starts as a backup of any release does.
func IsBackup(in io.Reader) bool {
	_, _, _, err := openBackup(in)
	return err == nil
}

// readBackup calls each for the entries of a backup. Only a nil error says that it was whole.
func readBackup(in io.Reader, each func(entry) error) error {
	dec, limited, header, err := openBackup(in)
	if err != nil {
		return err
	} else if header.Format > store.Format {
		return refuse(ErrInvalid, "the backup can't be read: %v", &store.FormatError{Found: strconv.Itoa(header.Format)})
	}
	reserving := &memory.Reader{R: limited.R}
	defer reserving.Release()
	limited.R = reserving
	for n := 1; ; n++ {
		var e entry
		limited.N = maxEntryBytes
		err := dec.Decode(&e)
		reserving.Release()
		if err == nil && e.End {
			if _, err = dec.Token(); errors.Is(err, io.EOF) { // The checksum comes last.
				return nil
			}
			err = cmp.Or(err, errors.New("something follows its end"))
		}
		if limited.N == 0 {
			return refuse(ErrInvalid, "entry %d of the backup is over the limit of %d MiB", n, maxEntryBytes>>20)
		} else if err != nil {
			return refuse(ErrInvalid, "the backup is cut short or damaged at entry %d: %v", n, err)
		}
		if err := each(e); err != nil {
			return err
		}
	}
}

// Backup writes all that a store holds, bar the worlds' events, and the files beside it. The store
// may be in use: each world is as it was after some step, and has all that was acknowledged
// before the call. It fails if a part of that is damaged.
func Backup(ctx context.Context, s store.Store, files Files, out io.Writer) error {
	return writeBackup(out, func(add func(entry) error) error { return eachEntry(ctx, s, files, add) })
}

func eachEntry(ctx context.Context, s store.Store, files Files, add func(entry) error) error {
	if err := files.entries(add); err != nil {
		return refuse(ErrConflict, "a file of corrections or facts can't be backed up: %v", err)
	}
	c, err := readCorrections(ctx, s)
	if err == nil && len(c.list) > 0 {
		err = add(entry{Corrections: c.list})
	}
	libraries, librariesErr := s.Documents(ctx, store.Libraries)
	worlds, worldsErr := s.Worlds(ctx)
	if err = cmp.Or(err, librariesErr, worldsErr); err != nil {
		return err
	}
	found := func(e entry, err error) error {
		if errors.Is(err, store.ErrNotFound) { // It has been deleted meanwhile.
			return nil
		} else if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		return add(e)
	}
	for _, library := range libraries {
		d, err := s.Document(ctx, store.Libraries, library.Name)
		if err := found(entry{Library: d.Name, Text: d.Data}, err); err != nil {
			return err
		}
	}
	for _, w := range worlds {
		stored, err := s.Read(ctx, w.ID)
		if stored.Loss != "" {
			err = refuse(ErrBroken, "the world %q can't be backed up: %s; send it a step of no seconds, which stores what is left of it", w.ID, stored.Loss)
		}
		watched, _ := s.Document(ctx, store.Watched, w.ID) // Most worlds have none, and each is whole without it.
		if err := found(entry{World: w.ID, Snapshot: stored.Snapshot, Journal: stored.Journal, Watched: watched.Data}, err); err != nil {
			return err
		}
	}
	return nil
}

// Backup backs up the host's store and files.
func (h *Host) Backup(ctx context.Context, out io.Writer) error {
	return h.failure(ctx, Backup(ctx, h.store, h.config.Files, out))
}

// TryBackup reads all that a backup would hold, and fails as that would.
func (h *Host) TryBackup(ctx context.Context) error {
	return h.failure(ctx, eachEntry(ctx, h.store, h.config.Files, func(entry) error { return nil }))
}

// Contents counts what a backup holds.
type Contents struct{ Worlds, Libraries, Corrections, Facts int }

func (n *Contents) add(e entry) {
	n.Worlds, n.Libraries, n.Corrections = n.Worlds+min(len(e.World), 1), n.Libraries+min(len(e.Library), 1), n.Corrections+len(e.Corrections)
	if e.File == factsFile {
		n.Facts += len(linesOf(e.Text))
	}
}

// CheckBackup reads a backup to its end, without looking into its worlds.
func CheckBackup(in io.Reader) (n Contents, err error) {
	err = readBackup(in, func(e entry) error { n.add(e); return nil })
	return n, err
}

// Restore puts a backup's worlds and libraries in place of any with their names,
// whichever node has them, and leaves the others. It adds its corrections and facts to those
// that are there. It reads the backup through first, and changes nothing if it is damaged or there is no
// room for its worlds. Each world has a new event log. If it stops midway, the counts
// and the error say how far it came.
func (h *Host) Restore(ctx context.Context, backup io.ReadSeeker) (n Contents, _ error) {
	var all Contents
	worlds := map[string]bool{}
	err := readBackup(backup, func(e entry) error {
		if all.add(e); e.World != "" {
			worlds[e.World] = true
		}
		_, err := h.unpack(ctx, e)
		return err
	})
	if err == nil {
		err = h.checkRoom(ctx, worlds)
	}
	if err == nil {
		_, err = backup.Seek(0, io.SeekStart)
	}
	if err != nil {
		return n, err
	}
	err = readBackup(backup, func(e entry) error {
		err := h.restoreEntry(ctx, e)
		if err == nil {
			n.add(e)
		}
		return err
	})
	if err != nil {
		err = fmt.Errorf("the restore stopped after %d of %d worlds, %d of %d libraries and %d of %d corrections, and can be run again: %w",
			n.Worlds, all.Worlds, n.Libraries, all.Libraries, n.Corrections, all.Corrections, err)
	}
	return n, err
}

// checkRoom refuses if those of the worlds that are new would pass the limit.
func (h *Host) checkRoom(ctx context.Context, worlds map[string]bool) error {
	ids, err := h.IDs(ctx)
	added := len(worlds)
	for _, id := range ids {
		if worlds[id] {
			added--
		}
	}
	if limit := h.config.Limits.Worlds; err == nil && added > 0 && len(ids)+added > limit {
		return refuse(ErrTooMany, "nothing was restored: the server's worlds and the backup's come to %d, and its limit is %d; raise kbd serve --max-worlds, or delete worlds that the backup lacks",
			len(ids)+added, limit)
	}
	return err
}

func (h *Host) restoreEntry(ctx context.Context, e entry) error {
	s, err := h.unpack(ctx, e)
	switch {
	case err != nil:
	case e.World != "":
		if _, _, err = h.begin(ctx, e.World, s, seize); err == nil && e.Watched != nil {
			err = h.keepWatched(ctx, e.World, e.Watched)
		}
	case e.Library != "":
		_, _, err = h.store.PutDocument(ctx, store.Libraries, e.Library, e.Text, store.Any)
		err = h.failure(ctx, err)
	case e.File != "" && (!h.Shared() || len(e.Corrections) == 0):
		err = h.config.Files.restore(e)
	default:
		if _, err = readCorrections(ctx, h.store); errors.Is(err, store.ErrDamaged) {
			err = h.store.DeleteDocument(ctx, store.Corrections, correctionsName, store.Any)
		}
		if err == nil {
			err = AddCorrections(ctx, h.store, e.Corrections...)
		}
		err = h.failure(ctx, err)
		_, _ = h.refreshCorrections(ctx) // Or else the next heartbeat does.
	}
	return err
}

// unpack checks an entry, and gives the state if it is a world.
func (h *Host) unpack(ctx context.Context, e entry) (s *state, err error) {
	name := "the corrections"
	switch {
	case e.World != "" && worldapi.CheckID(e.World) != nil:
		name, err = "a world", worldapi.CheckID(e.World)
	case e.World != "":
		name = fmt.Sprintf("the world %q", e.World)
		// A journal of the host's own replays in about a second, and then one step.
		replaying, cancel := context.WithTimeout(ctx, time.Minute+h.config.Limits.StepTime)
		defer cancel()
		if s, _, err = revive(replaying, store.Stored{Snapshot: e.Snapshot, Journal: e.Journal}, memory.Reserve); err == nil {
			s.forgetEvents()
			s.backlog, s.Notice = backlog{}, ""
		}
	case e.Library != "":
		name, err = fmt.Sprintf("the library %.200q", e.Library), checkLibraryName(e.Library)
	case e.File == correctionsFile || e.File == factsFile:
		if name = "the " + e.File; len(e.Text) > maxFileBytes {
			err = fmt.Errorf("the file is over the limit of %d MiB", maxFileBytes>>20)
		}
	case e.File != "" || len(e.Corrections) == 0:
		name, err = "an entry", errors.New("it is of no known kind")
	}
	for _, fields := range e.Corrections {
		_, mistake := affordance.NewCorrection(fields...)
		err = cmp.Or(err, mistake)
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), refuse(ErrInvalid, "%s in the backup can't be read: %.1000s", name, err))
	}
	return s, nil
}
