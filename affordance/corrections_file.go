package affordance

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/wholefile"
	"github.com/kbd/kbd/world"
)

// LoadCorrections reads a corrections file, in UTF-8 or UTF-16, of up to 16 MiB.
// One that doesn't exist holds none. Mistakes in it are returned as [world.Problems].
func LoadCorrections(path string) ([]Correction, error) {
	data, err := textfile.ReadFile(path, maxCorrections)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return parseCorrections(path, data)
}

func parseCorrections(path string, data []byte) ([]Correction, error) {
	var problems world.Problems
	rows, err := textfile.ReadRows(path, data, textfile.RowFormat{MaxLine: maxCorrectionLine})
	if wrong, ok := errors.AsType[world.Problem](err); ok {
		problems = append(problems, wrong)
	}
	var corrections []Correction
	for pos, line := range rows.All() {
		if len(problems) >= maxMistakes {
			break
		}
		fields, err := splitLine(line)
		if err != nil {
			problems.Addf(pos, "%v", err)
		} else if len(fields) > 0 && (len(corrections) > 0 || !slices.Contains(keywordHeadings, strings.ToLower(fields[0]))) {
			c, mistakes := newCorrection(fields, pos)
			corrections, problems = append(corrections, c), append(problems, mistakes...)
		}
	}
	if err := problems.Err(); err != nil {
		return nil, err
	}
	return corrections, nil
}

// keywordHeadings are what a header row calls the first column.
var keywordHeadings = []string{"correction", "keyword", "kind", "type"}

// splitLine reads a line as it is typed, or as a spreadsheet saves its row.
func splitLine(line string) ([]string, error) {
	if end := strings.IndexAny(line, " \t,;#"); end >= 0 && (line[end] == ',' || line[end] == ';') {
		return textfile.Cells(line, rune(line[end])), nil
	}
	fields, err := splitFields(line)
	if err == nil && strings.Contains(line, "\t") && len(fields) > 0 {
		// Between tabs a name can have spaces and no quotes.
		if _, mistakes := newCorrection(slices.Clone(fields), world.Pos{}); mistakes != nil {
			cells := textfile.Cells(line, '\t')
			if _, mistakes = newCorrection(cells, world.Pos{}); mistakes == nil {
				return cells, nil
			}
		}
	}
	return fields, err
}

// splitFields cuts a line at spaces, up to a # that starts a field. Within double
// quotes, "" is one quote; a backslash is itself, since paths have them.
func splitFields(line string) ([]string, error) {
	var fields []string
	for {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		var field string
		closed := true
		switch {
		case line == "" || line[0] == '#':
			return fields, nil
		case strings.HasPrefix(line, "“"):
			field, line, closed = strings.Cut(line[len("“"):], "”")
		case line[0] == '"':
			for closed && strings.HasPrefix(line, `"`) {
				var part string
				part, line, closed = strings.Cut(line[1:], `"`)
				field += `"` + part
			}
			field = field[1:]
		default:
			end := strings.IndexFunc(line+" ", unicode.IsSpace)
			field, line = line[:end], line[end:]
		}
		if !closed {
			return nil, errors.New("a quote is not closed")
		}
		fields = append(fields, field)
	}
}

// AppendCorrection adds a line to a corrections file, in the file's own encoding,
// and creates the file and its folder if need be. It leaves a file with mistakes
// alone. The line is added in one write, so processes can append side by side.
func AppendCorrection(path string, c Correction) error {
	if len(c.fields) == 0 {
		return errors.New("the correction is empty")
	}
	data, err := textfile.ReadFile(path, maxCorrections)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	existing, err := parseCorrections(path, data)
	if err != nil || len(existing) > 0 && slices.Equal(existing[len(existing)-1].fields, c.fields) {
		return err
	}
	line := textfile.NextLine(data, c.String())
	if len(data)+len(line) > maxCorrections {
		return fmt.Errorf("%s: the file would be larger than %s", path, textfile.Size(maxCorrections))
	}
	if bytes.HasSuffix(textfile.Decode(data), []byte("\x1a")) {
		return fmt.Errorf("%s: the file ends with a control-Z, after which no line can be added; delete that", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if _, err = file.Write(line); err == nil {
		err = file.Sync()
	} else {
		// Half a line would make the whole file unreadable.
		err = errors.Join(err, os.Truncate(path, int64(len(data))))
	}
	return errors.Join(err, file.Close())
}

// WithdrawCorrections deletes the lines of a corrections file that are [Correction.About]
// a subject, and returns them. All other lines stay as they are.
func WithdrawCorrections(path string, subject ...string) (withdrawn []Correction, _ error) {
	data, err := textfile.ReadFile(path, maxCorrections)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	all, err := parseCorrections(path, data)
	lines := strings.SplitAfter(string(textfile.Decode(data)), "\n")
	for _, c := range all {
		if c.About(subject...) {
			withdrawn, lines[c.pos.Line-1] = append(withdrawn, c), ""
		}
	}
	if len(withdrawn) == 0 {
		return nil, err
	}
	return withdrawn, wholefile.Write(path, 0o666, func(f *os.File) error {
		if now, err := textfile.ReadFile(path, maxCorrections); err != nil || !bytes.Equal(now, data) {
			return cmp.Or(err, fmt.Errorf("%s has just been changed by another program; try again", path))
		}
		_, err := f.Write(textfile.EncodeLike(data, strings.Join(lines, "")))
		return err
	})
}
