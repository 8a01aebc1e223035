package main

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
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kbd/kbd/internal/app/version"
)

// patience is for one command, perhaps under an emulator on a busy machine.
const patience = 10 * time.Minute

// A user has an installed kbd, and a folder outside the checkout to work in.
type user struct {
	command []string
	dir     string
}

type trial struct {
	name string
	run  func(context.Context) error
}

func (u user) trials(p platform, native, wordnet string) []trial {
	trials := []trial{
		{"version", func(ctx context.Context) error {
			return u.expect(ctx, `"version":"`+version.Release+`".*"platform":"`+p.String()+`"`, "version", "--json")
		}},
		{"demo", u.demo},
		{"editor", u.editor},
		{"import of ConceptNet, and its removal", u.importConceptNet},
		{"a world that outlives its server's kill", u.outliveKill},
		{"the same histories as a native build", func(ctx context.Context) error { return u.sameHistories(ctx, user{[]string{native}, u.dir}) }},
	}
	if wordnet != "" {
		trials = append(trials, trial{"import of WordNet", func(ctx context.Context) error { return u.importWordNet(ctx, wordnet) }})
	}
	return trials
}

func (u user) kbd(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, u.command[0], slices.Concat(u.command[1:], args)...)
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "KBD_") })
	cmd.Dir, cmd.Env = u.dir, append(env, "KBD_DATA=data", "WINEDEBUG=-all")
	return cmd
}

func (u user) run(ctx context.Context, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return output(u.kbd(ctx, args...))
}

// expect runs a command, whose output has to match a pattern.
func (u user) expect(ctx context.Context, pattern string, args ...string) error {
	out, err := u.run(ctx, args...)
	if err == nil && !regexp.MustCompile(pattern).MatchString(out) {
		err = fmt.Errorf("kbd %s didn't print %s:\n%.2000s", strings.Join(args, " "), pattern, out)
	}
	return err
}

func (u user) demo(ctx context.Context) error {
	return u.expect(ctx, `(?is)SM_Prop_Chair_01.*waitress.*serve.*eat`, "demo")
}

// serving starts a server, calls use with a way to ask it, and kills it.
func (u user) serving(ctx context.Context, use func(ask func(method, path, body string) (string, error)) error) error {
	ctx, kill := context.WithTimeout(ctx, patience)
	defer kill()
	var log strings.Builder
	cmd := u.kbd(ctx, "serve", "--json", "--addr", "127.0.0.1:0")
	cmd.Stderr, cmd.WaitDelay = &log, time.Second
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	var address struct{ URL string }
	if err = json.NewDecoder(out).Decode(&address); err == nil {
		err = use(func(method, path, body string) (string, error) { return call(ctx, method, address.URL+path, body) })
	}
	kill()
	if _ = cmd.Wait(); err != nil { // It says that it was killed.
		return fmt.Errorf("%w\nthe server's log:\n%s", err, &log)
	}
	return nil
}

func call(ctx context.Context, method, url, body string) (string, error) {
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return "", err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if err == nil && (resp.StatusCode >= 300 || len(answer) == 0) {
		err = fmt.Errorf("%s %s: %s: %.500s", method, url, resp.Status, answer)
	}
	return string(answer), err
}

// editor fetches the page and all that it links to.
func (u user) editor(ctx context.Context) error {
	return u.serving(ctx, func(ask func(method, path, body string) (string, error)) error {
		page, err := ask("GET", "/", "")
		if err == nil && !strings.Contains(page, "<script") {
			err = fmt.Errorf("the page has no script:\n%.500s", page)
		}
		for _, link := range regexp.MustCompile(`(?:src|href)="(/[^"]+)"`).FindAllStringSubmatch(page, -1) {
			_, linkErr := ask("GET", link[1], "")
			err = errors.Join(err, linkErr)
		}
		return err
	})
}

func (u user) outliveKill(ctx context.Context) error {
	world, err := os.ReadFile(filepath.Join(u.dir, "fixtures", "lighthouse.yaml"))
	if err != nil {
		return err
	}
	for round := range 3 {
		err := u.serving(ctx, func(ask func(method, path, body string) (string, error)) error {
			if round == 0 {
				if _, err := ask("PUT", "/v1/worlds/coast", string(world)); err != nil {
					return err
				}
			}
			answer, err := ask("POST", "/v1/worlds/coast/step", `{"seconds": 5}`)
			if err != nil {
				return err
			}
			var stepped struct{ Tick int }
			if err := json.Unmarshal([]byte(answer), &stepped); err != nil || stepped.Tick != 50*(round+1) {
				return fmt.Errorf("after %d kills, the step gave %.300s", round, answer)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// importConceptNet imports twice, since the second import has to replace files that the first has mapped.
func (u user) importConceptNet(ctx context.Context) error {
	for _, use := range []string{"juggle", "wobble"} {
		row := fmt.Sprintf("/a/[/r/UsedFor/,/c/en/chair/,/c/en/%s/]\t/r/UsedFor\t/c/en/chair\t/c/en/%[1]s\t{\"weight\": 2.0}\n", use)
		if err := os.WriteFile(filepath.Join(u.dir, use+".csv"), []byte(row), 0o600); err != nil {
			return err
		}
		if _, err := u.run(ctx, "import", "conceptnet", use+".csv"); err != nil {
			return err
		}
	}
	return errors.Join(
		u.expect(ctx, `(?s)juggle.*wobble`, "query", "edges", "--start", "chair", "--source", "conceptnet"),
		u.expect(ctx, `removed`, "sources", "remove", "conceptnet"))
}

func (u user) importWordNet(ctx context.Context, path string) error {
	path, err := filepath.Abs(path)
	if err == nil {
		_, err = u.run(ctx, "import", "wordnet", path)
	}
	if err != nil {
		return err
	}
	// The built-in seed has no glosses.
	return u.expect(ctx, `a seat for one person`, "query", "concept", "chair.n.01")
}

// sameHistories runs worlds that between them have agents, chance, physics and a scenario.
func (u user) sameHistories(ctx context.Context, native user) error {
	for _, name := range []string{"restaurant", "dungeon", "tap", "falling-glass", "fire-drill", "town"} {
		args := []string{"run", "fixtures/" + name + ".yaml", "--for", "3m", "--seed", "7", "--json"}
		want, err := native.run(ctx, args...)
		if err != nil {
			return err
		}
		got, err := u.run(ctx, args...)
		if err != nil {
			return err
		}
		if strings.Count(want, "\n") < 3 {
			return fmt.Errorf("nothing happens in %s", name)
		}
		gotLines := append(strings.SplitAfter(got, "\n"), "")
		for i, line := range strings.SplitAfter(want, "\n") {
			if gotLines[i] != line {
				return fmt.Errorf("line %d of %s's history is\n%snot\n%s", i+1, name, gotLines[i], line)
			}
		}
	}
	return nil
}
