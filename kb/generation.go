package kb

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/kb/internal/sealed"
)

// The knowledge folder holds one folder for each source, never changed once
// written, and numbered generation files that list them. The highest number is
// the current generation. A change renames a new file into place and replaces
// none, because Windows can't replace a file that someone is reading. Only
// writers take the lock.
const (
	knowledgeDir     = "knowledge"
	generationPrefix = "generation-"
	sourcePrefix     = "source-"
	scratchPrefix    = "scratch-"
	taxonomyFile     = "taxonomy"
)

const maxGenerationFile = 64 << 20

// formatVersion is stamped on everything that this package saves.
const formatVersion = 1

func checkVersion(version int) error {
	if version > formatVersion {
		return fmt.Errorf("written in format %d by a newer kbd, and this one reads up to format %d: upgrade kbd or use another data folder", version, formatVersion)
	}
	return nil
}

type generation struct {
	Format  int             `json:"format"`
	Sources []*storedSource `json:"sources"`
	// Checksum is that of the sources' JSON. Files of release 1.0.0 have none.
	Checksum string `json:"checksum,omitempty"`

	number uint64 // 0 before the first import
}

type storedSource struct {
	Format    int                `json:"format"`
	Name      string             `json:"name"`
	Release   string             `json:"release,omitempty"`
	Origins   []string           `json:"origins,omitempty"`
	Imported  time.Time          `json:"imported"`
	Relations map[Relation]int64 `json:"relations"`
	// Concepts says that some edge starts at a concept, and may add to the taxonomy.
	Concepts bool `json:"concepts,omitempty"`
	// Digest is the SHA-256 of the edges, by which a repeated import is recognised.
	Digest string        `json:"digest"`
	Folder string        `json:"folder"`
	Files  []sealed.File `json:"files"`
	Names  []string      `json:"names"`
}

