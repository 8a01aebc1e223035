package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/world"
)

func TestTheDocsWorldsLoad(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	example, found := regexp.MustCompile("(?s)```yaml\n(kbd: 1\n.*?)```"), 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range example.FindAllSubmatch(text, -1) {
			found++
			file, err := world.Parse(page, match[1])
			var baked *affordance.Baked
			if err == nil {
				baked, err = affordance.Bake(file)
			}
			if err == nil {
				err = engine.Check(baked.File).Err()
			}
			if err != nil {
				t.Errorf("in an example: %v", err)
			}
		}
	}
	if found == 0 {
		t.Error("no examples were found")
	}
}
