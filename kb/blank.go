package kb

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
)

// A blankScope keeps the blank nodes of one document apart from those of all others,
// as RDF requires, by adding the document's suffix to their labels: _:b0 becomes
// _:b0-kbd3f2a90c1d47e55b8.
type blankScope struct {
	suffix func() (string, error) // called only for a document that has blank nodes
}

const suffixFormat = "-kbd%.8x"

// scopedLabel matches a label that has a suffix already, as those in kbd's exports do.
var scopedLabel = regexp.MustCompile(`-kbd[0-9a-f]{16}$`)

func (b blankScope) apply(e *Edge) error {
	for _, node := range [...]*string{&e.Start, &e.End, &e.Dataset} {
		if strings.HasPrefix(*node, "_:") && !scopedLabel.MatchString(*node) {
			suffix, err := b.suffix()
			if err != nil {
				return err
			}
			*node += suffix
		}
	}
	return nil
}

// documentSuffix hashes a file's statements. The same statements give the same suffix
// under any file name, encoding or compression, so a repeated import changes nothing.
func documentSuffix(w *Writer, path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		// A pipe can't be read a second time, so it always counts as a new document.
		return fmt.Sprintf(suffixFormat, rand.Text()), nil
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	err = w.readLines(path, io.NewSectionReader(f, 0, info.Size()), info.Size(), func(line []byte) error {
		if line[0] != '#' {
			hash.Write(line)
		}
		return nil
	})
	return fmt.Sprintf(suffixFormat, hash.Sum(nil)), err
}
