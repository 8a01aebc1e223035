package store

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"

	"github.com/kbd/kbd/internal/app/store/badgerfile"
)

// The files of a store's folder, beside Badger's manifest, key registry, tables and logs.
const (
	lockFile    = "kbd.lock"
	reserveFile = "kbd.reserve"
	discardFile = "DISCARD"
	// commitsFile has the number of the last commit that was acknowledged. Without it, a
	// log that has lost its end couldn't be told from one that a crash has interrupted.
	commitsFile = "kbd.commits"
)

func valueLogName(id uint32) string { return fmt.Sprintf("%06d.vlog", id) }

// A survey reads a store's files as Badger would, changes nothing, and notes what is wrong with them.
type survey struct {
	dir          string
	tables, logs []string         // The files that Badger would read.
	strays       []string         // The tables that the manifest doesn't list, which Badger would delete.
	values       map[string]int64 // How much of each value log is intact.
	faults       map[string]string

	format        string
	formatVersion uint64
	acknowledged  uint64 // From commitsFile, or 0.
	commits       uint64 // The last of an unbroken run.
	unflushed     int64  // The bytes in the write-ahead logs.
	lastValues    int64  // The bytes in the newest value log.
}

// surveyStore gives an error only if the files can't be read, or are of a later format.
func surveyStore(dir string) (*survey, error) {
	s := &survey{dir: dir, values: map[string]int64{}, faults: map[string]string{}}
	if data, err := os.ReadFile(s.path(commitsFile)); err == nil {
		if count, ok := unseal([]byte(commitsFile), data); ok && len(count) == 8 {
			s.acknowledged = binary.BigEndian.Uint64(count)
		}
	}
	if err := s.list(); err != nil {
		return nil, err
	}
	if err := s.checkEntries(); err != nil {
		return nil, err
	}
	if s.format != "" {
		return s, checkFormat(s.format)
	}
	return s, nil
}

func (s *survey) path(name string) string { return filepath.Join(s.dir, name) }

func (s *survey) fault(name, what string) { s.faults[name] = cmp.Or(s.faults[name], what) }

// findings lists what is wrong, by file.
func (s *survey) findings() (list []string) {
	for _, name := range slices.Sorted(maps.Keys(s.faults)) {
		list = append(list, name+" "+s.faults[name])
	}
	return list
}

