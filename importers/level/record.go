package level

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/kbd/kbd/internal/textfile"
)

// A world file ends in comments that say what each import wrote, so that the next
// can tell a designer's edits from the level's. Their form has to stay readable:
//
//	#= source key id field=checksum field=checksum
//
// Each word is escaped as a segment of a URL's path.
const (
	recordMark    = "#= "
	recordHeading = "#=# What was last imported, by which the next import tells your edits. Leave these lines as they are."
)

// record is what an import gave one thing.
type record struct {
	source, key, id string
	sums            map[string]string // By field.
}

func checksum(value any) string {
	if value == nil {
		return ""
	}
	data, _ := json.Marshal(value) // It is made of strings.
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data))
}

func (r *record) String() string {
	words := []string{escape(r.source), escape(r.key), escape(r.id)}
	for _, key := range slices.Sorted(maps.Keys(r.sums)) {
		words = append(words, escape(key)+"="+r.sums[key])
	}
	return recordMark + strings.Join(words, " ")
}

func escape(word string) string {
	if word == "" {
		return "%"
	}
	return strings.NewReplacer("%2F", "/", "=", "%3D").Replace(url.PathEscape(word))
}

func unescape(word string) string {
	text, _ := url.PathUnescape(word) // A lone % is the empty word.
	return text
}

// cutRecords takes the records out of a file, and gives the rest in UTF-8 with LF.
func cutRecords(data []byte) (rest string, records []*record) {
	var out strings.Builder
	for line := range strings.Lines(string(textfile.Decode(data))) {
		words := strings.Fields(line)
		switch {
		case strings.TrimSpace(line) == recordHeading:
		case len(words) >= 4 && words[0]+" " == recordMark && !slices.ContainsFunc(words[4:], func(w string) bool { return !strings.Contains(w, "=") }):
			r := &record{unescape(words[1]), unescape(words[2]), unescape(words[3]), map[string]string{}}
			for _, word := range words[4:] {
				key, sum, _ := strings.Cut(word, "=")
				r.sums[unescape(key)] = sum
			}
			records = append(records, r)
		default:
			out.WriteString(line)
		}
	}
	return strings.TrimRight(out.String(), "\n") + "\n", records
}

// withRecords ends the text with the records, in the encoding and with the line
// ends of the original.
func withRecords(text string, records []*record, original []byte) []byte {
	out := bytes.NewBufferString(strings.TrimRight(text, "\n") + "\n")
	if len(records) > 0 {
		out.WriteString("\n" + recordHeading + "\n")
	}
	for _, r := range records {
		out.WriteString(r.String() + "\n")
	}
	return textfile.EncodeLike(original, out.String())
}
