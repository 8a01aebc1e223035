package main

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
)

// check inspects each archive, and uses those that can run on this machine.
func check(ctx context.Context, b *builder, out string, chosen []platform, wordnet string) error {
	sums, err := os.ReadFile(filepath.Join(out, sumsFile))
	if err != nil {
		return fmt.Errorf("%w; make the archives first", err)
	}
	native, err := b.compile(ctx, host)
	if err != nil {
		return err
	}
	failures := 0
	report := func(p platform, what string, err error) bool {
		if err != nil {
			failures++
			fmt.Printf("FAIL  %-14s %s: %v\n", p, what, err)
		} else {
			fmt.Printf("ok    %-14s %s\n", p, what)
		}
		return err == nil
	}
	// A user's folder may have spaces and accents in its name.
	home := filepath.Join(b.work, "Renée's games")
	for _, p := range chosen {
		dir := filepath.Join(home, p.folder())
		archive, err := os.ReadFile(filepath.Join(out, p.archive()))
		if err == nil && !strings.Contains(string(sums), sumLine(p, archive)) {
			err = errors.New("it doesn't have the checksum in " + sumsFile)
		}
		if err == nil {
			err = unpack(p, archive, home)
		}
		if err == nil {
			err = inspect(p, dir)
		}
		if !report(p, "checksum, build settings, contents and licences", err) {
			continue
		}
		launcher, runs := emulator(p)
		if !runs {
			fmt.Printf("skip  %-14s nothing here can run it\n", p)
			continue
		}
		u := user{command: append(launcher, filepath.Join(dir, p.binary())), dir: dir}
		for _, trial := range u.trials(p, native, wordnet) {
			report(p, trial.name, trial.run(ctx))
		}
	}
	if failures > 0 {
		return fmt.Errorf("%d checks failed", failures)
	}
	return nil
}

// emulator gives what has to stand before a platform's binary for it to run here.
func emulator(p platform) (command []string, runs bool) {
	var name string
	switch {
	case p == host:
		return nil, true
	case p.os == "linux" && host.os == "linux":
		name = map[string]string{"amd64": "qemu-x86_64", "arm64": "qemu-aarch64"}[p.arch]
	case p.os == "windows" && p.arch == host.arch:
		name = "wine"
	}
	path, err := exec.LookPath(name)
	return []string{path}, err == nil
}

// inspect holds an unpacked archive to what its binary says of itself.
func inspect(p platform, dir string) error {
	info, err := buildinfo.ReadFile(filepath.Join(dir, p.binary()))
	if err != nil {
		return err
	}
	var problems []error
	for key, value := range map[string]string{"GOOS": p.os, "GOARCH": p.arch, "CGO_ENABLED": "0", "-trimpath": "true"} {
		if !slices.Contains(info.Settings, debug.BuildSetting{Key: key, Value: value}) {
			problems = append(problems, fmt.Errorf("it wasn't built with %s=%s", key, value))
		}
	}
	wanted := append(slices.Clone(shipped), "licenses/editor.txt", "licenses/go/LICENSE")
	for _, name := range completionFiles {
		wanted = append(wanted, "completions/"+name)
	}
	for _, name := range wanted {
		_, err := os.Stat(filepath.Join(dir, name))
		problems = append(problems, err)
	}
	for _, m := range info.Deps {
		if found, _ := licencesIn(filepath.Join(dir, "licenses", m.Path), ""); len(found) == 0 {
			problems = append(problems, fmt.Errorf("the licence of %s is missing", m.Path))
		}
	}
	return errors.Join(problems...)
}
