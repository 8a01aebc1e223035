// Package version says which kbd this is.
package version

import (
	"regexp"
	"runtime"
	"runtime/debug"
)

// Release is the number of the release that this source is, or follows. The command
// line, the server and the names of the archives all take it from here.
const Release = "1.1.0"

// The stored formats that their own packages don't export. Tests there hold these to them.
const (
	SaveFormat      = 1
	KnowledgeFormat = 1
)

// A Build describes one binary.
type Build struct {
	Version string `json:"version"`
	// Commit is empty if the source had no history, and Modified says that it differed from the commit.
	Commit   string `json:"commit"`
	Modified bool   `json:"modified"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// Read describes the running binary.
func Read() Build {
	info, _ := debug.ReadBuildInfo()
	return describe(info)
}

// pseudoVersion ends the version that Go gives to a commit without a tag.
var pseudoVersion = regexp.MustCompile(`[-.]\d{14}-([0-9a-f]{12})$`)

func describe(info *debug.BuildInfo) Build {
	b := Build{Version: Release, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info == nil {
		return b
	}
	// That is all there is of the commit after go install MODULE@VERSION.
	if match := pseudoVersion.FindStringSubmatch(info.Main.Version); match != nil {
		b.Commit = match[1]
	}
	for _, s := range info.Settings {
		switch s.Key {
		case "vcs.revision":
			b.Commit = s.Value
		case "vcs.modified":
			b.Modified = s.Value == "true"
		}
	}
	return b
}
