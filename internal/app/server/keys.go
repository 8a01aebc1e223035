package server

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"github.com/kbd/kbd/api"
)

// access is what a key grants, and what a route needs.
type access int

const (
	openAccess access = iota
	readAccess
	fullAccess
)

const (
	shortestKey = 16
	// keyParameter carries the key where a browser can't set a header: EventSource and WebSocket.
	keyParameter = "access_token"
)

// keyText is RFC 6750's token.
var keyText = regexp.MustCompile(`^[A-Za-z0-9._~+/-]+=*$`)

// A keyring holds digests, so that the time of a look-up tells nothing of a key.
type keyring map[[sha256.Size]byte]access

func newKeyring(config Config) (keyring, error) {
	ring := keyring{}
	for i, keys := range [][]string{config.ReadKeys, config.Keys} {
		level := readAccess + access(i)
		for _, key := range keys {
			if err := CheckKey(key); err != nil {
				return nil, err
			}
			digest := sha256.Sum256([]byte(key))
			if had, ok := ring[digest]; ok && had != level {
				return nil, errors.New("a key is given both as full and as read-only")
			}
			ring[digest] = level
		}
	}
	return ring, nil
}

// CheckKey says why a key won't do, without repeating it.
func CheckKey(key string) error {
	if len(key) < shortestKey {
		return fmt.Errorf("a key needs at least %d characters, and this one has %d", shortestKey, len(key))
	}
	if !keyText.MatchString(key) {
		return errors.New("a key may hold only the letters A to Z, digits and - . _ ~ + /, and end in =")
	}
	return nil
}

// readOnly marks an operation that changes nothing, though it isn't a GET.
func readOnly(op huma.Operation) huma.Operation { return needing(readAccess, op) }

// fullKey marks a GET that gives more than a read-only key should see.
func fullKey(op huma.Operation) huma.Operation { return needing(fullAccess, op) }

func needing(level access, op huma.Operation) huma.Operation {
	metadata := map[string]any{}
	maps.Copy(metadata, op.Metadata)
	metadata["access"], op.Metadata = level, metadata
	return op
}

func accessOf(op *huma.Operation) access {
	if level, ok := op.Metadata["access"].(access); ok {
		return level
	}
	if op.Method == http.MethodGet {
		return readAccess
	}
	return fullAccess
}

// takesKeyInQuery is true where a browser has no way to send a header.
func takesKeyInQuery(op *huma.Operation) bool { return op.OperationID == listEvents }

func (s *Server) checkKey(c *gin.Context) {
	rules := s.rulesFor(c)
	if rules.keyInQuery {
		moveKeyToHeader(c.Request)
	}
	if len(s.keys) == 0 || rules.needs == openAccess {
		return
	}
	scheme, key, _ := strings.Cut(c.Request.Header.Get("Authorization"), " ")
	granted, known := s.keys[sha256.Sum256([]byte(strings.TrimSpace(key)))]
	switch {
	case !strings.EqualFold(scheme, "Bearer"):
		abort(c, problem(api.CodeUnauthorized, "this server needs a key: send the header Authorization: Bearer KEY"))
	case !known:
		abort(c, problem(api.CodeUnauthorized, "this server has no such key"))
	case granted < rules.needs:
		abort(c, problem(api.CodeForbidden, "this key is read-only"))
	}
}

// moveKeyToHeader leaves one place to look for a key, and none in a URL that is passed on.
func moveKeyToHeader(r *http.Request) {
	// A query with a wrong escape is left whole, to be refused.
	if query, err := url.ParseQuery(r.URL.RawQuery); query.Has(keyParameter) {
		if r.Header.Get("Authorization") == "" {
			// No key has a space, so this was a + that nobody escaped.
			r.Header.Set("Authorization", "Bearer "+strings.ReplaceAll(query.Get(keyParameter), " ", "+"))
		}
		if query.Del(keyParameter); err == nil {
			r.URL.RawQuery = query.Encode()
		}
	}
}
