//go:build unix

package soak

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/kbd/kbd/api"
)

const (
	// patience is for what should take moments, on a machine that may be very busy.
	patience = time.Minute
	key      = "a-key-for-the-soak"
)

// build compiles kbd, with the race detector if this program has it.
func build(dir string) (string, error) {
	binary := filepath.Join(dir, "kbd.exe")
	args := []string{"build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if out, err := exec.Command("go", append(args, "github.com/kbd/kbd/cmd/kbd")...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return binary, nil
}

// A rig is the kbd processes of one trial.
type rig struct {
	binary, dir string
	out         io.Writer
	nodes       []*node
}

func (r *rig) say(format string, args ...any) { fmt.Fprintf(r.out, format+"\n", args...) }

// A node is one kbd serve, through all its restarts.
type node struct {
	binary, dir string
	args        []string
	process     *exec.Cmd
	// client is nil while the node is down.
	client atomic.Pointer[api.Client]
}

var httpClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}}

// add starts a node with a data folder of its own.
func (r *rig) add(args ...string) (*node, error) {
	n := &node{binary: r.binary, dir: filepath.Join(r.dir, "node"+strconv.Itoa(len(r.nodes))), args: args}
	r.nodes = append(r.nodes, n)
	if err := os.MkdirAll(n.dir, 0o700); err != nil {
		return nil, err
	}
	return n, n.start()
}

func (n *node) launch() (io.Reader, error) {
	log, err := os.OpenFile(filepath.Join(n.dir, "log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	process := exec.Command(n.binary, append([]string{"serve", "--json", "--addr", "127.0.0.1:0", "--data", n.dir, "--parent", strconv.Itoa(os.Getpid())}, n.args...)...)
	process.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "KBD_") }), "KBD_KEY="+key, "GORACE=atexit_sleep_ms=0")
	process.Stderr = log
	out, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err == nil {
		n.process = process
	}
	return out, err
}

func (n *node) start() error {
	out, err := n.launch()
	if err != nil {
		return err
	}
	var printed struct{ URL string }
	if err := json.NewDecoder(out).Decode(&printed); err != nil {
		return fmt.Errorf("kbd serve printed no address: %w", err)
	}
	n.client.Store(&api.Client{URL: printed.URL, Key: key, HTTP: httpClient})
	return nil
}

// end sends a signal, and returns an error unless the process then exits with 0.
func (n *node) end(signal os.Signal) error {
	if n.process == nil {
		return nil
	}
	defer func() { n.process = nil }()
	n.client.Store(nil)
	if err := n.process.Process.Signal(signal); err != nil {
		_ = n.process.Process.Kill() // Waiting says how it ended.
	}
	return n.process.Wait()
}

func (n *node) kill() { _ = n.end(os.Kill) } // It says that it was killed.

func (n *node) stop() error { return n.end(syscall.SIGTERM) }

func (n *node) freeze() error { return n.process.Process.Signal(syscall.SIGSTOP) }

func (n *node) thaw() error { return n.process.Process.Signal(syscall.SIGCONT) }

// finish kills the nodes, and fails the trial if one has logged what none ever should.
func (r *rig) finish(err error) error {
	failed := err != nil
	for _, n := range r.nodes {
		n.kill()
		data, _ := os.ReadFile(filepath.Join(n.dir, "log"))
		log := string(data)
		for _, sign := range []string{"DATA RACE", "panic", "starts afresh", "can't be read back", "status=500"} {
			if _, rest, found := strings.Cut(log, sign); found {
				err = errors.Join(err, fmt.Errorf("%s logged: %s%.3000s", filepath.Base(n.dir), sign, rest))
			}
		}
		if failed {
			err = fmt.Errorf("%w\nthe end of %s's log:\n%s", err, filepath.Base(n.dir), log[max(0, len(log)-1500):])
		}
	}
	return err
}

// await returns when check has passed, or with its last error.
func await(ctx context.Context, what string, check func() error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		if err := check(); err == nil {
			return nil
		} else if ctx.Err() != nil || time.Now().After(deadline) {
			return fmt.Errorf("waiting until %s: %w", what, errors.Join(err, context.Cause(ctx)))
		}
	}
}
