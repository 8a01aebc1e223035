// Command dist writes a release's archives and their checksums, or tries them out.
//
//	go run ./tools/dist                  all six
//	go run ./tools/dist windows/amd64    only that one
//	go run ./tools/dist -check           try what is there
//	go run ./tools/dist -wasm            only put kbd.wasm into the clone's npm package
//
// The same source and release of Go give the same bytes.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kbd/kbd/internal/app/version"
)

const (
	module   = "github.com/kbd/kbd"
	sumsFile = "SHA256SUMS"
	// wasmFile is in the npm package. It is too large for git, so an archive gets a new build.
	wasmFile = "clients/typescript/dist/kbd.wasm"
)

type platform struct{ os, arch string }

var (
	platforms = []platform{
		{"darwin", "amd64"}, {"darwin", "arm64"}, {"linux", "amd64"}, {"linux", "arm64"}, {"windows", "amd64"}, {"windows", "arm64"},
	}
	host = platform{runtime.GOOS, runtime.GOARCH}
)

func (p platform) String() string { return p.os + "/" + p.arch }

// folder is the one folder at the top of the archive.
func (p platform) folder() string { return fmt.Sprintf("kbd-%s-%s-%s", version.Release, p.os, p.arch) }

func (p platform) archive() string {
	if p.os == "windows" {
		return p.folder() + ".zip"
	}
	return p.folder() + ".tar.gz"
}

func (p platform) binary() string {
	if p.os == "windows" {
		return "kbd.exe"
	}
	return "kbd"
}

func main() {
	out := flag.String("o", "", "the `folder` of the archives (default dist, in the module's folder)")
	checking := flag.Bool("check", false, "build nothing, and try the archives that are there")
	wordnet := flag.String("wordnet", "", "with -check, also import the WordNet at this `path`")
	wasm := flag.Bool("wasm", false, "only build "+wasmFile)
	flag.Parse()
	if err := run(*out, *checking, *wasm, *wordnet, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(out string, checking, wasm bool, wordnet string, names []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	root, err := output(exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", module))
	if err != nil {
		return err
	}
	if root = strings.TrimSpace(root); out == "" {
		out = filepath.Join(root, "dist")
	}
	work, err := os.MkdirTemp("", "kbd-dist-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	b := &builder{root: root, work: work}
	if wasm {
		return b.compileWasm(ctx, filepath.Join(root, filepath.FromSlash(wasmFile)))
	} else if checking {
		return check(ctx, b, out, chosen, wordnet)
	}
	return b.release(ctx, out, chosen)
}

func choose(names []string) (chosen []platform, _ error) {
	for _, name := range names {
		if !slices.ContainsFunc(platforms, func(p platform) bool { return p.String() == name }) {
			return nil, fmt.Errorf("there is no platform %q, only %v", name, platforms)
		}
	}
	return slices.DeleteFunc(slices.Clone(platforms), func(p platform) bool { return len(names) > 0 && !slices.Contains(names, p.String()) }), nil
}

// A builder compiles the module at root into the folder work.
type builder struct{ root, work string }

// goFor runs go with none of the user's settings that would change a binary.
func (b *builder) goFor(ctx context.Context, p platform, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = b.root
	// kbd doesn't use gin's MessagePack.
	cmd.Env = append(os.Environ(), "GOOS="+p.os, "GOARCH="+p.arch, "CGO_ENABLED=0", "GOFLAGS=-tags=nomsgpack -trimpath",
		"GOAMD64=v1", "GOARM64=v8.0", "GOEXPERIMENT=", "GOFIPS140=off", "GOWORK=off")
	return output(cmd)
}

func (b *builder) compile(ctx context.Context, p platform) (path string, err error) {
	path = filepath.Join(b.work, "built", p.folder(), p.binary())
	_, err = b.goFor(ctx, p, "build", "-ldflags=-s -w", "-o", path, "./cmd/kbd")
	return path, err
}

func (b *builder) compileWasm(ctx context.Context, path string) error {
	_, err := b.goFor(ctx, platform{"wasip1", "wasm"}, "build", "-buildmode=c-shared", "-ldflags=-s -w", "-o", path, "./cmd/libkbd")
	return err
}

// release writes nothing until all is built, since a file in the checkout would mark the next binary as modified.
func (b *builder) release(ctx context.Context, out string, chosen []platform) error {
	shared, err := b.sharedFiles(ctx)
	if err != nil {
		return err
	}
	date, archives := b.date(ctx), map[string][]byte{}
	for _, p := range chosen {
		fmt.Println("building", p.archive())
		own, err := b.ownFiles(ctx, p)
		if err != nil {
			return err
		}
		if archives[p.archive()], err = pack(p, slices.Concat(own, shared), date); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, p := range chosen {
		if err := os.WriteFile(filepath.Join(out, p.archive()), archives[p.archive()], 0o666); err != nil {
			return err
		}
		sums.WriteString(sumLine(p, archives[p.archive()]))
	}
	fmt.Printf("in %s:\n%s", out, &sums)
	return os.WriteFile(filepath.Join(out, sumsFile), sums.Bytes(), 0o666)
}

// sumLine is as sha256sum writes it.
func sumLine(p platform, archive []byte) string {
	return fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), p.archive())
}

// output runs a command, and puts its complaints into the error.
func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, exit.Stderr)
	}
	return string(out), err
}
