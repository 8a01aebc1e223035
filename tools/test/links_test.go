package main

import (
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/kbd/kbd/tools/test/manual"
)

var (
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestTheManualsLinksResolve(t *testing.T) {
	pages, anchors := manual.Pages(t), map[string]bool{}
	for _, page := range pages {
		for _, match := range heading.FindAllStringSubmatch(page.Prose, -1) {
			first := page.Path + "#" + strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
			anchor := first
			for i := 1; anchors[anchor]; i++ {
				anchor = fmt.Sprint(first, "-", i)
			}
			anchors[anchor] = true
		}
	}
	for _, page := range pages {
		for _, match := range link.FindAllStringSubmatch(page.Prose, -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, anchored := strings.Cut(match[1], "#")
			target := page.Path
			if file != "" {
				target = path.Join(path.Dir(page.Path), file)
			}
			if _, err := os.Stat(path.Join(manual.Root, target)); err != nil || anchored && !anchors[target+"#"+anchor] {
				t.Errorf("%s: the link to %s leads nowhere", page.Path, match[1])
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	pages := manual.Pages(t)
	for _, page := range pages[1:] {
		if !regexp.MustCompile(`(?m)^\|.*\]\(` + page.Path + `\) \|`).MatchString(pages[0].Prose) {
			t.Errorf("the README's table lacks %s", page.Path)
		}
	}
}
