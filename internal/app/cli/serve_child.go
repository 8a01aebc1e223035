package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"runtime"
	"syscall"
	"time"

	"github.com/kbd/kbd/internal/base/wholefile"
)

var errOrphaned = errors.New("the parent process has ended")

// followParent calls stop when the process pid ends. With 0 that is this process's parent.
func followParent(ctx context.Context, pid int, stop context.CancelCauseFunc) error {
	parent := os.Getppid()
	pid = cmp.Or(pid, parent)
	p, err := os.FindProcess(pid)
	// Windows lets any process be waited for, and its handle keeps the id from being used again.
	if err == nil && runtime.GOOS == "windows" {
		go func() {
			_, _ = p.Wait() // it has ended, however it did
			stop(errOrphaned)
		}()
		return nil
	}
	ended := func() bool {
		if pid == parent { // A parent that nobody has reaped would still take signals.
			return os.Getppid() != parent
		}
		return errors.Is(p.Signal(syscall.Signal(0)), os.ErrProcessDone)
	}
	if err != nil || ended() {
		return fmt.Errorf("--parent is %d, and there is no such process", pid)
	}
	go func() {
		for ticks := time.Tick(100 * time.Millisecond); !ended(); <-ticks {
			if ctx.Err() != nil {
				return
			}
		}
		stop(errOrphaned)
	}()
	return nil
}

// announce tells where the server listens. withdraw removes the address file.
func (f *serveFlags) announce(out io.Writer, addr net.Addr, asJSON bool) (withdraw func(), err error) {
	address := struct {
		URL string `json:"url"`
		Key string `json:"key,omitempty"`
	}{f.url(addr), f.madeKey}
	if f.addressFile != "" {
		if err := writePrivately(f.addressFile, address); err != nil {
			return nil, fmt.Errorf("--address-file: %w", err)
		}
		address.Key = "" // The output is then likely to be the game's log.
	}
	if asJSON || f.child {
		err = printJSON(out, address)
	} else {
		_, err = fmt.Fprintf(out, "listening on %s\nthe editor is at that address, and the API's reference at %[1]s/docs\n", address.URL)
	}
	// A game that reads the file may have left this process no output at all.
	if f.addressFile == "" {
		return func() {}, err
	}
	return func() { os.Remove(f.addressFile) }, nil
}

// url is one that works on this machine, even if addr stands for all of its addresses.
func (f *serveFlags) url(addr net.Addr) string {
	if tcp, ok := addr.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		addr = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: tcp.Port}
	}
	if f.config.CertFile != "" {
		return "https://" + addr.String()
	}
	return "http://" + addr.String()
}

// writePrivately makes a file of JSON that only its owner can read, and that nobody sees half written.
func writePrivately(path string, v any) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is there already, and isn't a plain file", path)
	}
	// A file that is left would pass its permissions on.
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return wholefile.Write(path, 0o600, func(f *os.File) error { return printJSON(f, v) })
}
