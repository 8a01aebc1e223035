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

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/world"
)

// A world file ends in comments that say what each import wrote, so that the next
// can tell a designer's edits from the level's. Their form has to stay readable:
//
//	#=: source scale=0.5 tiles=true skip=pattern project=name
//	#= source key id field=checksum field=checksum
//
// The first has a level's settings, and the second is the record of one thing. Each
// word is escaped as a segment of a URL's path.
const (
	recordMark    = "#= "
	settingsMark  = "#=: "
	goneField     = "!gone"
	recordHeading = "#=# What was last imported, by which the next import tells your edits. Leave these lines as they are."
)

// record is what an import gave one thing.
type record struct {
	source, key, id string
	sums            map[string]string // By field.
	// gone is set once the thing has left the level and its instance has stayed, in case it comes back.
	gone bool
}

// history is all that those comments say.
type history struct {
	records  []*record
	settings map[string]settings // By source. The first release wrote none.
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
	if r.gone {
		words = append(words, goneField+"=true")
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

// cutHistory takes the history out of a file, and gives the rest in UTF-8 with LF.
func cutHistory(name string, data []byte) (rest string, h history, err error) {
	var out strings.Builder
	h.settings = map[string]settings{}
	pos := world.Pos{File: name, Column: 1}
	for line := range strings.Lines(string(textfile.Decode(data))) {
		words := strings.Fields(line)
		switch pos.Line++; {
		case strings.TrimSpace(line) == recordHeading:
		case len(words) >= 2 && words[0]+" " == settingsMark:
			if h.settings[unescape(words[1])], err = parseSettings(words[2:]); err != nil {
				return "", h, world.Problems{{Pos: pos, Message: err.Error()}}
			}
		case len(words) >= 4 && words[0]+" " == recordMark && !slices.ContainsFunc(words[4:], func(w string) bool { return !strings.Contains(w, "=") }):
			r := &record{source: unescape(words[1]), key: unescape(words[2]), id: unescape(words[3]), sums: map[string]string{}}
			for _, word := range words[4:] {
				key, sum, _ := strings.Cut(word, "=")
				r.sums[unescape(key)] = sum
			}
			r.gone = r.sums[goneField] != ""
			delete(r.sums, goneField)
			h.records = append(h.records, r)
		default:
			out.WriteString(line)
		}
	}
	return strings.TrimRight(out.String(), "\n") + "\n", h, nil
}

// of gives the records of one source.
func (h history) of(source string) []*record {
	return slices.DeleteFunc(slices.Clone(h.records), func(r *record) bool { return r.source != source })
}

// appendTo ends the text with the history, in the encoding and with the line ends of the original.
func (h history) appendTo(text string, original []byte) []byte {
	out := bytes.NewBufferString(strings.TrimRight(text, "\n") + "\n\n" + recordHeading + "\n")
	for _, source := range slices.Sorted(maps.Keys(h.settings)) {
		out.WriteString(settingsMark + strings.Join(append([]string{escape(source)}, h.settings[source].words()...), " ") + "\n")
	}
	for _, r := range h.records {
		out.WriteString(r.String() + "\n")
	}
	return textfile.EncodeLike(original, out.String())
}
