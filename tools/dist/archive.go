package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// pack makes an archive in which nothing shows of the machine, the user or the order of the files.
func pack(p platform, files []file, date time.Time) ([]byte, error) {
	files = slices.SortedFunc(slices.Values(files), func(a, b file) int { return strings.Compare(a.name, b.name) })
	var out bytes.Buffer
	var start func(name string, f file) (io.Writer, error)
	var finish func() error
	if p.os == "windows" {
		w := zip.NewWriter(&out)
		finish = w.Close
		start = func(name string, f file) (io.Writer, error) {
			header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: date}
			header.SetMode(f.mode())
			return w.CreateHeader(header)
		}
	} else {
		packed := gzip.NewWriter(&out)
		w := tar.NewWriter(packed)
		finish = func() error { return errors.Join(w.Close(), packed.Close()) }
		start = func(name string, f file) (io.Writer, error) {
			return w, w.WriteHeader(&tar.Header{Name: name, Mode: int64(f.mode()), Size: int64(len(f.data)), ModTime: date})
		}
	}
	for _, f := range files {
		w, err := start(path.Join(p.folder(), f.name), f)
		if err == nil {
			_, err = w.Write(f.data)
		}
		if err != nil {
			return nil, fmt.Errorf("packing %s: %w", f.name, err)
		}
	}
	err := finish()
	return out.Bytes(), err
}

// unpack writes an archive's folder into dir.
func unpack(p platform, archive []byte, dir string) error {
	if p.os == "windows" {
		r, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
		if err != nil {
			return err
		}
		return os.CopyFS(dir, r)
	}
	packed, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	for r := tar.NewReader(packed); ; {
		header, err := r.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		name, err := filepath.Localize(header.Name)
		if err != nil {
			return fmt.Errorf("%q: %w", header.Name, err)
		}
		name = filepath.Join(dir, name)
		data, err := io.ReadAll(r)
		if err := errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o777)); err != nil {
			return err
		}
		if err := os.WriteFile(name, data, header.FileInfo().Mode()); err != nil {
			return err
		}
	}
}
