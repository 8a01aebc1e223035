package kb

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"unicode"
)

// sourceComment starts the line that opens each source in an export. Other
// tools skip it as a comment.
const sourceComment = "# kbd source "

type sourceHeader struct {
	Format  int      `json:"format"`
	Name    string   `json:"name"`
	Release string   `json:"release,omitempty"`
	Origins []string `json:"origins,omitempty"`
	Edges   int64    `json:"edges"` // in the whole source, of which the export may be a part
}

// WriteNQuads writes the edges that match q as N-Quads. [ImportNQuads] reads
// them back with their sources, datasets and weights, and quads that were
// imported come out as they went in, but for the suffix on their blank nodes.
func (g *Graph) WriteNQuads(ctx context.Context, w io.Writer, q Query) error {
	headers := map[string]string{}
	for _, s := range g.Sources() {
		header, err := json.Marshal(sourceHeader{formatVersion, s.Name, s.Release, s.Origins, s.Edges})
		if err != nil {
			return err
		}
		headers[s.Name] = escapeControls(string(header))
	}
	out := bufio.NewWriterSize(w, 1<<16)
	var failure error
	source, n := "", 0
	err := g.each(q, func(e Edge) bool {
		if e.Source != source {
			source = e.Source
			fmt.Fprintf(out, "%s%s\n", sourceComment, headers[source]) // the next write reports a failure
		}
		if _, failure = out.WriteString(e.statement()); failure == nil {
			failure = ctx.Err()
		}
		n++
		return failure == nil && n != q.Limit
	})
	return cmp.Or(err, failure, out.Flush())
}

// NQuadsOptions are what [ImportNQuads] takes beside the file.
type NQuadsOptions struct {
	ImportOptions
	// Source names the source for all the edges. Without it, those that kbd
	// exported return to their sources, and others go to one named after the
	// file. Exported facts become the source "imported-facts".
	Source string
}

// ImportNQuads imports a file of N-Quads or N-Triples, plain or gzipped. The
// labels of its blank nodes get a suffix that stands for the file's statements, so
// that _:b0 in another file is another node. A strict import also refuses relative
// IRIs and labels with colons, which N-Quads forbids and some tools write.
func ImportNQuads(ctx context.Context, dataDir, path string, options NQuadsOptions) (Report, error) {
	origin, err := filepath.Abs(path)
	if err != nil {
		return Report{}, err
	}
	target := func(source string) string {
		if source == FactsSource {
			source = "imported-" + FactsSource
		}
		return cmp.Or(options.Source, source)
	}
	return Import(ctx, dataDir, options.ImportOptions, func(w *Writer) error {
		current, described := sourceNameOf(path), map[string]bool{}
		edges, whole := map[string]int64{}, map[string]int64{}
		blanks := blankScope{suffix: sync.OnceValues(func() (string, error) { return documentSuffix(w, path) })}
		err := w.ReadLines(path, func(line []byte) error {
			if text, ok := bytes.CutPrefix(line, []byte(sourceComment+"{")); ok {
				var h sourceHeader
				err := json.Unmarshal(append([]byte("{"), text...), &h)
				if err := checkVersion(h.Format); err != nil {
					return fmt.Errorf("%s: %w", path, err)
				}
				if err != nil || !sourceName.MatchString(h.Name) {
					return fmt.Errorf("%w: this comment should describe a source", ErrBadRow)
				}
				current, described[target(h.Name)], whole[target(h.Name)] = h.Name, true, h.Edges
				return w.Describe(target(h.Name), h.Release, h.Origins...)
			}
			if line[0] == '#' {
				return nil
			}
			e, err := parseStatement(string(line), options.Strict)
			if err != nil {
				return fmt.Errorf("%w: %w", ErrBadRow, err)
			}
			if err := blanks.apply(&e); err != nil {
				return err
			}
			if e.Source = target(cmp.Or(e.Source, current)); !described[e.Source] {
				described[e.Source] = true
				if err := w.Describe(e.Source, "", origin); err != nil {
					return err
				}
			}
			if err = w.Add(e); err == nil {
				edges[e.Source]++
			}
			return err
		})
		switch n := edges[WordNetSource]; {
		case err != nil:
			return err
		case len(edges) == 0:
			return fmt.Errorf("%s: there are no quads in it", path)
		case n > 0 && (n < whole[WordNetSource] || whole[WordNetSource] == 0):
			return fmt.Errorf("%s: it isn't a whole export of %s, and would replace all of that with %d edges: import it under another source name", path, WordNetSource, n)
		}
		return nil
	})
}

// sourceNameOf makes a source's name from a file's: "Old lore.nq.gz" gives "old-lore".
func sourceNameOf(path string) string {
	base := strings.TrimSuffix(normalize(filepath.Base(path)), ".gz")
	words := strings.FieldsFunc(strings.TrimSuffix(base, filepath.Ext(base)), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
	name := fmt.Sprintf("%.64s", strings.Join(words, "-"))
	if name == "" || name == WordNetSource {
		return name + "quads"
	}
	return name
}
