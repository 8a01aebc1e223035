package wholefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func put(text string, result error) func(*os.File) error {
	return func(f *os.File) error {
		_, err := f.WriteString(text)
		return errors.Join(err, result)
	}
}

func TestWrite(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "level.yaml")
	holds := func(want string) {
		t.Helper()
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Fatalf("the file holds %q, not %q", got, want)
		}
		if drafts, _ := filepath.Glob(filepath.Join(dir, ".*")); len(drafts) > 0 {
			t.Fatalf("left behind: %v", drafts)
		}
	}
	if err := Write(path, 0o644, put("first", nil)); err != nil {
		t.Fatal(err)
	}
	holds("first")

	broken := errors.New("the disk is full")
	if err := Write(path, 0o644, put("sec", broken)); !errors.Is(err, broken) {
		t.Fatalf("got %v", err)
	}
	holds("first")

	if link := filepath.Join(dir, "link"); os.Symlink(path, link) == nil && exists(link) { // Wine claims success, and makes none.
		if err := Write(link, 0o644, put("through the link", nil)); err != nil {
			t.Fatal(err)
		}
		holds("through the link")
	}

	lost := filepath.Join(dir, "none", "level.yaml")
	if err := Write(lost, 0o644, put("", nil)); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), lost) {
		t.Errorf("in a missing folder: %v", err)
	}

	if err := os.Chmod(path, 0o444); err != nil {
		t.Fatal(err)
	}
	if err := Write(path, 0o644, put("third", nil)); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("over a read-only file: %v", err)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func TestPermissions(t *testing.T) {
	plain, whole := filepath.Join(t.TempDir(), "plain"), filepath.Join(t.TempDir(), "whole")
	same := func(steps ...error) {
		t.Helper()
		want, wantErr := os.Stat(plain)
		got, gotErr := os.Stat(whole)
		if err := errors.Join(append(steps, wantErr, gotErr)...); err != nil {
			t.Fatal(err)
		}
		if got.Mode() != want.Mode() {
			t.Errorf("got %v, want %v", got.Mode(), want.Mode())
		}
	}
	// A new file heeds the umask, and one that is replaced keeps what it had.
	same(os.WriteFile(plain, nil, 0o666), Write(whole, 0o666, put("", nil)))
	same(os.Chmod(plain, 0o666), os.Chmod(whole, 0o666), Write(whole, 0o600, put("", nil)))
}
