// Package download fetches a large file over an unreliable connection.
package download

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A File is something to fetch.
type File struct {
	URL string
	// Size and SHA256 are checked where they are known.
	Size   int64
	SHA256 string
}

// A Downloader fetches files. Its zero value is ready for use.
type Downloader struct {
	// Progress, if set, hears of the bytes so far. total is 0 when unknown.
	Progress func(done, total int64)
	// Stall is how long to wait for a silent server: a minute by default.
	Stall time.Duration
}

// maxSize bounds a file whose size isn't known. ConceptNet's dump, unpacked, has 10 GB.
const maxSize = 16 << 30

// maxIdleTries is how many tries in a row may bring nothing new.
const maxIdleTries = 3

// Fetch saves f at path, unless a sound copy is there. An interrupted download
// stays beside path, and the next call resumes it. path appears only once the
// whole file has passed its checks.
func (d Downloader) Fetch(ctx context.Context, f File, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	if f.Verify(path) == nil {
		return nil
	}
	p := partial{path + ".part", path + ".version"}
	for most, idle := p.size(), 0; ; {
		err := d.resume(ctx, f, p)
		if err == nil {
			break
		}
		if idle++; p.size() > most {
			most, idle = p.size(), 0
		}
		if _, passing := errors.AsType[passingError](err); !passing || idle == maxIdleTries || ctx.Err() != nil {
			if p.size() > 0 {
				return fmt.Errorf("downloading %s: %w; run the command again to resume", f.URL, err)
			}
			return fmt.Errorf("downloading %s: %w", f.URL, err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(idle) * 200 * time.Millisecond):
		}
	}
	if err := f.Verify(p.data); err != nil {
		return errors.Join(fmt.Errorf("downloading %s: %w, so it was deleted", f.URL, err), p.discard())
	}
	if err := os.Rename(p.data, path); err != nil {
		return err
	}
	return p.discard()
}

// Verify checks a copy of f.
func (f File) Verify(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	sum := sha256.New()
	size, err := io.Copy(sum, file)
	switch got := hex.EncodeToString(sum.Sum(nil)); {
	case err != nil:
		return err
	case f.Size > 0 && size != f.Size:
		return fmt.Errorf("the file has %d bytes and should have %d", size, f.Size)
	case f.SHA256 != "" && !strings.EqualFold(got, f.SHA256):
		return fmt.Errorf("the file's SHA-256 is %s and should be %s", got, f.SHA256)
	}
	return nil
}

// A partial download is the bytes so far, and the server's name for the version that they are of.
type partial struct{ data, version string }

func (p partial) size() int64 {
	info, err := os.Stat(p.data)
	if err != nil {
		return 0
	}
	return info.Size()
}

func (p partial) discard() error {
	for _, path := range []string{p.data, p.version} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// A passingError may not happen on another try.
type passingError struct{ error }

func (e passingError) Unwrap() error { return e.error }

// resume makes one request for what p lacks.
func (d Downloader) resume(ctx context.Context, f File, p partial) error {
	stall := d.Stall
	if stall == 0 {
		stall = time.Minute
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stall, func() { cancel(fmt.Errorf("the server was silent for %v", stall)) })
	defer watchdog.Stop()

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, f.URL, nil)
	if err != nil {
		return err
	}
	req.Header.Set("Accept-Encoding", "identity") // offsets and checksums are those of the file itself
	have := p.size()
	if have > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
		if version, err := os.ReadFile(p.version); err == nil && len(version) > 0 {
			req.Header.Set("If-Range", string(version))
		}
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return passingError{err}
	}
	defer resp.Body.Close()
	switch status, given := resp.StatusCode, resp.Header.Get("Content-Range"); {
	case status == http.StatusOK:
		if have, err = 0, p.restart(resp.Header); err != nil {
			return err
		}
	case status == http.StatusPartialContent && strings.HasPrefix(given, fmt.Sprintf("bytes %d-", have)):
	case status == http.StatusRequestedRangeNotSatisfiable && given == fmt.Sprintf("bytes */%d", have):
		return nil
	case status == http.StatusPartialContent || status == http.StatusRequestedRangeNotSatisfiable:
		return passingError{errors.Join(errors.New("the server sent the wrong part of the file"), p.discard())}
	case status >= http.StatusInternalServerError || status == http.StatusTooManyRequests:
		return passingError{fmt.Errorf("the server answered %s", resp.Status)}
	default:
		return fmt.Errorf("the server answered %s", resp.Status)
	}
	total := f.Size
	if resp.ContentLength >= 0 {
		total = have + resp.ContentLength
	}
	most := cmp.Or(f.Size, maxSize)
	if total <= most {
		err = appendTo(p.data, io.LimitReader(resp.Body, most+1-have), func(n int) {
			watchdog.Reset(stall)
			if have += int64(n); d.Progress != nil {
				d.Progress(have, total)
			}
		})
	}
	if max(total, have) > most {
		return errors.Join(fmt.Errorf("the file has more than the %d bytes that it may have", most), p.discard())
	}
	return err
}

// restart begins afresh, with the version that the response is of.
func (p partial) restart(h http.Header) error {
	version := h.Get("ETag")
	if version == "" || strings.HasPrefix(version, "W/") {
		version = h.Get("Last-Modified")
	}
	if err := p.discard(); err != nil {
		return err
	}
	return os.WriteFile(p.version, []byte(version), 0o666)
}

func appendTo(path string, body io.Reader, arrived func(n int)) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	buffer := make([]byte, 256<<10)
	for {
		n, readErr := body.Read(buffer)
		if _, err := file.Write(buffer[:n]); err != nil {
			return err
		}
		if arrived(n); errors.Is(readErr, io.EOF) {
			return file.Sync()
		} else if readErr != nil {
			return passingError{readErr}
		}
	}
}
