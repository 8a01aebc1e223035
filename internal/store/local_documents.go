package store

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"time"
)

func shelfKey(shelf Shelf) string { return documentKey + string(shelf) + "/" }

// Document reads a value that is the version, a space and the data.
func (s *local) Document(_ context.Context, shelf Shelf, name string) (Document, error) {
	value, err := s.table.get(shelfKey(shelf) + name)
	if err != nil {
		return Document{}, err
	}
	version, data, _ := bytes.Cut(value, []byte(" "))
	return Document{name, string(version), data}, nil
}

func (s *local) Documents(ctx context.Context, shelf Shelf) ([]Document, error) {
	s.documents.Lock()
	defer s.documents.Unlock()
	keys, err := s.table.keys(shelfKey(shelf))
	if err != nil {
		return nil, err
	}
	var list []Document
	for _, key := range keys {
		d, err := s.Document(ctx, shelf, key[len(shelfKey(shelf)):])
		if err != nil {
			return nil, err
		}
		list = append(list, Document{Name: d.Name, Version: d.Version})
	}
	return list, nil
}

// exists also checks the condition.
func (s *local) exists(ctx context.Context, shelf Shelf, name, ifVersion string) (bool, error) {
	d, err := s.Document(ctx, shelf, name)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return false, err
	}
	if !holds(ifVersion, d.Version) {
		return false, ErrStale
	}
	return d.Version != "", nil
}

func (s *local) PutDocument(ctx context.Context, shelf Shelf, name string, data []byte, ifVersion string) (string, bool, error) {
	s.documents.Lock()
	defer s.documents.Unlock()
	existed, err := s.exists(ctx, shelf, name, ifVersion)
	if err != nil {
		return "", false, err
	}
	last, err := s.table.get(versionKey)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return "", false, err
	}
	// Following the clock keeps a version from an earlier store from fitting by chance.
	n, _ := strconv.ParseInt(string(last), 10, 64)
	version := strconv.FormatInt(max(n+1, time.Now().UnixMicro()), 10)
	return version, !existed, s.table.commit([]change{{versionKey, []byte(version)}, {shelfKey(shelf) + name, append([]byte(version+" "), data...)}})
}

func (s *local) DeleteDocument(ctx context.Context, shelf Shelf, name, ifVersion string) error {
	s.documents.Lock()
	defer s.documents.Unlock()
	if existed, err := s.exists(ctx, shelf, name, ifVersion); err != nil {
		return err
	} else if !existed {
		return ErrNotFound
	}
	return s.table.commit([]change{{key: shelfKey(shelf) + name}})
}
