package cli

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/internal/app/download"
)

// A release is a published data set: where to download it, and where a copy may be already.
type release struct {
	download.File
	// names are what a copy is called in the current folder or a folder of downloads.
	names []string
	// installed are paths that package managers use, in which $VARIABLES are expanded.
	installed []string
}

// The checksums are as other public projects report them. Nobody has compared them with a download for kbd.
var wordNetReleases = map[string]release{
	"3.0": {
		File: download.File{
			URL:    "https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz",
			SHA256: "640db279c949a88f61f851dd54ebbb22d003f8b90b85267042ef85a3781d3a52",
		},
		names: []string{"WordNet-3.0", "WordNet-3.0.tar.gz"},
		installed: []string{
			"$WNSEARCHDIR", "$WNHOME/dict", "/usr/share/wordnet", "/usr/share/wordnet-3.0", "/usr/local/WordNet-3.0",
			"$HOME/nltk_data/corpora/wordnet", "$HOME/nltk_data/corpora/wordnet.zip", "$APPDATA/nltk_data/corpora/wordnet.zip",
		},
	},
	"3.1": {
		File: download.File{
			URL:    "https://wordnetcode.princeton.edu/wn3.1.dict.tar.gz",
			SHA256: "3f7d8be8ef6ecc7167d39b10d66954ec734280b5bdcd57f7d9eafe429d11c22a",
		},
		names: []string{"wn3.1.dict.tar.gz"},
	},
	"oewn": {
		File: download.File{
			URL:    "https://en-word.net/static/english-wordnet-2025.zip",
			SHA256: "38b16326159f51853626b7d24a44c453fa88ab33f06fce5ec8fc5996d1c2be93",
		},
		names: []string{"english-wordnet-2025.zip"},
	},
}

var conceptNetRelease = release{
	File: download.File{
		URL:    "https://s3.amazonaws.com/conceptnet/downloads/2019/edges/conceptnet-assertions-5.7.0.csv.gz",
		Size:   497_963_447,
		SHA256: "accd65fe94038584295574ddc26e1500c1919c8c4532bf771811cafd0948af7e",
	},
	names: []string{"conceptnet-assertions-5.7.0.csv.gz", "conceptnet-assertions-5.7.0.csv"},
}

// localCopy looks in the current folder, the given downloads folder, the user's, and where packages install.
func (r release) localCopy(downloads string) (string, bool) {
	dirs := []string{".", downloads}
	if home, err := os.UserHomeDir(); err == nil {
		dirs = append(dirs, filepath.Join(home, "Downloads"))
	}
	var candidates []string
	for _, dir := range dirs {
		for _, name := range r.names {
			candidates = append(candidates, filepath.Join(dir, name))
		}
	}
	for _, pattern := range r.installed {
		set := true
		expanded := os.Expand(pattern, func(name string) string {
			set = set && os.Getenv(name) != ""
			return os.Getenv(name)
		})
		if set {
			candidates = append(candidates, filepath.FromSlash(expanded))
		}
	}
	for _, candidate := range candidates {
		// A browser leaves an empty file while it downloads, and a package manager an empty folder.
		if info, err := os.Stat(candidate); err == nil && !info.IsDir() && info.Size() > 0 {
			return candidate, true
		}
		for _, inside := range []string{"data.noun", "dict/data.noun"} {
			if _, err := os.Stat(filepath.Join(candidate, inside)); err == nil {
				return candidate, true
			}
		}
	}
	return "", false
}

// obtain returns the path to import: the one given, a local copy of r, or a
// download of r or of the address given. fetched says that kbd keeps the file.
func (j *importJob) obtain(cmd *cobra.Command, args []string, r release) (local string, fetched bool, err error) {
	downloads := filepath.Join(j.dataDir, "downloads")
	switch {
	case len(args) == 0 && j.sha256 == "":
		if found, ok := r.localCopy(downloads); ok {
			cmd.PrintErrln("found", found)
			return found, filepath.Dir(found) == downloads, nil
		}
	case len(args) == 0:
	case strings.HasPrefix(args[0], "http://") || strings.HasPrefix(args[0], "https://"):
		r = release{File: download.File{URL: args[0]}}
	case j.sha256 != "":
		if err := (download.File{SHA256: j.sha256}).Verify(args[0]); err != nil {
			return "", false, fmt.Errorf("%s: %w", args[0], err)
		}
		fallthrough
	default:
		return args[0], false, nil
	}
	if j.sha256 != "" {
		r.SHA256 = j.sha256
	}
	address, err := url.Parse(r.URL)
	if err != nil {
		return "", false, err
	}
	if len(args) > 0 {
		// Two addresses can end alike, and neither is the official release.
		downloads = filepath.Join(downloads, addressKey(r.URL))
	}
	name := path.Base(address.Path)
	if !filepath.IsLocal(name) || name == "." || strings.ContainsAny(name, `\:*?"<>|`) {
		name = "download"
	}
	local = filepath.Join(downloads, name)
	if len(args) > 0 && r.SHA256 == "" {
		// A release never changes, but what is at any other address may have.
		if err := os.Remove(local); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", false, err
		}
	}
	cmd.PrintErrln("fetching", address.Redacted())
	d := download.Downloader{Progress: func(done, total int64) { j.progress.update("downloading", done, total) }}
	if err := d.Fetch(cmd.Context(), r.File, local); err != nil {
		return "", false, fmt.Errorf("%w\nif you have a copy, give its path: %s PATH", err, cmd.CommandPath())
	}
	return local, true, nil
}

func addressKey(address string) string {
	sum := sha256.Sum256([]byte(address))
	return hex.EncodeToString(sum[:6])
}
