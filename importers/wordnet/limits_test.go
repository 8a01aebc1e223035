package wordnet

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestAccentsInEitherForm(t *testing.T) {
	files := with(with(oldRelease, "data.noun", "twine", "twine\u0301"), "index.noun", "twine", "twiné")
	if got := senses(must(compile(t, folder(t, files))), "twiné"); got != "twiné.n.01:0" {
		t.Errorf("got %q", got)
	}
}

func TestArchivesLimits(t *testing.T) {
	var megabyte bytes.Buffer
	z := gzip.NewWriter(&megabyte)
	must(z.Write(make([]byte, 1<<20)))
	z.Close()
	zipped, tarred := archives(t)
	for _, c := range []struct {
		data    []byte
		room    int64
		entries int
		want    string
	}{
		{slices.Concat(tarred, bytes.Repeat(megabyte.Bytes(), 1000)), maxFiles, 0, "the archive holds more than 512 MiB"},
		{zipped, 100, 0, "the files come to more than 128 MiB"},
		{tarred, 100, 0, "the files come to more than 128 MiB"},
		{zipped, maxFiles, maxEntries - 1, "more than 100000 files"},
		{tarred, maxFiles, maxEntries - 1, "more than 100000 files"},
		{zipOf(oldRelease, func(string) string { return "data.noun" }), maxFiles, 0, "data.noun: the file is there twice"},
	} {
		collector := newCollector(t.Context(), "a")
		collector.bytesLeft, collector.entries = c.room, c.entries
		if err := collector.archive(bytes.NewReader(c.data), int64(len(c.data))); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func FuzzArchive(f *testing.F) {
	zipped, tarred := archives(f)
	var plain bytes.Buffer
	must(plain.ReadFrom(must(gzip.NewReader(bytes.NewReader(tarred)))))
	for _, data := range [][]byte{zipped, tarred, plain.Bytes()} {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c := newCollector(t.Context(), "a")
		c.bytesLeft = 1 << 20
		if c.archive(bytes.NewReader(data), int64(len(data))) != nil {
			return
		}
		if files, err := c.choose(); err == nil && len(files.text) < 2*len(partNames) {
			t.Errorf("%d files were enough", len(files.text))
		}
	})
}

// One file of a sound copy is changed.
func FuzzLines(f *testing.F) {
	names := append(slices.Sorted(maps.Keys(oldRelease)), "lexnames")
	for i, name := range names {
		f.Add(uint8(i), oldRelease[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		files := &fileSet{dir: "dict", text: maps.Clone(oldRelease)}
		files.text[names[int(which)%len(names)]] = text
		db, err := parse(t.Context(), files, nil)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "dict") {
				t.Errorf("an error without a place: %v", err)
			}
			return
		}
		if _, err := db.withGlossLinks(); err != nil {
			return
		}
		ids := map[string]bool{}
		for _, s := range db.synsets {
			if ids[s.id] {
				t.Errorf("two synsets are merged as %s", s.id)
			}
			ids[s.id] = true
		}
	})
}
