// Package redistest runs real Redis servers on loopback, for tests and the soak.
package redistest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	program  = "redis-server"
	patience = time.Minute
	slots    = 16384
	// busOffset is how far above its port a node of a Cluster talks to the others.
	busOffset = 10_000
)

// Redis is one server, or the masters of a Cluster, set up to lose nothing.
type Redis struct {
	servers []*server
	cluster bool
}

type server struct {
	dir     string
	port    int
	process *exec.Cmd
	// silent is closed when the server's output ends. The children that Redis forks to rewrite
	// its files share that output, and outlive a killed server, so by then they have ended too.
	silent chan struct{}
}

func (s *server) addr() string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(s.port)) }

// For starts a Redis, as Start does, that ends with the test. Without the program
// the test is skipped, or fails if the variable CI is set.
func For(t testing.TB, masters int) *Redis {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
		t.Skip(program + " isn't installed")
	}
	r, err := Start(t.TempDir(), masters)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Kill)
	return r
}

// Start runs a Cluster of so many masters or, with 0, a single Redis. The caller kills it.
func Start(dir string, masters int) (*Redis, error) {
	r := &Redis{cluster: masters > 0}
	for i := range max(masters, 1) {
		s := &server{dir: filepath.Join(dir, "redis"+strconv.Itoa(i))}
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return nil, err
		}
		r.servers = append(r.servers, s)
	}
	err := r.launch()
	if err == nil && r.cluster {
		err = r.join()
	}
	if err == nil {
		err = r.settle()
	}
	if err != nil {
		r.Kill()
		return nil, err
	}
	return r, nil
}

// freePort stays below the ports that the system hands out, so that none is taken while its Redis is down.
func freePort() int {
	for {
		port := 12_000 + rand.N(8000)
		own, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
		if err != nil {
			continue
		}
		bus, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port+busOffset))
		if own.Close(); err == nil {
			bus.Close()
			return port
		}
	}
}

// URL names the first server.
func (r *Redis) URL() string { return "redis://" + r.servers[0].addr() }

// launch tries again if the port has been taken since it was chosen.
func (r *Redis) launch() (err error) {
	for _, s := range r.servers {
		fresh := s.port == 0
		for range 10 {
			if fresh {
				s.port = freePort()
			}
			if err = s.launch(r.cluster); err == nil {
				break
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// launch returns once the server has said that it listens, so that nothing else on its port is ever called.
func (s *server) launch(cluster bool) error {
	args := []string{"--bind", "127.0.0.1", "--port", strconv.Itoa(s.port), "--dir", s.dir, "--save", "", "--appendonly", "yes", "--appendfsync", "always"}
	if cluster {
		args = append(args, "--cluster-enabled", "yes")
	}
	process := exec.Command(program, args...)
	out, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return err
	}
	var log strings.Builder
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if log.WriteString(lines.Text() + "\n"); strings.Contains(lines.Text(), "Ready to accept connections") {
			silent := make(chan struct{})
			s.process, s.silent = process, silent
			go func() {
				_, _ = io.Copy(io.Discard, out)
				close(silent)
			}()
			return nil
		}
	}
	return errors.Join(fmt.Errorf("%s didn't start:\n%s", program, &log), process.Wait())
}

// settle waits until every master of a Cluster knows the others.
func (r *Redis) settle() error {
	deadline := time.Now().Add(patience)
	for _, s := range r.servers {
		for r.cluster {
			said, err := s.do("CLUSTER", "INFO")
			if strings.Contains(said, "cluster_state:ok") {
				break
			} else if err != nil || time.Now().After(deadline) {
				return errors.Join(fmt.Errorf("the Cluster didn't form: %s", said), err)
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
	return nil
}

func (s *server) do(command ...any) (string, error) {
	client := redis.NewClient(&redis.Options{Addr: s.addr(), Protocol: 2})
	defer client.Close()
	return client.Do(context.Background(), command...).Text()
}

// Do gives a command to the first server.
func (r *Redis) Do(command ...any) (string, error) { return r.servers[0].do(command...) }

func (r *Redis) join() (err error) {
	for i, s := range r.servers {
		_, added := s.do("CLUSTER", "ADDSLOTSRANGE", i*slots/len(r.servers), (i+1)*slots/len(r.servers)-1)
		_, met := s.do("CLUSTER", "MEET", "127.0.0.1", r.servers[0].port)
		err = errors.Join(err, added, met)
	}
	return err
}

// Kill ends every server as kill -9 does, and returns once nothing writes to its folder.
func (r *Redis) Kill() {
	for _, s := range r.servers {
		if s.process != nil {
			_ = s.process.Process.Kill() // It may have ended.
			<-s.silent
			_ = s.process.Wait() // It says that it was killed.
			s.process = nil
		}
	}
}

// Restart brings the servers back with their data, after Kill.
func (r *Redis) Restart() error {
	if err := r.launch(); err != nil {
		return err
	}
	return r.settle()
}
