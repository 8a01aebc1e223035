package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kbd/kbd/internal/app/server"
	"github.com/kbd/kbd/internal/base/textfile"
)

// serveFlags are the settings of kbd serve.
type serveFlags struct {
	config  server.Config
	hosting hostingFlags

	addr                 string
	keys, readKeys       []string
	keyFile, readKeyFile string
	allowNoKey           bool
	logFormat, logLevel  string

	maxMemory int64 // In MiB.

	watched   []string
	watchLoss bool

	child       bool
	parent      int
	addressFile string

	// keyArgument names a flag that was given a key on the command line.
	keyArgument string
	// madeKey is the key that a child has made for its parent.
	madeKey string
}

func (f *serveFlags) add(flags *pflag.FlagSet) {
	flags.SortFlags = false
	c := &f.config
	flags.StringVar(&f.addr, "addr", "127.0.0.1:7420", "the `host:port` to listen on; port 0 picks a free one")
	// As slices, these would have their values repeated in pflag's errors.
	flags.StringArrayVar(&f.keys, "key", nil, "a bearer `key` that may do anything")
	flags.StringArrayVar(&f.readKeys, "read-key", nil, "a bearer `key` that may change nothing")
	flags.StringVar(&f.keyFile, "key-file", "", "a `file` of full keys, one a line")
	flags.StringVar(&f.readKeyFile, "read-key-file", "", "a `file` of read-only keys, one a line")
	flags.BoolVar(&f.allowNoKey, "allow-no-key", false, "listen beyond loopback although there is no key")
	flags.StringSliceVar(&c.Origins, "allow-origin", nil, "let web pages of this `origin` call the server")
	flags.StringSliceVar(&c.Hosts, "allow-host", nil, "answer to this host `name`, such as a proxy's")
	flags.StringVar(&c.CertFile, "tls-cert", "", "serve HTTPS with the certificates in this PEM `file`")
	flags.StringVar(&c.CertKeyFile, "tls-key", "", "the PEM `file` with the certificate's private key")

	flags.StringSliceVar(&f.watched, "watch", nil, "host this world `file` under its name, or as ID=FILE, and put its rules into the world on each save")
	flags.BoolVar(&f.watchLoss, "watch-allow-loss", false, "take a saved file even if it has no place for some of its world's state")
	flags.BoolVar(&f.child, "child", false, "serve one game: in memory, on a free port, with a new key, until the parent process ends")
	flags.IntVar(&f.parent, "parent", 0, "stop when the process with this `id` ends")
	flags.StringVar(&f.addressFile, "address-file", "", "once listening, write the address, and a child's key, to this `file` as JSON")

	f.hosting.add(flags)
	flags.Int64Var(&f.maxMemory, "max-memory", 0, "the budget of memory in `MiB`; by default 2048, or half of the machine's if that is less")
	flags.Int64Var(&c.MaxBody, "max-body", server.DefaultMaxBody, "the most `bytes` in a request's body")
	flags.IntVar(&c.MaxStreams, "max-streams", server.DefaultMaxStreams, "the most event streams at once")
	flags.DurationVar(&c.ClientTimeout, "client-timeout", server.DefaultClientTimeout, "how long a client may stall while it sends or reads")
	flags.StringVar(&f.logFormat, "log-format", "text", "the log's `format`: text or json")
	flags.StringVar(&f.logLevel, "log-level", "info", "the least `level` to log: debug, which has every request, info, warn or error")
}

// settle reads the variables and files behind the flags, checks them, and completes f.config.
func (f *serveFlags) settle(cmd *cobra.Command) (err error) {
	flags, c := cmd.Flags(), &f.config
	for _, name := range []string{"key", "read-key"} {
		if flags.Changed(name) {
			f.keyArgument = "--" + name
		}
	}
	if err := f.readEnvironment(flags); err != nil {
		return err
	}
	switch {
	case c.MaxBody < 1 || c.MaxBody > 1<<40:
		return fmt.Errorf("--max-body is %d, and must be from 1 to %d", c.MaxBody, int64(1<<40))
	case flags.Changed("max-memory") && (f.maxMemory < minMemory || f.maxMemory > 1<<24):
		return fmt.Errorf("--max-memory is %d, and must be a number of MiB from %d to %d", f.maxMemory, minMemory, 1<<24)
	case c.MaxStreams < 1:
		return fmt.Errorf("--max-streams is %d, and must be at least 1", c.MaxStreams)
	case c.ClientTimeout <= 0:
		return fmt.Errorf("--client-timeout is %v, and must be more than 0s", c.ClientTimeout)
	case f.parent < 0:
		return fmt.Errorf("--parent is %d, and must be a process's id", f.parent)
	}
	if c.Keys, err = readKeys("--key", "--key-file", f.keys, f.keyFile); err != nil {
		return err
	}
	if c.ReadKeys, err = readKeys("--read-key", "--read-key-file", f.readKeys, f.readKeyFile); err != nil {
		return err
	}
	if c.Watches, err = watches(f.watched, f.watchLoss); err != nil {
		return err
	}
	if f.child {
		if flags.Changed("redis") {
			return errors.New("--child keeps its worlds in memory, so it can't have --redis")
		}
		if !flags.Changed("addr") {
			f.addr = "127.0.0.1:0"
		}
		f.hosting.memory, f.madeKey = true, rand.Text()
		c.Keys = append(c.Keys, f.madeKey)
	}
	if !c.HasKeys() && !f.allowNoKey {
		if err := refuseEmptyKeys(flags); err != nil {
			return err
		}
	}
	c.Log, err = newLog(cmd.ErrOrStderr(), f.logFormat, f.logLevel)
	return err
}

