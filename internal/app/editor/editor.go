// Package editor holds the browser editor as it is built from the sources in
// web, so that Go alone builds kbd. The editor calls the public HTTP API and
// nothing else.
package editor

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"sync"
	"time"
)

//go:embed dist
var dist embed.FS

// policy lets the page load and call nothing but its own server. The text
// editor writes its style sheet into the page.
const policy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// types doesn't rely on package mime, which on Windows believes the registry.
var types = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".svg":  "image/svg+xml",
	".txt":  "text/plain; charset=utf-8",
}

// Files returns a handler for each of the editor's files, by the path of its URL.
var Files = sync.OnceValue(func() map[string]http.Handler {
	files := map[string]http.Handler{}
	names, _ := fs.Glob(dist, "dist/*") // The pattern is well formed.
	for _, name := range names {
		data, _ := dist.ReadFile(name) // The build makes no folders.
		url := "/editor/" + path.Base(name)
		if url == "/editor/index.html" {
			url = "/"
		}
		files[url] = file{data, types[path.Ext(name)], fmt.Sprintf(`"%.12x"`, sha256.Sum256(data))}
	}
	return files
})

type file struct {
	data             []byte
	contentType, tag string
}

func (f file) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Type", f.contentType)
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-cache") // The names stay the same from one release to the next.
	h.Set("ETag", f.tag)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(f.data))
}
