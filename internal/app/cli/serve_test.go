package cli

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kbd/kbd/api"
)

const testKey = "a-key-for-these-tests"

// A served is a kbd serve in a process of its own.
type served struct {
	api.Client
	cmd *exec.Cmd
	// log may be read once the process has been waited for.
	log strings.Builder
}

// startServing runs a command that prints a server's address as JSON.
func startServing(t *testing.T, env []string, command ...string) *served {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	s := &served{cmd: exec.CommandContext(ctx, command[0], command[1:]...)}
	s.cmd.Env, s.cmd.Stderr, s.cmd.WaitDelay = slices.Concat(os.Environ(), []string{"KBD_DATA=" + t.TempDir()}, env), &s.log, time.Minute
	out, err := s.cmd.StdoutPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cancel(); _ = s.cmd.Wait() })
	line, _ := bufio.NewReader(out).ReadBytes('\n')
	if err := json.Unmarshal(line, &s.Client); err != nil {
		t.Fatalf("it printed %q, and ended with %v: %s", line, s.cmd.Wait(), &s.log)
	}
	return s
}

func needUnix(t *testing.T) {
	if _, err := exec.LookPath("sh"); runtime.GOOS == "windows" || err != nil && os.Getenv("CI") == "" {
		t.Skip("this needs sh and signals")
	}
}

func TestServeStopsCleanlyAndNamesWhatIsUnsafe(t *testing.T) {
	needUnix(t)
	t.Parallel()
	s := startServing(t, []string{"KBD_ADDR=127.0.0.1:0", "KBD_LOG_FORMAT=json"}, "kbd", "serve", "--json", "--memory", "--key", testKey)
	if _, err := s.Worlds(t.Context()); err == nil || s.Key != "" || strings.HasSuffix(s.URL, ":7420") {
		t.Errorf("without a key, %+v gave %v", s.Client, err)
	}
	s.Key = testKey
	if _, err := s.PutWorld(t.Context(), "w", []byte("kbd: 1\n"), api.WorldOptions{}); err != nil {
		t.Error(err)
	}
	if err := errors.Join(s.cmd.Process.Signal(syscall.SIGTERM), s.cmd.Wait()); err != nil {
		t.Error(err)
	}
	var messages []string
	for line := range strings.Lines(s.log.String()) {
		var entry struct{ Msg, Flag string }
		if err := json.Unmarshal([]byte(line), &entry); err != nil || strings.Contains(line, testKey) {
			t.Errorf("in the log: %s", line)
		}
		messages = append(messages, entry.Msg+entry.Flag)
	}
	if !slices.Contains(messages, "unsafe setting--key") || messages[len(messages)-1] != "stopped" {
		t.Errorf("the log has %q", messages)
	}
}

func TestAnExposedServerNamesItsRisks(t *testing.T) {
	var f serveFlags
	exposed := &net.TCPAddr{IP: net.IPv4zero, Port: 7420}
	if got := fmt.Sprint(f.risks(exposed)); !strings.Contains(got, "--allow-no-key") || !strings.Contains(got, "--tls-cert") {
		t.Errorf("got %s", got)
	}
	if f.config.Keys, f.config.CertFile = []string{testKey}, "cert.pem"; len(f.risks(exposed)) > 0 || f.url(exposed) != "https://127.0.0.1:7420" {
		t.Errorf("got %v at %s", f.risks(exposed), f.url(exposed))
	}
}

func TestAChildEndsWithItsParent(t *testing.T) {
	needUnix(t)
	t.Parallel()
	// In the second, the game is the grandparent.
	for _, script := range []string{`kbd serve --child --address-file "$0" & wait`, `(kbd serve --child --address-file "$0" --parent $$; true) & wait`} {
		dir := t.TempDir()
		file := filepath.Join(dir, "address.json")
		s := startServing(t, []string{"KBD_ADDR=nonsense", "KBD_REDIS=nonsense", "KBD_DATA=" + dir}, "sh", "-c", script, file)
		printed := s.Client
		if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &s.Client) != nil || printed != (api.Client{URL: s.URL}) {
			t.Errorf("it printed %+v, and the file has %+v, or %v", printed, s.Client, err)
		}
		if _, err := s.PutWorld(t.Context(), "w", []byte("kbd: 1\n"), api.WorldOptions{}); err != nil {
			t.Error(err)
		}
		if _, err := printed.Worlds(t.Context()); err == nil {
			t.Error("it asks for no key")
		}
		// Wait returns when the last process that holds the log has ended.
		if err := s.cmd.Process.Kill(); err != nil || s.cmd.Wait() == nil || !strings.Contains(s.log.String(), errOrphaned.Error()) {
			t.Errorf("got %v, and the log has: %s", err, &s.log)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("it left %v", left)
		}
	}
}

// writeCertificate returns a client that trusts only the new certificate.
func writeCertificate(t *testing.T, certFile, keyFile string) *http.Client {
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	der, certErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, keyErr := x509.MarshalPKCS8PrivateKey(private)
	cert := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	if err := errors.Join(certErr, keyErr, os.WriteFile(certFile, cert, 0o600), os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600)); err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(cert)
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}
}

func TestTLSFollowsItsFiles(t *testing.T) {
	t.Parallel()
	cert, key := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	first := writeCertificate(t, cert, key)
	s := startServing(t, nil, "kbd", "serve", "--child", "--tls-cert", cert, "--tls-key", key)
	trusts := func(client *http.Client) bool {
		s.HTTP = client
		return s.Ready(t.Context()) == nil
	}
	if !trusts(first) {
		t.Fatal(s.URL, s.Ready(t.Context()))
	}
	if err := os.WriteFile(cert, []byte("half a certif"), 0o600); err != nil || !trusts(first) {
		t.Errorf("a broken file took the certificate's place: %v", err)
	}
	if second := writeCertificate(t, cert, key); !trusts(second) || trusts(first) {
		t.Error("the renewed certificate isn't used")
	}
}

func FuzzKeyFile(f *testing.F) {
	for _, seed := range []string{testKey, "\ufeff# ours\r\n " + testKey + " # Ada's\r\n", "\xff\xfea\x00", "short"} {
		f.Add([]byte(seed))
	}
	path := filepath.Join(f.TempDir(), "keys.txt")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		keys, err := readKeys("--key", "--key-file", nil, path)
		if (err == nil) == (len(keys) == 0) || slices.ContainsFunc(keys, func(key string) bool { return len(key) < 16 || strings.ContainsAny(key, " #\r\x00") }) {
			t.Errorf("got %q and %v", keys, err)
		}
	})
}

func TestAnEmptyKeyDoesNotOpenTheServer(t *testing.T) {
	// The address is checked after the keys, and stops a server that they would let start.
	serve := []string{"serve", "--memory", "--data", t.TempDir(), "--addr", "nowhere"}
	_ = expectOutput(t, "--key-file is empty", append(serve, "--key-file", "")...)
	t.Setenv("KBD_KEY", "")
	_ = expectOutput(t, "KBD_KEY is empty", serve...)
	_ = expectOutput(t, "--addr is", append(serve, "--allow-no-key")...)
	_ = expectOutput(t, "--addr is", append(serve, "--key", testKey)...)
}