// minMemory, in MiB, leaves room for work beside the knowledge and the store.
const minMemory = 256

// memoryBudget gives the bytes of --max-memory, or else its default.
func (f *serveFlags) memoryBudget() int64 {
	if f.maxMemory > 0 {
		return f.maxMemory << 20
	}
	budget := min(2<<30, debug.SetMemoryLimit(-1)) // GOMEMLIMIT
	if machine, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)(); err == nil {
		budget = min(budget, int64(min(machine/2, math.MaxInt64)))
	}
	return max(budget, minMemory<<20)
}

// refuseEmptyKeys stops a server that would be open because a secret failed to arrive.
func refuseEmptyKeys(flags *pflag.FlagSet) error {
	for _, flag := range []string{"key", "read-key", "key-file", "read-key-file"} {
		name := variableOf(flag)
		if flags.Changed(flag) {
			name = "--" + flag
		} else if _, set := os.LookupEnv(name); !set {
			continue
		}
		return fmt.Errorf("%s is empty, so the server would have no key; fill it in, or run without a key by --allow-no-key", name)
	}
	return nil
}

func variableOf(flag string) string {
	return "KBD_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// readEnvironment gives each flag that wasn't set the value of its KBD_ variable. A child
// takes only the log's, since the others are meant for some other server on the player's machine.
func (f *serveFlags) readEnvironment(flags *pflag.FlagSet) error {
	var errs []error
	read := func(flag *pflag.Flag) {
		name := variableOf(flag.Name)
		if value := os.Getenv(name); value != "" && !flag.Changed {
			if err := flags.Set(flag.Name, value); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", name, plainly(err)))
			}
		}
	}
	read(flags.Lookup("child"))
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Name != "child" && (!f.child || strings.HasPrefix(flag.Name, "log-")) {
			read(flag)
		}
	})
	return errors.Join(errs...)
}

const maxKeyFileBytes = 1 << 20

// readKeys gathers the keys of a setting and of its file. No error repeats a key.
func readKeys(setting, fileSetting string, values []string, path string) (keys []string, _ error) {
	for _, value := range values {
		for key := range strings.SplitSeq(value, ",") {
			key = strings.TrimSpace(key)
			if err := server.CheckKey(key); err != nil {
				return nil, fmt.Errorf("%s: %w", setting, err)
			}
			keys = append(keys, key)
		}
	}
	if path == "" {
		return keys, nil
	}
	data, err := textfile.ReadFile(path, maxKeyFileBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fileSetting, err)
	}
	rows, err := textfile.ReadRows(path, data, textfile.RowFormat{MaxLine: maxKeyFileBytes, Comments: true})
	if err != nil {
		return nil, err
	}
	before := len(keys)
	for pos, line := range rows.All() {
		if key := strings.TrimSpace(line); key != "" {
			if err := server.CheckKey(key); err != nil {
				return nil, pos.Errorf("%v", err)
			}
			keys = append(keys, key)
		}
	}
	if len(keys) == before {
		return nil, fmt.Errorf("%s: there is no key in it", path)
	}
	return keys, nil
}

func watches(values []string, allowLoss bool) (all []server.Watch, _ error) {
	for _, value := range values {
		id, path, named := strings.Cut(value, "=")
		if _, err := os.Stat(value); !named || err == nil {
			id, path = strings.TrimSuffix(filepath.Base(value), filepath.Ext(value)), value
		}
		if id == "" || len(id) > 200 || path == "" {
			return nil, fmt.Errorf("--watch is %q: write FILE, or ID=FILE with an id of up to 200 bytes", value)
		}
		if i := slices.IndexFunc(all, func(w server.Watch) bool { return w.ID == id }); i >= 0 {
			return nil, fmt.Errorf("%s and %s can't both be the world %q; name one with --watch ID=FILE", all[i].Path, path, id)
		}
		all = append(all, server.Watch{ID: id, Path: path, AllowLoss: allowLoss})
	}
	return all, nil
}

func newLog(w io.Writer, format, levelName string) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(levelName)) != nil {
		return nil, fmt.Errorf("--log-level is %q, and must be debug, info, warn or error", levelName)
	}
	switch options := (&slog.HandlerOptions{Level: level}); format {
	case "text":
		return slog.New(slog.NewTextHandler(w, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(w, options)), nil
	}
	return nil, fmt.Errorf("--log-format is %q, and must be text or json", format)
}

// A risk is a setting that is allowed, and that an operator should know of.
type risk struct{ flag, what string }

func (f *serveFlags) risks(addr net.Addr) (risks []risk) {
	c, exposed := f.config, server.Exposed(addr)
	add := func(holds bool, flag, what string) {
		if holds {
			risks = append(risks, risk{flag, what})
		}
	}
	add(exposed && !c.HasKeys(), "--allow-no-key", "anyone who can reach this address can read, change and delete every world")
	add(exposed && c.CertFile == "", "--addr", "without --tls-cert, keys and worlds cross the network as plain text")
	add(!exposed && !c.HasKeys() && len(c.Hosts) > 0, "--allow-host", "with no key, anyone who can reach the proxy can change every world")
	add(slices.Contains(c.Origins, server.AnyOrigin), "--allow-origin", "any web page that has a key can call the server")
	add(!c.HasKeys() && len(c.Origins) > 0, "--allow-origin", "with no key, those origins' pages can change every world")
	add(f.keyArgument != "", f.keyArgument, "other users of this machine can see a command's arguments; use a variable or a file")
	return risks
}
