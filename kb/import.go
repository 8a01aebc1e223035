package kb

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/kb/internal/extsort"
	"github.com/kbd/kbd/kb/internal/sealed"
)

// sortMemory bounds the edges that an import holds at once, whatever its size.
const sortMemory = 64 << 20

// Limits on what an import, and every later reader, has to hold in memory.
const (
	maxSources      = 100
	maxOrigins      = 10_000     // of a source
	maxRelations    = 100_000    // of a source
	maxRelationName = 2 << 10    // in bytes
	maxConceptEdges = 10_000_000 // of an import; WordNet has a tenth of that
)

// Progress is told how far a stage of an import has come. total is 0 when unknown.
type Progress func(stage string, done, total int64)

func (p Progress) report(stage string, done, total int64) {
	if p != nil {
		p(stage, done, total)
	}
}

// ImportOptions apply to an import of any format.
type ImportOptions struct {
	// Replace drops what a source held before. Otherwise an import adds the edges
	// that the source lacks, and updates the others' weights. WordNet is always replaced.
	Replace bool
	// Strict makes any bad row an error. See [Writer.ReadLines].
	Strict bool
	// Progress, if set, is called by the goroutine that called [Import].
	Progress Progress
}

// A Report says what an import did.
type Report struct {
	// Sources are those that the input named, as they now stand.
	Sources []Source
	// Changed is false when the data folder held all of it already.
	Changed bool
	// BadRows counts the rows that were left out, and Problems gives the file,
	// line and cause of the first few.
	BadRows  int64
	Problems []string
}

// A Writer receives the edges of one import. It is for one goroutine.
type Writer struct {
	ctx          context.Context
	dir          string
	options      ImportOptions
	current      *generation
	sorter       *extsort.Sorter
	sources      map[string]*storedSource
	added        int // the sources that are new
	records      int64
	conceptEdges int
	record       []byte
	report       Report
}

// Import stores the edges that fill adds, as a new generation of the data
// folder. It is all or nothing: after an error, a cancelled ctx or the death of
// the process, the folder's knowledge is as it was. Readers are never held up,
// and a second import waits for the first.
func Import(ctx context.Context, dataDir string, options ImportOptions, fill func(*Writer) error) (Report, error) {
	w := &Writer{ctx: ctx, dir: filepath.Join(dataDir, knowledgeDir), options: options, sources: map[string]*storedSource{}}
	err := update(ctx, w.dir, options.Progress, func(g *generation) error {
		scratch, err := os.MkdirTemp(w.dir, scratchPrefix)
		if err != nil {
			return err
		}
		w.current, w.sorter = g, extsort.New(scratch, sortMemory)
		defer w.sorter.Close()
		if err := fill(w); err != nil {
			return err
		}
		return w.commit()
	})
	if err != nil {
		return Report{}, err
	}
	return w.report, nil
}

