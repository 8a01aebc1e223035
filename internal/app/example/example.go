// Package example presents the worlds of package fixtures to people.
package example

import (
	"io/fs"
	"path"
	"strings"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/fixtures"
)

// List gives the example worlds without their texts, the whole levels first.
func List() (all []api.Example) {
	for _, pattern := range []string{"*.yaml", "*/*.yaml"} {
		names, _ := fs.Glob(fixtures.FS, pattern) // The patterns are well formed.
		for _, name := range names {
			example, _ := Read(name)
			all = append(all, api.Example{Name: name, Summary: example.Summary})
		}
	}
	return all
}

// Read gives the example world of that name, if there is one.
func Read(name string) (api.Example, bool) {
	data, err := fixtures.FS.ReadFile(name)
	var summary []string
	for line := range strings.Lines(string(data)) {
		comment, ok := strings.CutPrefix(line, "#")
		// What follows "Try" is for the command line.
		comment, _, commands := strings.Cut(comment, " Try")
		if !ok {
			break
		}
		summary = append(summary, strings.Fields(comment)...)
		if commands {
			break
		}
	}
	return api.Example{Name: name, Summary: strings.Join(summary, " "), Text: string(data)}, err == nil && path.Ext(name) == ".yaml"
}
