// Command seedgen writes the seed that package kb embeds. Run it with
// "go generate ./kb" where Debian's wordnet-base and wordnet-sense-index are installed.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/kbd/kbd/importers/wordnet"
)

const (
	debianWordNet = "/usr/share/wordnet"
	maxSeed       = 4_000_000
)

func main() {
	from := flag.String("wordnet", debianWordNet, "the `folder` of WordNet 3.0")
	to := flag.String("o", "wordnet.seed", "the `file` to write")
	flag.Parse()
	log.SetFlags(0)
	seed, err := generate(*from)
	if err == nil {
		err = os.WriteFile(*to, seed, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate(dir string) ([]byte, error) {
	if _, err := os.Stat(filepath.Join(dir, "index.sense")); err != nil {
		return nil, fmt.Errorf("the seed needs sense counts: %w", err)
	}
	t, err := wordnet.Compile(context.Background(), dir)
	if err != nil {
		return nil, err
	}
	var seed bytes.Buffer
	if _, err := t.WriteTo(&seed); err != nil {
		return nil, err
	}
	if seed.Len() > maxSeed {
		return nil, fmt.Errorf("the seed has %d bytes, and may have %d", seed.Len(), maxSeed)
	}
	return seed.Bytes(), nil
}
