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
)

// maxFiles bounds the text held in memory. A release has about 35 MB.
const maxFiles = 512 << 20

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
	ctx   context.Context
	root  string
	room  int64
	found map[string]*fileSet
}

func readFiles(ctx context.Context, root string) (*fileSet, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	c := &collector{ctx: ctx, root: root, room: maxFiles, found: map[string]*fileSet{}}
	if info.IsDir() {
		err = c.folder(os.DirFS(root))
	} else {
		err = c.archive(info.Size())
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
	for _, pattern := range []string{"data.noun", "*/data.noun", "*/*/data.noun"} {
		matches, err := fs.Glob(fsys, pattern)
		if err != nil {
			return err
		}
		for _, match := range matches {
			for _, name := range slices.Concat(fileNames()) {
				if err := c.open(fsys, path.Join(path.Dir(match), name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
					return err
				}
			}
		}
		if len(matches) > 0 {
			break
		}
	}
	return nil
}

func (c *collector) open(fsys fs.FS, name string) error {
	f, err := fsys.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	return c.add(name, f)
}

func (c *collector) archive(size int64) error {
	f, err := os.Open(c.root)
	if err != nil {
		return err
	}
	defer f.Close()
	r := bufio.NewReader(f)
	head, _ := r.Peek(262) // a shorter file matches nothing below
	switch {
	case bytes.HasPrefix(head, []byte("PK")):
		z, err := zip.NewReader(f, size)
		if err != nil {
			return fmt.Errorf("the archive is cut short or damaged: %w", err)
		}
		return c.folder(z)
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		z, err := gzip.NewReader(r)
		if err != nil {
			return err
		}
		return c.tar(z)
	case len(head) == 262 && bytes.HasSuffix(head, []byte("ustar")):
		return c.tar(r)
	}
	return errors.New("not a zip or tar.gz archive: give WordNet's archive, or the folder that holds data.noun")
}

func (c *collector) tar(r io.Reader) error {
	names := slices.Concat(fileNames())
	archive := tar.NewReader(r)
	for c.ctx.Err() == nil {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// Gzip's checksum comes after the end of the tar.
			_, err = io.Copy(io.Discard, r)
			return err
		}
		if err == nil && header.Typeflag == tar.TypeReg && slices.Contains(names, path.Base(header.Name)) {
			err = c.add(header.Name, archive)
		}
		if err != nil {
			return err
		}
	}
	return c.ctx.Err()
}

func (c *collector) add(name string, r io.Reader) error {
	var text strings.Builder
	n, err := io.Copy(&text, io.LimitReader(r, c.room+1))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if c.room -= n; c.room < 0 {
		return fmt.Errorf("%s: the files come to more than %d MB, which no WordNet does", name, maxFiles>>20)
	}
	dir := path.Dir(name)
	if c.found[dir] == nil {
		c.found[dir] = &fileSet{filepath.Join(c.root, filepath.FromSlash(dir)), map[string]string{}}
	}
	c.found[dir].text[path.Base(name)] = text.String()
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
