package yamlfile

import (
	"bytes"
	"fmt"
	"hash/crc32"
)

const checksumMark = " # suggested "

// WithChecksum ends a generated line with a comment by which [Document.UneditedLines] knows it.
func WithChecksum(line string) string {
	return fmt.Sprintf("%s%s%08x", line, checksumMark, crc32.ChecksumIEEE([]byte(line)))
}

// UneditedLines gives the numbers of the lines that are still as [WithChecksum] made them.
func (d *Document) UneditedLines() map[int]bool {
	unedited, number := map[int]bool{}, 0
	for line := range bytes.Lines(d.Text) {
		number++
		line = bytes.TrimSpace(line)
		if at := bytes.LastIndex(line, []byte(checksumMark)); at >= 0 && WithChecksum(string(line[:at])) == string(line) {
			unedited[number] = true
		}
	}
	return unedited
}
