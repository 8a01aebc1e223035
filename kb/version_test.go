package kb

import (
	"testing"

	"github.com/kbd/kbd/internal/app/version"
)

func TestKbdVersionNamesThePresentFormat(t *testing.T) {
	if version.KnowledgeFormat != formatVersion {
		t.Errorf("version.KnowledgeFormat is %d, and the format is %d", version.KnowledgeFormat, formatVersion)
	}
}
