package host

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/kbd/kbd/internal/app/store"
	"github.com/kbd/kbd/world"
)

// The limits on stored libraries.
const (
	MaxLibraries = 1000
	// maxIncludedBytes bounds all that one file includes.
	maxIncludedBytes = 64 << 20
)

var libraryName = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_ ./-]*$`)

func checkLibraryName(name string) error {
	if name == "std" || utf8.RuneCountInString(name) > 200 || !libraryName.MatchString(name) {
		return refuse(ErrInvalid, "a library's name starts with a letter or digit, has up to 200 of those, spaces and _./-, and isn't std")
	}
	return nil
}

func (h *Host) libraryFailure(ctx context.Context, err error) error {
	switch {
	case errors.Is(err, store.ErrNotFound):
		return ErrNoLibrary
	case errors.Is(err, store.ErrStale):
		return refuse(ErrStale, "somebody has stored, changed or deleted it meanwhile; read it again")
	}
	return h.failure(ctx, err)
}

// Libraries lists the stored libraries by name, without their text.
func (h *Host) Libraries(ctx context.Context) ([]store.Document, error) {
	list, err := h.store.Documents(ctx, store.Libraries)
	return list, h.failure(ctx, err)
}

// Library gives a library as it was stored, byte for byte.
func (h *Host) Library(ctx context.Context, name string) (store.Document, error) {
	d, err := h.store.Document(ctx, store.Libraries, name)
	return d, h.libraryFailure(ctx, err)
}

// PutLibrary stores a world file for others to include, if it can be read: it need
// not compile by itself. ifVersion is as for [store.Store]. Mistakes in the file
// come as world.Problems. Worlds that have included it stay as they are.
func (h *Host) PutLibrary(ctx context.Context, name string, data []byte, ifVersion string) (version string, created bool, _ error) {
	if err := checkLibraryName(name); err != nil {
		return "", false, err
	}
	if _, err := h.parse(ctx, name, data, name); err != nil {
		return "", false, err
	}
	others, err := h.Libraries(ctx)
	if err != nil {
		return "", false, err
	}
	if len(others) >= MaxLibraries && !slices.ContainsFunc(others, func(d store.Document) bool { return d.Name == name }) {
		return "", false, refuse(ErrTooMany, "the server holds its limit of %d libraries; delete one first", MaxLibraries)
	}
	version, created, err = h.store.PutDocument(ctx, store.Libraries, name, data, ifVersion)
	return version, created, h.libraryFailure(ctx, err)
}

// DeleteLibrary removes a library.
func (h *Host) DeleteLibrary(ctx context.Context, name, ifVersion string) error {
	return h.libraryFailure(ctx, h.store.DeleteDocument(ctx, store.Libraries, name, ifVersion))
}

// Parse is world.Parse for a file that may also include stored libraries.
func (h *Host) Parse(ctx context.Context, name string, data []byte) (*world.File, error) {
	return h.parse(ctx, name, data, "")
}

// formUpload is how a body of the type multipart/form-data starts.
var formUpload = regexp.MustCompile(`(?i)^--\S+\r\nContent-Disposition: form-data`)

// parse is told the file's own name as a library, if it has one.
func (h *Host) parse(ctx context.Context, name string, data []byte, self string) (*world.File, error) {
	if formUpload.Match(data[:min(len(data), 200)]) {
		return nil, refuse(ErrInvalid, "the body is a form; send the file itself, as curl does with --data-binary @FILE")
	}
	var failed error
	size := 0
	file, err := world.ParseWith(name, data, func(name string) ([]byte, error) {
		if name == self {
			return nil, errors.New("it would include itself")
		} else if failed != nil {
			return nil, failed
		}
		d, err := h.Library(ctx, name)
		if size += len(d.Data); size > maxIncludedBytes {
			return nil, fmt.Errorf("the libraries come to more than the limit of %d MiB", maxIncludedBytes>>20)
		} else if errors.Is(err, ErrNoLibrary) {
			return nil, errors.New("an upload can include only std and stored libraries, and none has this name; store it with PUT /v1/libraries/{name}, or bake the world first")
		}
		failed = err
		return d.Data, err
	})
	if failed != nil {
		return nil, failed
	}
	return file, err
}
