package kb

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"

	"github.com/kbd/kbd/internal/base/textfile"
)

const (
	maxLine = 4 << 20
	// maxText is six times ConceptNet's dump, unpacked.
	maxText = 64 << 30
	// Past its first inflationGrace bytes, a file may unpack to maxInflation times its size. The dump does to 20 times.
	inflationGrace, maxInflation = 16 << 20, 250
	maxBlankLines                = 1_000_000 // in a row
	// maxShownProblems is how many bad rows a report describes, and how many any file may have.
	maxShownProblems = 10
)

// ReadLines passes each line of a text file, plain or gzipped, to row, and
// reports progress. It skips blank lines and accepts any line ends, a byte order
// mark and UTF-16. A line is valid only during the call. A line can have 4 MiB,
// and the text 64 GiB or 250 times the size of the archive.
//
// An error from row that wraps [ErrBadRow] is counted in the report, and the
// import goes on. It fails all the same if it is strict, if the bad row is an
// unfinished last line, or if bad rows are more than a few: over ten and over
// 1% of the file, or half of it. Any other error ends the import.
func (w *Writer) ReadLines(path string, row func(line []byte) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return fmt.Errorf("%s: this is a folder, and a file is needed", path)
	}
	return w.readLines(path, f, info.Size(), row)
}

func (w *Writer) readLines(path string, r io.Reader, size int64, row func(line []byte) error) error {
	counted := &countingReader{r: r}
	text, stop, err := decompress(counted)
	if err != nil {
		return fmt.Errorf("%s: %w", path, explainRead(err))
	}
	defer stop()
	lines := bufio.NewReaderSize(textfile.NewReader(&boundedText{r: text, packed: counted}), maxLine)
	var good, bad, blank int64
	var firstBad error
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		last := errors.Is(err, io.EOF)
		if err != nil && !last {
			return fmt.Errorf("%s:%d: %w", path, number, explainRead(err))
		}
		// Files that were joined have a mark at the start of each.
		if line = bytes.TrimPrefix(bytes.TrimSpace(line), []byte("\ufeff")); len(line) > 0 && line[0] != '#' {
			blank = 0
		} else if blank++; blank > maxBlankLines {
			return fmt.Errorf("%s:%d: there are more than %d comments and blank lines in a row", path, number, maxBlankLines)
		}
		if len(line) > 0 {
			if err = row(line); err == nil {
				good++
			} else if !errors.Is(err, ErrBadRow) {
				return err
			} else {
				err = fmt.Errorf("%s:%d: %s", path, number, strings.TrimPrefix(err.Error(), ErrBadRow.Error()+": "))
				if last && good > 0 {
					return fmt.Errorf("%w; the file ends in the middle of this line, so it may be cut short", err)
				}
				if w.options.Strict {
					return err
				}
				if bad++; bad == 1 {
					firstBad = err
				}
				if w.report.BadRows++; len(w.report.Problems) < maxShownProblems {
					w.report.Problems = append(w.report.Problems, err.Error())
				}
			}
		}
		if last && good+bad == 0 {
			return fmt.Errorf("%s: the file is empty", path)
		}
		hopeless := bad > 0 && bad >= good && (last || bad > 10_000)
		if hopeless || last && bad > maxShownProblems && bad*100 > good+bad {
			return fmt.Errorf("%w\n%s: %d of %d rows are bad, so nothing was imported", firstBad, path, bad, good+bad)
		}
		if last || number%(1<<14) == 0 {
			if w.options.Progress.report("reading", counted.n.Load(), size); last || w.ctx.Err() != nil {
				return w.ctx.Err()
			}
		}
	}
}

func explainRead(err error) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the archive is cut short")
	case errors.Is(err, bufio.ErrBufferFull):
		return fmt.Errorf("the line is longer than %s", textfile.Size(maxLine))
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, gzip.ErrHeader):
		return fmt.Errorf("the archive is damaged: %w", err)
	}
	return err
}

type countingReader struct {
	r io.Reader
	n atomic.Int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n.Add(int64(n))
	return n, err
}

// boundedText fails once a text is too long, or has inflated too many times its packed size.
type boundedText struct {
	r      io.Reader
	packed *countingReader
	n      int64
}

func (b *boundedText) Read(p []byte) (int, error) {
	switch {
	case b.n > maxText:
		return 0, fmt.Errorf("the text is larger than %s", textfile.Size(maxText))
	case b.n > inflationGrace+maxInflation*b.packed.n.Load():
		return 0, fmt.Errorf("the archive unpacks to more than %d times its size; if that is right, unpack it first", maxInflation)
	}
	n, err := b.r.Read(p)
	b.n += int64(n)
	return n, err
}

// decompress undoes gzip, if r has it, in a goroutine that runs until stop is called.
func decompress(r io.Reader) (text io.Reader, stop func(), err error) {
	buffered := bufio.NewReaderSize(r, 1<<16)
	head, _ := buffered.Peek(4) // an error comes again with the next read
	for magic, format := range map[string]string{"PK\x03\x04": "zip", "BZh9": "bzip2", "\xfd7zX": "xz", "\x28\xb5\x2f\xfd": "Zstandard"} {
		if string(head) == magic {
			return nil, nil, fmt.Errorf("this is a %s archive: unpack it, or give a plain or gzipped file", format)
		}
	}
	if !bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		return buffered, func() {}, nil
	}
	z, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, nil, err
	}
	out, in := io.Pipe()
	go func() {
		// The reader takes a whole block at once, and parses it while the next is inflated.
		blocks := bufio.NewWriterSize(struct{ io.Writer }{in}, maxLine/4)
		_, err := blocks.ReadFrom(z)
		if flushErr := blocks.Flush(); err == nil {
			err = flushErr
		}
		in.CloseWithError(err)
	}()
	return out, func() { out.Close() }, nil
}
