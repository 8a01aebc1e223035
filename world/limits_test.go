package world

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kbd/kbd/internal/base/yamlfile"
)

// numbered repeats a line, with THIS for its number and LAST for the one before.
func numbered(line string, count int) string {
	var out strings.Builder
	for i := 1; i <= count; i++ {
		out.WriteString(strings.ReplaceAll(strings.ReplaceAll(line, "THIS", strconv.Itoa(i)), "LAST", strconv.Itoa(i-1)) + "\n")
	}
	return out.String()
}

func TestAFileCannotBlowUp(t *testing.T) {
	const first = "relations:\n- &0 x\n"
	for name, c := range map[string][2]string{
		"aliases of aliases": {first + numbered("- &THIS ["+strings.Repeat("*LAST, ", 8)+"]", 25), "aliases repeat more than"},
		"aliases of text":    {"tick: &a " + strings.Repeat("x", 100_000) + "\nrelations:\n" + numbered("- [*a]", 1000), "aliases repeat more than"},
		"depth by aliases":   {first + numbered("- &THIS [[[[*LAST]]]]", 20), "nested more than 64 deep"},
		"depth":              {"a: " + strings.Repeat("[", 65) + strings.Repeat("]", 65), "nested more than 64 deep"},
		"depth with no end":  {"a: " + strings.Repeat("{b: ", 20_000), "nested more than 64 deep"},
		"depth of blocks":    {"a:\n" + strings.Repeat("- ", 20_000), "nested more than 64 deep"},
		"values":             {"a: [" + strings.Repeat(",", yamlfile.MaxValues), "32 million values"},
		"members":            {"classes: {a: {can: [" + strings.Repeat("a, ", maxMembers+1) + "]}}", "the limit is 10000"},
		"mistakes":           {"classes:\n" + numbered("  aTHIS: 1", 2*maxProblems), "stopped after 1000 mistakes"},
	} {
		_, err := Parse("w", []byte("kbd: 1\n"+c[0]))
		if got := fmt.Sprint(err); !strings.Contains(got, c[1]) || strings.Count(got, "\n") > maxProblems {
			t.Errorf("%s: got %.200s, want %s", name, got, c[1])
		}
	}
}

func TestIncludedFilesShareTheLimits(t *testing.T) {
	const text = "kbd: 1\nclasses: {a: {}, b: {}}\ninstances: {a: {}, b: {}}"
	for want, used := range map[string]budget{"2000000 instances": {instances: maxInstances - 1}, "500000 definitions": {rules: maxRules - 1}} {
		var problems Problems
		if f := decodeFile("w", []byte(text), &used, &problems); f != nil || !strings.Contains(problems.Error(), want) {
			t.Errorf("got %v, want %s", problems, want)
		}
	}
	_, err := ParseWith("w", []byte("kbd: 1\ninclude: [a, b]"), func(name string) ([]byte, error) {
		if name == "b" {
			t.Error("a file was read after the limit was passed")
		}
		return make([]byte, yamlfile.MaxBytes), nil
	})
	if !strings.Contains(fmt.Sprint(err), "256 MiB") {
		t.Error(err)
	}
}

func TestIncludesAreBounded(t *testing.T) {
	files := map[string]string{"wide": "kbd: 1\ninclude: [fan]", "fan": "kbd: 1\ninclude:\n" + numbered("- /THIS", 2*maxProblems)}
	for i := range maxIncludeDepth + 1 {
		// Each is named twice, and read once.
		files[strconv.Itoa(i)] = fmt.Sprintf("kbd: 1\ninclude: [%d, ./%[1]d]", i+1)
	}
	dir := folderOf(t, files)
	for name, want := range map[string]string{"0": "nested more than 100 deep", "wide": "stopped after 1000 mistakes"} {
		if _, err := Load(filepath.Join(dir, name)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %.200v, want %s", name, err, want)
		}
	}
}

func TestAFileWithNoEndIsRefused(t *testing.T) {
	const endless = "/dev/zero"
	if _, err := os.Stat(endless); err != nil || testing.Short() {
		t.Skip("this reads 256 MiB of " + endless)
	}
	if _, err := Load(endless); !strings.Contains(fmt.Sprint(err), "larger than 256 MiB") {
		t.Error(err)
	}
	dir := folderOf(t, map[string]string{"w": "kbd: 1\ninclude: [" + endless + "]"})
	if _, err := Load(filepath.Join(dir, "w")); !strings.Contains(fmt.Sprint(err), "it is not a file") {
		t.Error(err)
	}
}
