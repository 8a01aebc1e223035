package host

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/wholefile"
)

// Files are the text files that users keep beside a store, which a backup holds too. None need exist.
type Files struct {
	Corrections string
	// Facts starts with the data folder's own file, which is the one that a restore writes to.
	Facts []string
}

// FilesOf names the files of a data folder, with any further files of facts.
func FilesOf(dataDir, corrections string, facts []string) Files {
	return Files{corrections, append([]string{filepath.Join(dataDir, "facts.txt")}, facts...)}
}

// The kinds of file in a backup.
const (
	correctionsFile = "corrections"
	factsFile       = "facts"
)

// maxFileBytes is the limit of those who read these files.
const maxFileBytes = 16 << 20

func readIfThere(path string) ([]byte, error) {
	data, err := textfile.ReadFile(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// linesOf gives the lines of a file that aren't blank or comments.
func linesOf(data []byte) (lines []string) {
	for line := range strings.Lines(string(textfile.Decode(data))) {
		if said := strings.TrimSpace(line); said != "" && said[0] != '#' {
			lines = append(lines, strings.TrimSuffix(line, "\n"))
		}
	}
	return lines
}

// entries gives each file byte for byte. That of corrections also has their fields, unless it has mistakes.
func (f Files) entries(add func(entry) error) error {
	for i, path := range append([]string{f.Corrections}, f.Facts...) {
		data, err := readIfThere(path)
		e := entry{File: factsFile, Text: data}
		if i == 0 {
			e.File = correctionsFile
			list, _ := affordance.LoadCorrections(path) // A slip of the pen is no reason to have no backup.
			for _, c := range list {
				e.Corrections = append(e.Corrections, c.Fields())
			}
		}
		if err == nil && len(data) > 0 {
			err = add(e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// restore adds the lines of a backup's file that are lacking. If there is no such file yet, it is put back as it was.
func (f Files) restore(e entry) error {
	paths, lines, have := f.Facts, linesOf(e.Text), map[string]bool{}
	if e.File == correctionsFile {
		paths = []string{f.Corrections}
		present, _ := affordance.LoadCorrections(f.Corrections) // With mistakes, its lines are still compared as text.
		for _, c := range present {
			have[c.String()] = true
		}
		if len(e.Corrections) > 0 { // These leave out a spreadsheet's header row, which can only come first.
			lines = nil
		}
		for _, fields := range e.Corrections {
			c, _ := affordance.NewCorrection(fields...) // It has been checked.
			lines = append(lines, c.String())
		}
	}
	if len(paths) == 0 || paths[0] == "" {
		return errors.New("there is no data folder for its " + e.File)
	}
	var data []byte
	for _, path := range slices.Backward(paths) {
		var err error
		if data, err = readIfThere(path); err != nil {
			return err
		}
		for _, line := range linesOf(data) {
			have[line] = true
		}
	}
	switch lacking := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return have[line] }); {
	case len(data) == 0 && len(lacking) == len(lines):
		data = e.Text
	case len(lacking) == 0:
		return nil
	default:
		text := strings.TrimRight(string(textfile.Decode(data)), "\n\x1a") + "\n" + strings.Join(lacking, "\n") + "\n"
		data = textfile.EncodeLike(data, strings.TrimPrefix(text, "\n"))
	}
	if len(data) > maxFileBytes {
		return refuse(ErrInvalid, "%s would be larger than %s", filepath.Base(paths[0]), textfile.Size(maxFileBytes))
	}
	return cmp.Or(os.MkdirAll(filepath.Dir(paths[0]), 0o777), wholefile.Write(paths[0], 0o666, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	}))
}
