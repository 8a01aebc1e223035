package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/internal/app/store/redistest"
	"github.com/kbd/kbd/tools/test/manual"
)

var (
	fileName = regexp.MustCompile(`^(?:#|<!--) (Add to )?([\w./-]+\.\w+)(?: -->)?\n`)
	// address finds the host and port of a URL.
	address = regexp.MustCompile(`\b(?:https?|rediss?|wss?)://([^/\s'"?]+)`)
	// downloading finds an import that would look for its release on the network.
	downloading = regexp.MustCompile(`import (wordnet|conceptnet)\s*($|[-#|&;>])`)
)

// TestTheManualsCommandsRun follows each page as a reader would, in a new folder. It
// writes each block whose first line names a file, and gives each command to sh.
func TestTheManualsCommandsRun(t *testing.T) {
	needUnix(t)
	if testing.Short() {
		t.Skip("it starts kbd for every example")
	}
	pages := manual.Pages(t)
	programmers := pages[slices.IndexFunc(pages, func(p manual.Page) bool { return p.Name() == "for-programmers" })]
	for _, page := range pages {
		t.Run(page.Name(), func(t *testing.T) {
			t.Parallel()
			r := newReader(t, page)
			for _, block := range page.Blocks {
				r.write(block)
				r.run(page, block)
			}
			// The programmers' path says that it works on the designers' tavern too.
			if page.Name() == "for-designers" {
				for _, block := range programmers.Blocks {
					r.run(programmers, block)
				}
			}
		})
	}
}

// A reader is at a terminal, and has another for each server.
type reader struct {
	*testing.T
	dir string
	env []string
	// ports maps each port that the page names to the free one that stands in for it.
	ports   map[string]string
	servers []func()
}

func newReader(t *testing.T, page manual.Page) *reader {
	home := t.TempDir()
	r := &reader{T: t, dir: t.TempDir(), ports: map[string]string{}}
	r.env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "KBD_") })
	r.env = append(r.env, "HOME="+home, "CURL_HOME="+home, "KBD_DATA="+filepath.Join(home, "data"))
	err := os.WriteFile(filepath.Join(home, ".curlrc"), []byte("silent\nshow-error\nfail-with-body\nnoproxy = *\n"), 0o600)
	// The paths for newcomers start outside a clone.
	if !strings.HasPrefix(page.Name(), "for-") {
		err = errors.Join(err, os.CopyFS(filepath.Join(r.dir, "fixtures"), fixtures.FS))
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *reader) write(block manual.Block) {
	text := block.Text
	match := fileName.FindStringSubmatch(text)
	if match == nil || block.Commands() != nil {
		return // It is an excerpt, or for the shell.
	}
	path := filepath.Join(r.dir, match[2])
	if match[1] != "" {
		before, err := os.ReadFile(path)
		if err != nil {
			r.Fatal(err)
		}
		text = string(before) + text
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		r.Fatal(err)
	}
}

func (r *reader) run(page manual.Page, block manual.Block) {
	for _, command := range block.Commands() {
		if whyNotRun(page, command.Line) == "" {
			r.follow(command)
		}
	}
}

func (r *reader) follow(c manual.Command) {
	c.Line = strings.Replace(c.Line, "go run ./cmd/kbd", "kbd", 1)
	words := manual.Words(c.Line)
	if len(words) == 0 {
		if strings.Contains(c.Line, "Ctrl-C") {
			r.stopServers()
		}
		return
	}
	for _, program := range []string{"curl", "openssl"} {
		if _, err := exec.LookPath(program); err != nil && strings.Contains(c.Line, program+" ") && os.Getenv("CI") == "" {
			r.Skip(program + " isn't installed")
		}
	}
	switch line := strings.Join(words, " "); {
	case line == "redis-server --appendonly yes --appendfsync always": // As redistest sets it up.
		r.ports["6379"] = portOf(redistest.For(r.T, 0).URL())
	case strings.HasPrefix(line+" ", "kbd serve ") && !slices.Contains(words, "--help"):
		r.serve(c, words)
	case words[0] == "export":
		name, _, _ := strings.Cut(words[1], "=")
		r.env = append(r.env, name+"="+r.output(line+` && printf %s "$`+name+`"`))
	case words[0] == "cd":
		r.dir = r.output(line + ` && printf %s "$PWD"`)
	case !slices.Contains([]string{"kbd", "curl", "openssl", "cat", "echo", "printf", "mkdir", "cp", "ls", "cmp"}, words[0]) || downloading.MatchString(line):
		r.Fatalf("%s: this isn't run, so notRun has to say why", c.Line)
	case c.Console:
		r.compare(c)
	default:
		r.output(c.Line)
	}
}

