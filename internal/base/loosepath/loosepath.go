// Package loosepath finds the files that other files name, also where the name was
// written on another system: with backslashes, in another letter case, or with its
// accents in the other Unicode form.
package loosepath

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/textfile"
)

var drive = regexp.MustCompile(`^[A-Za-z]:[/\\]`)

// isOnAbsentDrive holds for every drive on a system that has none.
func isOnAbsentDrive(path string) bool {
	root := drive.FindString(path)
	if root == "" {
		return false
	}
	_, err := os.Stat(root)
	return err != nil
}

// Beside is the path of what a file refers to.
func Beside(file, reference string) string {
	path := filepath.FromSlash(strings.ReplaceAll(reference, `\`, "/"))
	if filepath.IsAbs(path) || drive.MatchString(path) || os.IsPathSeparator((path + " ")[0]) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

// Same reports whether two names differ at most in letter case and Unicode form.
func Same(a, b string) bool { return strings.EqualFold(norm.NFC.String(a), norm.NFC.String(b)) }

// Find gives the path as the disk spells it. What is there exactly comes first, and
// a name that no file fits, or several, stays as it is.
func Find(path string) string {
	const longest = 4096
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path || len(path) > longest || isOnAbsentDrive(path) {
		return path
	}
	path = filepath.Join(Find(filepath.Dir(path)), filepath.Base(path))
	if names := alike(path); len(names) == 1 {
		return filepath.Join(filepath.Dir(path), names[0])
	}
	return path
}

// alike lists the names in the path's folder that may be meant: those in the same
// letter case, if there are any.
func alike(path string) (names []string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // Nothing is found in a folder that can't be read.
	wanted := norm.NFC.String(filepath.Base(path))
	var sameCase []string
	for _, e := range entries {
		if Same(e.Name(), wanted) {
			names = append(names, e.Name())
		}
		if norm.NFC.String(e.Name()) == wanted {
			sameCase = append(sameCase, e.Name())
		}
	}
	if sameCase != nil {
		return sameCase
	}
	return names
}

// Reader gives a function that finds a file and reads up to limit bytes of it. It
// refuses a pipe or a device, on which it might wait for ever. Most of its errors leave the path out.
func Reader(limit int64) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		path = Find(filepath.FromSlash(path))
		info, err := os.Stat(path)
		switch pathErr, _ := errors.AsType[*fs.PathError](err); {
		case err == nil && info.Mode().IsRegular():
			return textfile.ReadFile(path, limit)
		case pathErr == nil:
			return nil, errors.New("it is not a file")
		case isOnAbsentDrive(path):
			return nil, fmt.Errorf("%w; this path is on a Windows drive that isn't here, so write it from the folder of the file that names it", pathErr.Err)
		case len(alike(path)) > 1:
			return nil, fmt.Errorf("it could be any of %q; write the name as it is spelt", alike(path))
		default:
			return nil, pathErr.Err
		}
	}
}
