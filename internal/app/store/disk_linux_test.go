package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/kbd/kbd/internal/app/store"
)

// smallDisk gives a 40 MiB disk. To mount that it runs the test again in namespaces of its own, and then gives "".
func smallDisk(t *testing.T) string {
	const variable = "KBD_TEST_DISK"
	if dir := os.Getenv(variable); dir != "" {
		if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=40m"); err != nil {
			t.Skip(err)
		}
		return dir
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), variable+"="+t.TempDir())
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	if out, err := cmd.CombinedOutput(); cmd.ProcessState == nil || bytes.Contains(out, []byte("--- SKIP")) {
		t.Skipf("no disk can be mounted here: %v %s", err, out)
	} else if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return ""
}

func TestAFullDisk(t *testing.T) {
	t.Parallel()
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	dir, filler, ctx := filepath.Join(disk, "worlds"), filepath.Join(disk, "filler"), t.Context()
	s := &subject{T: t, Store: must(store.OpenBadger(dir, testLog(t)))}
	defer func() { s.Close() }()
	put := func(n int, text string) error {
		return errOf2(s.PutDocument(ctx, store.Libraries, fmt.Sprint(n), []byte(text), store.Any))
	}
	wantFull := func(err error) {
		t.Helper()
		s.want(err, store.ErrNoSpace)
		s.same(strings.Contains(err.Error(), dir), true)
		s.same(string(must(s.Document(ctx, store.Libraries, "0")).Data), "kept")
	}
	s.want(errors.Join(put(0, "kept"), put(1, "spare")), nil)

	// Another program takes all that is free, again and again.
	zeros := make([]byte, 41<<20)
	fill := func() {
		file := must(os.OpenFile(filler, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600))
		defer file.Close()
		_, err := file.Write(zeros)
		s.want(err, syscall.ENOSPC)
	}
	fill()
	wantFull(put(0, "refused"))
	s.want(s.DeleteDocument(ctx, store.Libraries, "1", store.Any), nil)
	fill()
	s.want(s.Close(), nil)
	fill()
	s.Store = must(store.OpenBadger(dir, testLog(t)))
	wantFull(put(0, "refused"))
	s.want(os.Remove(filler), nil)

	// The store fills the disk by itself, with values for the value log and then for the tables.
	for _, text := range []string{strings.Repeat("large", 100_000), strings.Repeat("small", 400)} {
		n := 1
		for put(n, text) == nil {
			n++
		}
		wantFull(put(n, text+text))
		s.same(n*len(text) > 5<<20, true)
		for n--; n > 0; n-- {
			s.same(string(must(s.Document(ctx, store.Libraries, fmt.Sprint(n))).Data), text)
			s.want(s.DeleteDocument(ctx, store.Libraries, fmt.Sprint(n), store.Any), nil)
		}
		s.eventually("deleting has made room", func() bool { return put(1, text) == nil })
	}
}

func errOf2[A, B any](_ A, _ B, err error) error { return err }
