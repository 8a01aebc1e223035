package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/tools/test/manual"
	"github.com/kbd/kbd/world"
)

// TestTheManualsBlocksAreSound leaves the commands to the test in package cli, which runs them.
func TestTheManualsBlocksAreSound(t *testing.T) {
	var examples []string
	for name, text := range publicSources(t) {
		if strings.HasPrefix(name, "examples/") || strings.HasPrefix(path.Base(name), "example") {
			examples = append(examples, text)
		}
	}
	indented := regexp.MustCompile(`(?m)^ {4,}(\$ )?(kbd|curl|go|make) .*`)
	for _, page := range manual.Pages(t) {
		for _, line := range indented.FindAllString(page.Prose, -1) {
			t.Errorf("%s: put this in a fenced block, so that it is run: %s", page.Path, line)
		}
		for _, block := range page.Blocks {
			if page.Name() == "in-a-game" && slices.Contains([]string{"c", "csharp", "ts"}, block.Language) {
				continue // A test in tools/clients runs it.
			}
			if err := checkBlock(block, examples); err != nil {
				t.Errorf("%s:%d: %v", page.Path, block.Line, err)
			}
		}
	}
}

func checkBlock(block manual.Block, examples []string) error {
	switch block.Language {
	case "console", "sh", "text", "xml":
	case "yaml":
		if strings.HasPrefix(block.Text, "kbd: 1\n") {
			return checkWorld(block.Text)
		}
		return yaml.Unmarshal([]byte(block.Text), new(yaml.Node))
	case "json":
		for values := json.NewDecoder(strings.NewReader(block.Text)); values.More(); {
			if err := values.Decode(new(any)); err != nil {
				return err
			}
		}
	case "go":
		if !slices.ContainsFunc(examples, func(text string) bool { return manual.Matches("…"+block.Text+"…", text) }) {
			return errors.New("this is no excerpt of an example*_test.go, or of a program under examples")
		}
	default:
		if !strings.Contains(strings.ToLower(block.Lead), "untried") {
			return fmt.Errorf("no test runs the language %q, so the paragraph before has to say that this is untried", block.Language)
		}
	}
	return nil
}

func checkWorld(text string) error {
	file, err := world.Parse("example", []byte(text))
	if err != nil {
		return err
	}
	baked, err := affordance.Bake(file)
	if err != nil {
		return err
	}
	return engine.Check(baked.File).Err()
}

// TestTheManualNamesRealGo looks up what is written as package.Name or Type.Member.
func TestTheManualNamesRealGo(t *testing.T) {
	members := map[string][]string{}
	for name, text := range publicSources(t) {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		declare := func(owner string, names ...*ast.Ident) {
			for _, name := range names {
				members[owner] = append(members[owner], name.Name)
			}
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				owner := file.Name.Name
				if node.Recv != nil {
					receiver := node.Recv.List[0].Type
					owner = strings.TrimPrefix(text[receiver.Pos()-1:receiver.End()-1], "*")
				}
				declare(owner, node.Name)
				return false
			case *ast.ValueSpec:
				declare(file.Name.Name, node.Names...)
			case *ast.TypeSpec:
				declare(file.Name.Name, node.Name)
				ast.Inspect(node.Type, func(inner ast.Node) bool {
					if field, ok := inner.(*ast.Field); ok {
						declare(node.Name.Name, field.Names...)
					}
					return true
				})
			}
			return true
		})
	}
	selector := regexp.MustCompile(`^\*?(\w+(?:\.[A-Z]\w*)+)($|[({])`)
	for _, page := range manual.Pages(t) {
		for _, span := range page.Spans() {
			match := selector.FindStringSubmatch(span)
			if match == nil || strings.HasPrefix(span, "Inn.") { // That is generated C#.
				continue
			}
			for names := strings.Split(match[1], "."); len(names) > 1; names = names[1:] {
				if known := members[names[0]]; known != nil && !slices.Contains(known, names[1]) {
					t.Errorf("%s: there is no %s", page.Path, match[1])
				}
			}
		}
	}
}

// publicSources gives the Go files outside internal folders, by their paths.
func publicSources(t *testing.T) map[string]string {
	sources, root := map[string]string{}, os.DirFS(manual.Root)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "internal" || name == "tools" || name != "." && name[0] == '.'):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go"):
			text, err := fs.ReadFile(root, name)
			sources[name] = string(text)
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}