// list sorts the files by kind, and checks those that hold no keys.
func (s *survey) list() error {
	files, err := os.ReadDir(s.dir)
	for _, file := range files {
		switch name := file.Name(); filepath.Ext(name) {
		case ".sst":
			s.tables = append(s.tables, name)
		case ".mem":
			s.logs = append(s.logs, name)
		case ".vlog":
			length, failed := badgerfile.IntactValues(s.path(name))
			if s.values[name], s.lastValues = length, length; errors.Is(failed, badgerfile.ErrBadHeader) {
				s.fault(name, "is damaged")
			} else {
				err = cmp.Or(err, failed)
			}
		}
	}
	slices.SortFunc(s.logs, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	if _, failed := badger.OpenKeyRegistry(badger.KeyRegistryOptions{Dir: s.dir, ReadOnly: true}); failed != nil {
		s.fault(badger.KeyRegistryFileName, "can't be read; it holds no data, and can be deleted")
	}
	return cmp.Or(err, s.checkManifest())
}

func (s *survey) checkManifest() error {
	file, err := os.Open(s.path(badger.ManifestFilename))
	if errors.Is(err, fs.ErrNotExist) {
		if len(s.tables)+len(s.logs)+len(s.values) > 0 {
			s.fault(badger.ManifestFilename, "is missing")
		}
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	manifest, used, err := badger.ReplayManifestFile(file, 0, badger.Options{})
	if err != nil {
		s.fault(badger.ManifestFilename, "is damaged")
		return nil //nolint:nilerr // It is a finding.
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	s.strays, s.tables = s.tables, nil
	for id := range manifest.Tables {
		name := fmt.Sprintf("%06d.sst", id)
		if i := slices.Index(s.strays, name); i >= 0 {
			s.tables, s.strays = append(s.tables, name), slices.Delete(s.strays, i, i+1)
		} else if used < info.Size() {
			s.fault(badger.ManifestFilename, "is cut short")
		} else {
			s.fault(name, "is missing, or else MANIFEST is out of date")
		}
	}
	return nil
}

// readTables calls each for the intact entries of tables, and lists those that aren't whole.
func (s *survey) readTables(names []string, each func(badgerfile.Entry)) (broken []string, _ error) {
	for _, name := range names {
		data, err := os.ReadFile(s.path(name))
		if err != nil {
			return nil, err
		} else if !badgerfile.ReadTable(data, each) {
			broken = append(broken, name)
		}
	}
	return broken, nil
}

func (s *survey) readLogs(replayed, dropped func(badgerfile.Entry)) (logs []badgerfile.Log, _ error) {
	for _, name := range s.logs {
		data, err := os.ReadFile(s.path(name))
		if err != nil {
			return nil, err
		}
		logs = append(logs, badgerfile.ReadLog(data, replayed, dropped))
	}
	return logs, nil
}

// checkEntries makes sure that the tables and the logs hold every commit up to the last that was acknowledged.
func (s *survey) checkEntries() error {
	var flushed, lastSeen uint64
	lost := map[string]badgerfile.Entry{}
	note := func(e badgerfile.Entry) {
		if string(e.Key) == formatKey && e.Version >= s.formatVersion {
			s.format, s.formatVersion = string(e.Value), e.Version
		} else if s.isLost(e) && e.Version > lost[string(e.Key)].Version {
			e.Value = slices.Clone(e.Value)
			lost[string(e.Key)] = e
		}
	}
	broken, err := s.readTables(s.tables, func(e badgerfile.Entry) {
		note(e)
		flushed, s.commits = max(flushed, e.Version), max(s.commits, commitNumber(e))
	})
	if err != nil {
		return err
	}
	for _, name := range broken {
		s.fault(name, "is damaged or cut short")
	}
	logs, err := s.readLogs(func(e badgerfile.Entry) {
		note(e)
		if lastSeen = max(lastSeen, commitNumber(e)); commitNumber(e) == s.commits+1 {
			s.commits++
		}
	}, func(badgerfile.Entry) {})
	for i, log := range logs {
		if s.unflushed += log.Used; log.Damaged {
			s.fault(s.logs[i], fmt.Sprintf("is damaged after byte %d", log.Used))
		}
	}
	if err = cmp.Or(err, s.checkStrays(flushed, logs)); err != nil || len(s.faults) > 0 {
		return err
	}
	if wanted := max(s.acknowledged, lastSeen); s.commits < wanted {
		suspect := "a .mem file is missing, or MANIFEST is out of date:"
		if len(s.logs) > 0 {
			suspect = strings.Join(s.logs, " or ") + " is damaged or cut short, or another .mem file is missing:"
		}
		s.fault(suspect, fmt.Sprintf("only %d of %d commits are there", s.commits, wanted))
		return nil
	}
	return s.checkValues(lost)
}

// commitNumber is 0 for any entry but a commit's number.
func commitNumber(e badgerfile.Entry) uint64 {
	if string(e.Key) != commitsKey || len(e.Value) != 8 {
		return 0
	}
	return binary.BigEndian.Uint64(e.Value)
}

// checkStrays tells the leftovers of an interrupted flush or compaction, which only repeat
// what is elsewhere, from tables that the manifest has lost.
func (s *survey) checkStrays(flushed uint64, logs []badgerfile.Log) error {
	for _, name := range s.strays {
		_, err := s.readTables([]string{name}, func(e badgerfile.Entry) {
			logged := slices.ContainsFunc(logs, func(log badgerfile.Log) bool { return log.First <= e.Version && e.Version <= log.Last })
			if e.Version > flushed && !logged && !e.Deleted() && len(s.faults) == 0 {
				s.fault(badger.ManifestFilename, "is cut short or out of date: it lacks "+name)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// isLost reports whether an entry points outside the intact part of the value logs.
func (s *survey) isLost(e badgerfile.Entry) bool {
	p, ok := e.Pointer()
	return ok && int64(p.Offset)+int64(p.Length) > s.values[valueLogName(p.File)]
}

// checkValues takes the entries whose values are lost. That is a fault unless they have been replaced since.
func (s *survey) checkValues(lost map[string]badgerfile.Entry) error {
	if len(lost) == 0 {
		return nil
	}
	replace := func(e badgerfile.Entry) {
		if old, ok := lost[string(e.Key)]; ok && e.Version >= old.Version && !s.isLost(e) {
			delete(lost, string(e.Key))
		}
	}
	_, tablesErr := s.readTables(s.tables, replace)
	_, logsErr := s.readLogs(replace, func(badgerfile.Entry) {})
	for _, e := range lost {
		p, _ := e.Pointer()
		if length, there := s.values[valueLogName(p.File)]; there {
			s.fault(valueLogName(p.File), fmt.Sprintf("is damaged or cut short after byte %d", length))
		} else {
			s.fault(valueLogName(p.File), "is missing")
		}
	}
	return cmp.Or(tablesErr, logsErr)
}

// removeUnusable deletes files that hold no data and that Badger can't start with: the empty logs
// of a process that was killed while it made or removed one, and damaged statistics.
func (s *survey) removeUnusable() (err error) {
	for _, name := range slices.AppendSeq(slices.Clone(s.logs), maps.Keys(s.values)) {
		if info, statErr := os.Stat(s.path(name)); statErr == nil && info.Size() == 0 {
			err = errors.Join(err, os.Remove(s.path(name)))
		}
	}
	if data, readErr := os.ReadFile(s.path(discardFile)); readErr == nil {
		if _, _, usable := badgerfile.ReadDiscard(data); !usable {
			err = errors.Join(err, os.Remove(s.path(discardFile)))
		}
	}
	return err
}
