// Package manual reads the README and the pages under docs, for the tests that
// hold them to the product.
package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Root is the repository's folder: the nearest one above the running test that has a go.mod.
var Root = func() string {
	const maxDepth = 8
	dir := "."
	for range maxDepth {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Join(dir, "..")
	}
	return filepath.ToSlash(dir)
}()

// A Page is a Markdown file.
type Page struct {
	// Path starts at [Root].
	Path string
	// Prose is the page with its blocks' lines left blank.
	Prose  string
	Blocks []Block
}

// A Block is a fenced block of code.
type Block struct {
	Language, Text string
	// Line is that of the opening fence.
	Line int
	// Lead is the paragraph before the block.
	Lead string
}

// Pages gives the README and then every other page.
func Pages(t testing.TB) (pages []Page) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(Root, "docs", "*.md"))
	if err != nil || len(paths) == 0 {
		t.Fatal("no pages were found:", err)
	}
	for i, path := range paths {
		paths[i] = "docs/" + filepath.Base(path)
	}
	for _, path := range append([]string{"README.md"}, paths...) {
		text, err := os.ReadFile(filepath.Join(Root, path))
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, Parse(path, string(text)))
	}
	return pages
}

// Parse tells a page's blocks from its prose.
func Parse(path, text string) Page {
	page := Page{Path: path}
	var prose strings.Builder
	var open *Block
	for i, line := range strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		language, fence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case fence && open == nil:
			before := strings.Split(strings.TrimSpace(prose.String()), "\n\n")
			open = &Block{Language: language, Line: i + 1, Lead: before[len(before)-1]}
		case fence:
			page.Blocks, open = append(page.Blocks, *open), nil
		case open != nil:
			open.Text += line + "\n"
		default:
			prose.WriteString(line)
		}
		prose.WriteByte('\n')
	}
	page.Prose = prose.String()
	return page
}

// Name is the page's file name without its extension.
func (p Page) Name() string { return strings.TrimSuffix(filepath.Base(p.Path), ".md") }

var span = regexp.MustCompile("`([^`]+)`")

// Spans gives the pieces of code in the page's prose, each on one line.
func (p Page) Spans() (spans []string) {
	for _, match := range span.FindAllStringSubmatch(p.Prose, -1) {
		spans = append(spans, strings.Join(strings.Fields(strings.ReplaceAll(match[1], `\|`, "|")), " "))
	}
	return spans
}

// A Command is a line for a shell, or a comment among such lines.
type Command struct {
	Line string
	// Shown is what a console block has under the command.
	Shown string
	// Console is false in an sh block, which shows no output.
	Console bool
}

// Commands gives those of a console or an sh block. A command goes on in the
// next line after a backslash, and inside single quotes.
func (b Block) Commands() (commands []Command) {
	if b.Language != "console" && b.Language != "sh" {
		return nil
	}
	console, unfinished := b.Language == "console", false
	for line := range strings.Lines(b.Text) {
		typed, prompted := strings.CutPrefix(line, "$ ")
		switch {
		case unfinished:
			commands[len(commands)-1].Line += line
		case console && !prompted && len(commands) > 0:
			commands[len(commands)-1].Shown += line
			continue
		case strings.TrimSpace(line) == "":
			continue
		default:
			commands = append(commands, Command{Line: typed, Console: console})
		}
		last := &commands[len(commands)-1]
		unfinished = strings.HasSuffix(last.Line, "\\\n") || strings.Count(strings.Join(Words(last.Line), ""), "'")%2 == 1
		if !unfinished {
			last.Line = strings.TrimSpace(last.Line)
		}
	}
	return commands
}

var word = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\S)+`)

// Words splits a command as a shell would, up to any comment, and leaves the quotes on.
func Words(line string) (words []string) {
	for _, w := range word.FindAllString(line, -1) {
		if w[0] == '#' {
			break
		} else if w != `\` {
			words = append(words, w)
		}
	}
	return words
}

// Matches tells whether text is as a page shows it. There, … stands for any
// text, and the amount of space doesn't count.
func Matches(shown, text string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	pattern := strings.ReplaceAll(regexp.QuoteMeta(squeeze(shown)), "…", ".*")
	return regexp.MustCompile("^" + pattern + "$").MatchString(squeeze(text))
}
