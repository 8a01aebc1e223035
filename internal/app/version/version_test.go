package version

import (
	"runtime/debug"
	"testing"
)

func TestEachWayOfBuildingNamesItsCommit(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	built := func(version string, settings ...debug.BuildSetting) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Version: version}, Settings: settings}
	}
	revision := debug.BuildSetting{Key: "vcs.revision", Value: commit}
	for name, c := range map[string]struct {
		info     *debug.BuildInfo
		commit   string
		modified bool
	}{
		"a clone":              {built("v0.0.0-20260102030405-0123456789ab", revision, debug.BuildSetting{Key: "vcs.modified", Value: "false"}), commit, false},
		"an edited clone":      {built("v1.0.0+dirty", revision, debug.BuildSetting{Key: "vcs.modified", Value: "true"}), commit, true},
		"a module at a commit": {built("v1.0.1-0.20260102030405-0123456789ab"), commit[:12], false},
		"a module at a tag":    {built("v1.0.0"), "", false},
		"outside git":          {built("(devel)"), "", false},
		"no build information": {nil, "", false},
	} {
		if got := describe(c.info); got.Version != Release || got.Commit != c.commit || got.Modified != c.modified {
			t.Errorf("%s: %+v", name, got)
		}
	}
}
