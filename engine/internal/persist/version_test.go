package persist

import (
	"testing"

	"github.com/kbd/kbd/internal/app/version"
)

func TestKbdVersionNamesThePresentFormat(t *testing.T) {
	if version.SaveFormat != saveVersion {
		t.Errorf("version.SaveFormat is %d, and the format is %d", version.SaveFormat, saveVersion)
	}
}