// shell prepares a command, which may call no server but those that the page has started.
func (r *reader) shell(line string) *exec.Cmd {
	line = address.ReplaceAllStringFunc(line, func(url string) string {
		host, port, _ := strings.Cut(address.FindStringSubmatch(url)[1], ":")
		if host != "127.0.0.1" && host != "localhost" || r.ports[port] == "" {
			r.Fatalf("%s: the page has started no server at %s", line, url)
		}
		return strings.TrimSuffix(url, port) + r.ports[port]
	})
	if strings.Contains(line, "curl ") && !address.MatchString(line) {
		r.Fatalf("%s: write the whole URL", line)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	r.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "sh", "-c", line)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.dir, r.env, time.Minute
	return cmd
}

// output runs a command that has to succeed.
func (r *reader) output(line string) string {
	out, err := r.shell(line).CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

// compare holds a command to the output under it, and types the lines there that start with a prompt.
func (r *reader) compare(c manual.Command) {
	var typed strings.Builder
	for line := range strings.Lines(c.Shown) {
		if input, ok := strings.CutPrefix(line, prompt); ok {
			typed.WriteString(input)
		}
	}
	// A refusal is shown as the server's answer, and not as curl's complaint.
	cmd := r.shell(strings.Replace(c.Line, "curl ", "curl --no-fail-with-body ", 1))
	cmd.Stdin = strings.NewReader(typed.String())
	out, err := cmd.CombinedOutput()
	errorShown := c.Shown != "" && !strings.HasPrefix(c.Shown, "…")
	if code := cmd.ProcessState.ExitCode(); code != exitYes && code != exitNo && (code != exitBad || !errorShown) {
		r.Fatalf("%s: %v\n%s", c.Line, err, out)
	}
	r.expect(c, string(out))
}

func (r *reader) expect(c manual.Command, out string) {
	for named, free := range r.ports {
		out = strings.ReplaceAll(out, "127.0.0.1:"+free, "127.0.0.1:"+named)
	}
	if !manual.Matches(c.Shown, out) {
		r.Errorf("%s printed\n%s\nand the page shows\n%s", c.Line, out, c.Shown)
	}
}

func portOf(address string) string { return address[strings.LastIndexByte(address, ':')+1:] }

// serve starts a server on a free port of loopback, whatever address the page gives it.
func (r *reader) serve(c manual.Command, words []string) {
	named := "7420"
	if i := slices.Index(words, "--addr"); i >= 0 {
		named = portOf(words[i+1])
	}
	child := slices.Contains(words, "--child")
	if r.ports[named] != "" && !child {
		r.Fatalf("%s: port %s is in use; the page has to say \"# Stop the server with Ctrl-C\" first", c.Line, named)
	}
	var log strings.Builder
	cmd := r.shell("exec " + strings.Join(words, " ") + " --addr 127.0.0.1:0")
	cmd.Stderr = &log
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		r.Fatal(err)
	}
	greeting := make([]byte, 512)
	n, _ := out.Read(greeting) // It comes in one write.
	url := address.Find(greeting[:n])
	if url == nil {
		r.Fatalf("%s: %v\n%s", c.Line, cmd.Wait(), &log)
	}
	if !child {
		r.ports[named] = portOf(string(url))
	}
	stop := func() {
		delete(r.ports, named)
		if cmd.ProcessState != nil {
			return
		}
		if err := errors.Join(cmd.Process.Signal(syscall.SIGINT), cmd.Wait()); err != nil {
			r.Errorf("%s: %v\n%s", c.Line, err, &log)
		}
	}
	r.Cleanup(stop) // Before its context ends, and before its Redis does.
	r.servers = append(r.servers, stop)
	if c.Console {
		r.expect(c, string(greeting[:n]))
	}
}

func (r *reader) stopServers() {
	for _, stop := range r.servers {
		stop()
	}
	r.servers = nil
}