var sourceName = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]{0,63}$`)

func (w *Writer) source(name string) (*storedSource, error) {
	if s := w.sources[name]; s != nil {
		return s, nil
	}
	if !sourceName.MatchString(name) || name == FactsSource {
		return nil, fmt.Errorf("%.80q can't name a source: use up to 64 letters, digits, dots, dashes and underscores, and not %q", name, FactsSource)
	}
	if w.current.source(name) == nil {
		if w.added++; len(w.current.Sources)+w.added > maxSources {
			return nil, fmt.Errorf("with %q there would be more than %d sources", name, maxSources)
		}
	}
	s := &storedSource{Format: formatVersion, Name: name, Relations: map[Relation]int64{}}
	w.sources[name] = s
	return s, nil
}

// Describe records a source's release, and adds to its origins.
func (w *Writer) Describe(source, release string, origins ...string) error {
	s, err := w.source(source)
	if err != nil {
		return err
	}
	s.Release, s.Origins = release, sortedSet(append(s.Origins, origins...), strings.Compare)
	size := 0
	for _, origin := range s.Origins {
		size += len(origin)
	}
	if len(s.Origins) > maxOrigins || size > maxLine {
		return fmt.Errorf("the source %s has more than %d origins, or %s of them", source, maxOrigins, textfile.Size(maxLine))
	}
	return nil
}

// ErrBadRow marks an error that spoils one row or edge of an input, and no more.
var ErrBadRow = errors.New("bad row")

// Add puts an edge into the source that it names. A repeated edge counts once,
// and terms are stored as [Term] spells them. A malformed edge gives an error
// that wraps [ErrBadRow].
func (w *Writer) Add(e Edge) error { return w.add(e, "") }

// keptMark stands before the weight in the record of an edge that the source had
// already. It sorts that record after any new ones for the same edge, whose weight
// then replaces the old. Neither text nor a weight has these bytes.
const keptMark = "\xff\xff\xff\xff\xff\xff\xff\xff"

func (w *Writer) add(e Edge, mark string) error {
	e.Start, e.End = normalizeTerm(e.Start), normalizeTerm(e.End)
	if err := e.validate(); err != nil {
		return fmt.Errorf("%w: %w", ErrBadRow, err)
	}
	s, err := w.source(e.Source)
	if err != nil {
		return err
	}
	if _, ok := parseID(e.Start); ok {
		if s.Concepts, w.conceptEdges = true, w.conceptEdges+1; w.conceptEdges > maxConceptEdges {
			return fmt.Errorf("more than %d edges start at concepts, which are held in memory", maxConceptEdges)
		}
	}
	for _, side := range [...]side{byStart, byEnd} {
		w.record = appendRecord(w.record[:0], side, &e, mark)
		if err := w.sorter.Add(w.record); err != nil {
			return err
		}
	}
	if w.records += 2; w.records%(1<<12) == 0 {
		return w.ctx.Err()
	}
	return nil
}

func (e *Edge) validate() error {
	for _, field := range [...]string{e.Start, string(e.Relation), e.End, e.Dataset} {
		if strings.IndexByte(field, 0) >= 0 || !utf8.ValidString(field) {
			return fmt.Errorf("%.80q isn't UTF-8 text", field)
		}
	}
	switch {
	case !validNode(e.Start) || e.Start[0] == '"':
		return fmt.Errorf("%.80q can't start an edge", e.Start)
	case !validNode(e.End):
		return fmt.Errorf("%.80q can't end an edge", e.End)
	case e.Relation == "" || e.Relation[0] == '<' && !validNode(string(e.Relation)):
		return fmt.Errorf("%.80q isn't a relation", e.Relation)
	case len(e.Relation) > maxRelationName:
		return fmt.Errorf("the relation %.80q is longer than %s", e.Relation, textfile.Size(maxRelationName))
	case math.IsNaN(e.Weight) || math.IsInf(e.Weight, 0):
		return fmt.Errorf("the weight is %v", e.Weight)
	}
	return nil
}

func (w *Writer) commit() error {
	names := slices.Sorted(maps.Keys(w.sources))
	for _, name := range names {
		if old := w.current.source(name); old != nil && !w.options.Replace && name != WordNetSource {
			if err := w.keep(old); err != nil {
				return err
			}
		}
	}
	if err := w.store(); err != nil {
		return err
	}
	for _, name := range names {
		s, old := w.sources[name], w.current.source(name)
		switch {
		case s.Folder == "":
			continue // described, and given no edges
		case old != nil && old.Digest == s.Digest && sealed.Verify(filepath.Join(w.dir, old.Folder), old.Files) == nil:
			s = old
		default:
			w.report.Changed = true
			w.current.drop(name)
			w.current.Sources = append(w.current.Sources, s)
		}
		w.report.Sources = append(w.report.Sources, s.describe())
	}
	if len(w.report.Sources) == 0 {
		return errors.New("there are no edges to import")
	}
	if err := w.ctx.Err(); err != nil || !w.report.Changed {
		return err
	}
	// Nothing is published that a reader couldn't open. A source that this
	// import leaves alone may be damaged, and mustn't stand in its way.
	fresh := slices.DeleteFunc(slices.Clone(w.current.Sources), func(s *storedSource) bool { return w.sources[s.Name] != s })
	g, err := openGeneration(w.dir, &generation{Sources: fresh}, nil)
	if err != nil {
		return err
	}
	if err := g.Close(); err != nil {
		return err
	}
	return w.current.publish(w.dir)
}

// keep adds the edges that a source already has.
func (w *Writer) keep(old *storedSource) error {
	s := w.sources[old.Name]
	s.Origins = slices.Concat(old.Origins, s.Origins)
	if s.Release == "" {
		s.Release = old.Release
	}
	var done int64
	total := old.describe().Edges
	var failure error
	err := readStored(w.dir, old, func(e Edge) bool {
		if done++; done%(1<<14) == 0 {
			w.options.Progress.report("merging", done, total)
		}
		e.Source = old.Name
		failure = w.add(e, keptMark)
		return failure == nil
	})
	return errors.Join(err, failure)
}

func readStored(dir string, s *storedSource, yield func(Edge) bool) error {
	l, err := openStore(dir, s)
	if err != nil {
		return err
	}
	defer l.db.Close()
	return l.scan(scan{side: byStart, onward: true}, yield)
}

// eachRecord visits the records in order and without marks. It leaves out
// a kept edge that the import has again, whatever the two weights.
func (w *Writer) eachRecord(visit func(record []byte) error) error {
	var lastNew, unmarked []byte
	return w.sorter.Each(func(record []byte) error {
		weightAt := len(record) - weightSize
		edge, isKept := bytes.CutSuffix(record[:weightAt], []byte(keptMark))
		if !isKept {
			lastNew = append(lastNew[:0], edge...)
			return visit(record)
		}
		if bytes.Equal(edge, lastNew) {
			return nil
		}
		unmarked = append(append(unmarked[:0], edge...), record[weightAt:]...)
		return visit(unmarked)
	})
}

// store writes each source's records, which arrive one source after another, into a folder of its own.
func (w *Writer) store() error {
	var (
		p      *packer
		digest hash.Hash
		done   int64
	)
	err := w.eachRecord(func(record []byte) error {
		name, record, _ := bytes.Cut(record, []byte{0})
		if p == nil || p.info.Name != string(name) {
			if err := w.seal(p, digest); err != nil {
				return err
			}
			s := w.sources[string(name)]
			s.Folder = sourcePrefix + strings.ToLower(rand.Text()[:12])
			if err := os.Mkdir(filepath.Join(w.dir, s.Folder), 0o777); err != nil {
				return err
			}
			p, digest = &packer{out: sealed.NewWriter(filepath.Join(w.dir, s.Folder)), info: s, names: map[string]uint64{}}, sha256.New()
		}
		if done++; done%(1<<14) == 0 {
			if w.options.Progress.report("indexing", done, w.records); w.ctx.Err() != nil {
				return w.ctx.Err()
			}
		}
		if side(record[0]) == byStart {
			digest.Write(record)
		}
		return p.add(record)
	})
	if err != nil {
		return err
	}
	w.options.Progress.report("indexing", w.records, w.records)
	return w.seal(p, digest)
}

func (w *Writer) seal(p *packer, digest hash.Hash) error {
	if p == nil {
		return nil
	}
	s := p.info
	s.Digest, s.Imported = hex.EncodeToString(digest.Sum(nil)), time.Now().UTC().Truncate(time.Second)
	s.Origins = sortedSet(s.Origins, strings.Compare)
	err := p.endChunk(false)
	if err != nil {
		return err
	}
	if s.Files, err = p.out.Seal(); err != nil || s.Name != WordNetSource {
		return err
	}
	// Compiling the taxonomy takes seconds, so it is done once and saved.
	t, compileErr := NewTaxonomy(func(yield func(Edge) bool) { err = readStored(w.dir, s, yield) })
	if err := errors.Join(err, compileErr); err != nil {
		return err
	}
	if t.Len() == 0 {
		return fmt.Errorf("the source %q has to hold a lexicon: give these edges another name", WordNetSource)
	}
	data, err := t.encode(zstd.SpeedDefault)
	if err != nil {
		return err
	}
	file, err := sealed.Attach(filepath.Join(w.dir, s.Folder), taxonomyFile, data)
	s.Files = append(s.Files, file)
	return err
}
