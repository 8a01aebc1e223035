package main

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A file of an archive has a name with slashes, below the archive's folder.
type file struct {
	name       string
	data       []byte
	executable bool
}

// shipped is what goes from the repository into every archive, in the same place, so that the manual's links hold.
var shipped = []string{"README.md", "CHANGELOG.md", "LICENSE", "NOTICE", "docs", "fixtures", "clients", "examples"}

// completionFiles has the name under which each shell looks for its script.
var completionFiles = map[string]string{"bash": "kbd.bash", "zsh": "_kbd", "fish": "kbd.fish", "powershell": "kbd.ps1"}

// sharedFiles are the same on every platform.
func (b *builder) sharedFiles(ctx context.Context) ([]file, error) {
	files, err := shippedFiles(os.DirFS(b.root))
	if err != nil {
		return nil, err
	}
	kbd, err := b.compile(ctx, host)
	if err != nil {
		return nil, err
	}
	for shell, name := range completionFiles {
		script, err := output(exec.CommandContext(ctx, kbd, "completion", shell))
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: "completions/" + name, data: []byte(script)})
	}
	wasm := filepath.Join(b.work, "kbd.wasm")
	if err := b.compileWasm(ctx, wasm); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(wasm)
	return append(files, file{name: wasmFile, data: data}), err
}

func shippedFiles(root fs.FS) (files []file, _ error) {
	for _, top := range shipped {
		err := fs.WalkDir(root, top, func(name string, d fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case d.IsDir() && isLitter(name):
				return fs.SkipDir
			case !d.Type().IsRegular() || isLitter(name) || top == "fixtures" && path.Ext(name) == ".go":
				return nil
			}
			data, err := fs.ReadFile(root, name)
			files = append(files, file{name: name, data: data})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// isLitter reports whether a file is hidden, or is what running a client or an example leaves behind.
func isLitter(name string) bool {
	return strings.HasPrefix(path.Base(name), ".") || path.Base(name) == "node_modules" ||
		slices.Contains([]string{"clients/godot/logs", wasmFile, "examples/embed/embed", "examples/embed/embed.exe", "examples/tavern/dist"}, name)
}

// ownFiles are a platform's binary, and the licences of all that is linked into it.
func (b *builder) ownFiles(ctx context.Context, p platform) ([]file, error) {
	built, err := b.compile(ctx, p)
	if err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(built)
	if err != nil {
		return nil, err
	}
	files, err := b.licences(ctx, p)
	return append(files, file{p.binary(), binary, true}), err
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_][a-z0-9.-]+?)?(\.(md|txt))?$`)

// licences gathers the terms of Go, of the editor's packages, and of each module, with
// those in the folders from a linked package up to its module's.
func (b *builder) licences(ctx context.Context, p platform) ([]file, error) {
	editor, err := os.ReadFile(filepath.Join(b.root, "internal", "app", "editor", "dist", "licenses.txt"))
	if err != nil {
		return nil, err
	}
	goRoot, err := b.goFor(ctx, p, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	linked, err := b.goFor(ctx, p, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}\t{{$.ImportPath}}{{end}}{{end}}", "./cmd/kbd")
	if err != nil {
		return nil, err
	}
	files, seen := []file{{name: "licenses/editor.txt", data: editor}}, map[string]bool{}
	for line := range strings.Lines("go\t" + strings.TrimSpace(goRoot) + "\tgo\n" + linked) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		name, dir, pkg := fields[0], fields[1], fields[2]
		for ; len(pkg) >= len(name) && !seen[pkg]; pkg = path.Dir(pkg) {
			seen[pkg] = true
			found, err := licencesIn(filepath.Join(dir, filepath.FromSlash(pkg[len(name):])), path.Join("licenses", pkg))
			if err != nil {
				return nil, err
			}
			if pkg == name && len(found) == 0 {
				return nil, fmt.Errorf("%s is linked in, and has no licence in %s", name, dir)
			}
			files = append(files, found...)
		}
	}
	return files, nil
}

func licencesIn(dir, as string) (files []file, _ error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if !e.IsDir() && licenceName.MatchString(e.Name()) && path.Ext(e.Name()) != ".go" {
			data, err := os.ReadFile(filepath.Join(dir, e.Name()))
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: path.Join(as, e.Name()), data: data})
		}
	}
	return files, nil
}

// date is that of every file: the commit's, or without one an early day that a zip can hold.
func (b *builder) date(ctx context.Context) time.Time {
	out, _ := exec.CommandContext(ctx, "git", "-C", b.root, "log", "-1", "--no-show-signature", "--format=%ct").Output()
	if seconds, err := strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64); err == nil {
		return time.Unix(seconds, 0).UTC()
	}
	return time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
}