// check validates an entry. In a generation file without a checksum, this is the only test for damage.
func (s *storedSource) check() error {
	plain := func(name string) bool { return filepath.IsLocal(name) && !strings.ContainsAny(name, `/\`) }
	switch {
	case s == nil || !strings.HasPrefix(s.Folder, sourcePrefix) || !plain(s.Folder):
		return errors.New("a source has no folder")
	case !sourceName.MatchString(s.Name):
		return errors.New("a source has no name")
	case len(s.Files) == 0 || slices.ContainsFunc(s.Files, func(f sealed.File) bool { return !plain(f.Name) || f.Tail < 0 || f.Tail > f.Size }),
		(s.Name == WordNetSource) != (s.taxonomy().Name != ""), s.taxonomy().Size > maxTaxonomy:
		return fmt.Errorf("the source %s has no sound list of files", s.Name)
	}
	if len(s.Names) >= maxNames {
		return nil
	}
	for r := range s.Relations {
		if len(r) <= maxStem && !slices.Contains(s.Names, string(r)) {
			return fmt.Errorf("the source %s counts a relation that it doesn't have", s.Name)
		}
	}
	return nil
}

// taxonomy describes the source's compiled taxonomy. Only WordNet has one.
func (s *storedSource) taxonomy() sealed.File {
	if i := slices.IndexFunc(s.Files, func(f sealed.File) bool { return f.Name == taxonomyFile }); i >= 0 {
		return s.Files[i]
	}
	return sealed.File{}
}

func (s *storedSource) damaged(cause error) error {
	return fmt.Errorf("the source %s is damaged, so run 'kbd sources remove %[1]s' and import it again: %w", s.Name, cause)
}

func (g *generation) source(name string) *storedSource {
	if i := slices.IndexFunc(g.Sources, func(s *storedSource) bool { return s.Name == name }); i >= 0 {
		return g.Sources[i]
	}
	return nil
}

func (g *generation) drop(name string) {
	g.Sources = slices.DeleteFunc(g.Sources, func(s *storedSource) bool { return s.Name == name })
}

func generationPath(dir string, number uint64) string {
	return filepath.Join(dir, fmt.Sprintf("%s%08d.json", generationPrefix, number))
}

// generationNumber is 0 for a file that isn't a generation.
func generationNumber(name string) uint64 {
	digits := strings.TrimSuffix(strings.TrimPrefix(name, generationPrefix), ".json")
	if n, err := strconv.ParseUint(digits, 10, 63); err == nil && name == generationPath("", n) {
		return n
	}
	return 0
}

func latestGeneration(dir string) (uint64, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	var latest uint64
	for _, entry := range entries {
		latest = max(latest, generationNumber(entry.Name()))
	}
	return latest, nil
}

// withGeneration passes the current generation to use. If use fails because a
// writer has replaced and swept that generation meanwhile, it gets the next.
func withGeneration(dir string, use func(*generation) error) error {
	var failure error
	for tried := uint64(0); ; {
		number, err := latestGeneration(dir)
		if err != nil {
			return err
		}
		if failure != nil && number == tried {
			return failure
		}
		var g *generation
		if g, failure = readGeneration(dir, number); failure == nil {
			failure = checkLatest(dir, g)
		}
		if failure == nil {
			failure = use(g)
		}
		if tried = number; failure == nil {
			return nil
		}
	}
}

// checkLatest fails if a later generation file than g's has been lost. A writer
// keeps the two newest files, and has a scratch folder for as long as it has sources
// that no file lists. So an unlisted source, with neither of those to explain it,
// belongs to a lost file. Going on without it would give other answers, and the next
// sweep would delete it.
func checkLatest(dir string, g *generation) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	explains := func(e fs.DirEntry) bool {
		number := generationNumber(e.Name())
		return strings.HasPrefix(e.Name(), scratchPrefix) || number > 0 && number < g.number
	}
	if slices.ContainsFunc(entries, explains) {
		return nil
	}
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), sourcePrefix) || g.uses(e.Name()) {
			continue
		}
		if files, _ := os.ReadDir(filepath.Join(dir, e.Name())); len(files) > 0 {
			return fmt.Errorf("%s is missing, so %s: no generation file lists %s", generationPath(dir, g.number+1), restoreOrImport, e.Name())
		}
	}
	return nil
}

const restoreOrImport = "restore it from a copy, or delete its folder and import again"

func readGeneration(dir string, number uint64) (*generation, error) {
	if number == 0 {
		return &generation{}, nil
	}
	path := generationPath(dir, number)
	data, err := textfile.ReadFile(path, maxGenerationFile)
	if err != nil {
		return nil, err
	}
	g, err := parseGeneration(path, data)
	if err == nil {
		g.number = number
	}
	return g, err
}

func parseGeneration(path string, data []byte) (*generation, error) {
	g := &generation{}
	// A newer format may fail to decode, but still says that it is newer.
	decoder := json.NewDecoder(bytes.NewReader(textfile.Decode(data)))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(g)
	version := g.Format
	for _, s := range g.Sources {
		if err = cmp.Or(err, s.check()); s != nil {
			version = max(version, s.Format)
		}
	}
	if err := checkVersion(version); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err == nil && g.Format < 1 {
		err = errors.New("it states no format")
	}
	if err == nil && g.Checksum != "" && g.Checksum != g.checksum() {
		err = errors.New("it has changed since it was written")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged, so %s: %w", path, restoreOrImport, err)
	}
	return g, nil
}

// checksum is taken of the sources as this build spells them, so a new field has to be omitempty.
func (g *generation) checksum() string {
	data, _ := json.Marshal(g.Sources) // publish reports what can't be written
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data))
}

// publish makes g the next generation. The rename is the moment of change.
func (g *generation) publish(dir string) error {
	g.Format = formatVersion
	slices.SortFunc(g.Sources, func(a, b *storedSource) int { return strings.Compare(a.Name, b.Name) })
	g.Checksum = g.checksum()
	data, err := json.Marshal(g)
	if err != nil {
		return err
	}
	if len(data) >= maxGenerationFile {
		return fmt.Errorf("the sources' relations and origins come to more than %s", textfile.Size(maxGenerationFile))
	}
	draft := filepath.Join(dir, scratchPrefix+"generation")
	if err := sealed.WriteFile(draft, append(data, '\n')); err != nil {
		return err
	}
	if err := sealed.SyncDir(dir); err != nil {
		return err
	}
	if err := os.Rename(draft, generationPath(dir, g.number+1)); err != nil {
		return err
	}
	return sealed.SyncDir(dir)
}
