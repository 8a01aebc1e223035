package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A document's value is its version, a space and its data.

func shelfKey(shelf Shelf) string { return documentKey + string(shelf) + "/" }

// indexed is what a store remembers of each document, so that it notices if the table loses or changes one.
type indexed struct {
	version string
	sum     uint32
}

func indexOf(value []byte) indexed {
	version, _, _ := bytes.Cut(value, []byte(" "))
	return indexed{string(version), checksum(value)}
}

func (s *local) indexDocuments() error {
	keys, err := s.table.keys(documentKey)
	for _, key := range keys {
		value, failed := s.table.get(key)
		if errors.Is(failed, ErrDamaged) { // It is listed, and can be replaced.
			value, failed = []byte("0 "), nil
		}
		s.documents[key], err = indexOf(value), cmp.Or(err, failed)
	}
	if last, failed := s.table.get(versionKey); failed == nil { // Or else the clock has to do.
		s.version, _ = strconv.ParseInt(string(last), 10, 64)
	}
	return err
}

func (s *local) Document(_ context.Context, shelf Shelf, name string) (Document, error) {
	s.documentsMu.RLock()
	defer s.documentsMu.RUnlock()
	known, ok := s.documents[shelfKey(shelf)+name]
	if !ok {
		return Document{}, ErrNotFound
	}
	value, err := s.table.get(shelfKey(shelf) + name)
	if isLoss(err) || err == nil && indexOf(value) != known {
		return Document{}, damaged("%q of the %s has been lost or changed on the disk", name, shelf)
	} else if err != nil {
		return Document{}, err
	}
	return Document{name, known.version, value[len(known.version)+1:]}, nil
}

func (s *local) Documents(_ context.Context, shelf Shelf) (list []Document, _ error) {
	s.documentsMu.RLock()
	defer s.documentsMu.RUnlock()
	prefix := shelfKey(shelf)
	for key, known := range s.documents {
		if name, ok := strings.CutPrefix(key, prefix); ok {
			list = append(list, Document{Name: name, Version: known.version})
		}
	}
	slices.SortFunc(list, func(a, b Document) int { return cmp.Compare(a.Name, b.Name) })
	return list, nil
}

func (s *local) PutDocument(_ context.Context, shelf Shelf, name string, data []byte, ifVersion string) (string, bool, error) {
	s.documentsMu.Lock()
	defer s.documentsMu.Unlock()
	key := shelfKey(shelf) + name
	old, existed := s.documents[key]
	if !holds(ifVersion, old.version) {
		return "", false, ErrStale
	}
	// Following the clock keeps a version from an earlier store from fitting by chance.
	s.version = max(s.version+1, time.Now().UnixMicro())
	version := strconv.FormatInt(s.version, 10)
	value := append([]byte(version+" "), data...)
	if err := s.table.commit([]change{{versionKey, []byte(version)}, {key, value}}); err != nil {
		return "", false, err
	}
	s.documents[key] = indexOf(value)
	return version, !existed, nil
}

func (s *local) DeleteDocument(_ context.Context, shelf Shelf, name, ifVersion string) error {
	s.documentsMu.Lock()
	defer s.documentsMu.Unlock()
	key := shelfKey(shelf) + name
	old, existed := s.documents[key]
	if !holds(ifVersion, old.version) {
		return ErrStale
	} else if !existed {
		return ErrNotFound
	}
	err := s.table.commit([]change{{key: key}})
	if err == nil {
		delete(s.documents, key)
	}
	return err
}
