package wordnet

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/kbd/kbd/internal/base/textfile"
)

const (
	// maxFiles bounds the text held in memory. A release has about 35 MB.
	maxFiles = 128 << 20
	// maxArchive bounds an archive, and what a tar.gz unpacks to.
	maxArchive = 512 << 20
	maxEntries = 100_000
)

// A fileSet is the text of one copy's database files, by name.
type fileSet struct {
	dir  string // for messages
	text map[string]string
}

func (s *fileSet) path(name string) string { return filepath.Join(s.dir, name) }

// fileNames lists the files that a copy must have, and those that it may have.
func fileNames() (required, optional []string) {
	optional = []string{"index.sense", "lexnames"}
	for _, part := range partNames {
		required = append(required, "data."+part, "index."+part)
		optional = append(optional, part+".exc")
	}
	return required, optional
}

// A collector gathers the database files of a folder or archive, by the folder
// inside it that they are in.
type collector struct {
	ctx       context.Context
	root      string
	names     []string
	bytesLeft int64 // how many more bytes of text may be read
	entries   int
	found     map[string]*fileSet
}

func newCollector(ctx context.Context, root string) *collector {
	return &collector{ctx: ctx, root: root, names: slices.Concat(fileNames()), bytesLeft: maxFiles, found: map[string]*fileSet{}}
}

func readFiles(ctx context.Context, root string) (*fileSet, error) {
	f, err := os.Open(root)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	c := newCollector(ctx, root)
	if info.IsDir() {
		err = c.folder(os.DirFS(root))
	} else {
		err = c.archive(f, info.Size())
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("%s: the archive is cut short: %w", root, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", root, err)
	}
	return c.choose()
}

// folder looks as deep as WordNet-3.0/dict, and no deeper: it may have been given a home folder.
func (c *collector) folder(fsys fs.FS) error {
	const dataNoun = "[dD][aA][tT][aA].[nN][oO][uU][nN]"
	for _, pattern := range []string{dataNoun, "*/" + dataNoun, "*/*/" + dataNoun} {
		matches, err := fs.Glob(fsys, pattern)
		if err != nil {
			return err
		}
		for _, match := range matches {
			entries, err := fs.ReadDir(fsys, path.Dir(match))
			for i := 0; i < len(entries) && err == nil; i++ {
				name := path.Join(path.Dir(match), entries[i].Name())
				err = c.add(name, func() (io.ReadCloser, error) { return fsys.Open(name) })
			}
			if err != nil {
				return err
			}
		}
		if len(matches) > 0 {
			break
		}
	}
	return nil
}

func (c *collector) archive(f io.ReaderAt, size int64) error {
	if size > maxArchive {
		return errLargeArchive
	}
	r := bufio.NewReader(io.NewSectionReader(f, 0, size))
	head, _ := r.Peek(262) // a shorter file matches nothing below
	switch {
	case bytes.HasPrefix(head, []byte("PK")):
		z, err := zip.NewReader(f, size)
		if err != nil {
			return fmt.Errorf("the archive is cut short or damaged: %w", err)
		}
		for i := 0; i < len(z.File) && err == nil; i++ {
			err = c.add(z.File[i].Name, z.File[i].Open)
		}
		return err
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		z, err := gzip.NewReader(r)
		if err != nil {
			return err
		}
		unpacked := &io.LimitedReader{R: z, N: maxArchive + 1}
		if err = c.tar(unpacked); unpacked.N == 0 {
			return errLargeArchive
		}
		return err
	case len(head) == 262 && bytes.HasSuffix(head, []byte("ustar")):
		return c.tar(r)
	}
	return errors.New("not a zip or tar.gz archive: give WordNet's archive, or the folder that holds data.noun")
}

var errLargeArchive = fmt.Errorf("the archive holds more than %s, which no WordNet does", textfile.Size(maxArchive))

func (c *collector) tar(r io.Reader) error {
	archive := tar.NewReader(r)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// Gzip's checksum comes after the end of the tar.
			_, err = io.Copy(io.Discard, r)
			return err
		} else if err != nil {
			return err
		}
		if header.Typeflag != tar.TypeReg {
			header.Name = ""
		}
		if err := c.add(header.Name, func() (io.ReadCloser, error) { return io.NopCloser(archive), nil }); err != nil {
			return err
		}
	}
}

// add reads a file if it is one of the database's, in any letter case.
func (c *collector) add(name string, open func() (io.ReadCloser, error)) error {
	if c.entries++; c.entries > maxEntries {
		return fmt.Errorf("there are more than %d files in it, which no WordNet has", maxEntries)
	}
	name = strings.ReplaceAll(name, `\`, "/") // as some of Windows' tools write zips
	dir, base := path.Dir(name), strings.ToLower(path.Base(name))
	if !slices.Contains(c.names, base) || strings.HasSuffix(name, "/") {
		return c.ctx.Err()
	}
	f, err := open()
	if err != nil {
		return err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, c.bytesLeft+1))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if c.bytesLeft -= int64(len(name) + len(data)); c.bytesLeft < 0 {
		return fmt.Errorf("%.200s: the files come to more than %s, which no WordNet does", name, textfile.Size(maxFiles))
	}
	if c.found[dir] == nil {
		c.found[dir] = &fileSet{filepath.Join(c.root, filepath.FromSlash(dir)), map[string]string{}}
	}
	if _, twice := c.found[dir].text[base]; twice {
		return fmt.Errorf("%s: the file is there twice", name)
	}
	c.found[dir].text[base] = string(textfile.Decode(data))
	return c.ctx.Err()
}

func (c *collector) choose() (*fileSet, error) {
	maps.DeleteFunc(c.found, func(_ string, s *fileSet) bool { _, ok := s.text["data.noun"]; return !ok })
	dirs := slices.Sorted(maps.Keys(c.found))
	switch {
	case len(dirs) == 0:
		return nil, fmt.Errorf("%s: there is no data.noun in it, so it isn't a WordNet database", c.root)
	case len(dirs) > 1:
		return nil, fmt.Errorf("%s: it holds several WordNets (%s): give the folder of one", c.root, strings.Join(dirs, ", "))
	}
	set := c.found[dirs[0]]
	required, _ := fileNames()
	for _, name := range required {
		if _, ok := set.text[name]; !ok {
			return nil, fmt.Errorf("%s: the file is missing", set.path(name))
		}
	}
	return set, nil
}
