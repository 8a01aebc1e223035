package affordance

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kbd/kbd/internal/textfile"
	"github.com/kbd/kbd/world"
)

// A Correction is one line of a corrections file:
//
//	affords NAME ACTION yes|no
//	goal    NAME GOAL yes|no
//	sense   NAME CONCEPT
//	word    WORD MEANING
//	ignore  WORD
//	head    first|last [PREFIX]
//	verb    COMMAND VERB
//
// NAME is an asset's name or, but for sense, a concept's id.
type Correction struct {
	fields []string
	pos    world.Pos
}

// The limits on a corrections file, in bytes, and on the mistakes that are named.
const (
	maxCorrections    = 16 << 20
	maxCorrectionLine = 64 << 10
	maxField          = 4 << 10
	maxMistakes       = 100
)

// correctionForms gives the fields after each keyword. One in brackets may be left out.
var correctionForms = []struct{ keyword, fields string }{
	{"affords", "NAME ACTION yes|no"},
	{"goal", "NAME GOAL yes|no"},
	{"sense", "NAME CONCEPT"},
	{"word", "WORD MEANING"},
	{"ignore", "WORD"},
	{"head", "first|last [PREFIX]"},
	{"verb", "COMMAND VERB"},
}

// NewCorrection makes a correction from the fields of its line, such as
// "affords", "plastic lobster", "eat", "no". It checks their form; [New] checks their meaning.
func NewCorrection(fields ...string) (Correction, error) {
	c, problems := newCorrection(slices.Clone(fields), world.Pos{})
	return c, problems.Err()
}

func newCorrection(fields []string, pos world.Pos) (Correction, world.Problems) {
	var problems world.Problems
	var keywords []string
	if len(fields) == 0 {
		fields = []string{""}
	}
	for _, form := range correctionForms {
		keywords = append(keywords, form.keyword)
		if !strings.EqualFold(fields[0], form.keyword) {
			continue
		}
		fields[0] = form.keyword
		if err := checkFields(fields[1:], strings.Fields(form.fields)); err != nil {
			problems.Addf(pos, "%v; the form is: %s %s", err, form.keyword, form.fields)
			return Correction{}, problems
		}
		return Correction{fields, pos}, nil
	}
	problems.AddUnknown("correction", world.Text{Value: fields[0], Pos: pos}, keywords)
	return Correction{}, problems
}

// checkFields also puts the choices, such as Yes, in lower case.
func checkFields(fields, form []string) error {
	if len(fields) > len(form) {
		return errors.New("too many fields (put a name with spaces in double quotes)")
	}
	for i, want := range form {
		if i == len(fields) {
			if strings.HasPrefix(want, "[") {
				break
			}
			return fmt.Errorf("%s is missing", want)
		}
		fields[i] = strings.TrimSpace(fields[i])
		switch choices := strings.Split(want, "|"); {
		case fields[i] == "":
			return fmt.Errorf("%s is empty", want)
		case len(fields[i]) > maxField:
			return fmt.Errorf("%s is longer than %s", want, textfile.Size(maxField))
		case strings.ContainsAny(fields[i], "\ufeff\ufffd") || strings.ContainsFunc(fields[i], unicode.IsControl):
			return fmt.Errorf("%s holds a character that is not text", want)
		case len(choices) > 1:
			if fields[i] = strings.ToLower(fields[i]); !slices.Contains(choices, fields[i]) {
				return fmt.Errorf("expected %s, not %q", strings.Join(choices, " or "), fields[i])
			}
		}
	}
	return nil
}

// Fields returns a new slice of the correction's keyword and what follows it.
func (c Correction) Fields() []string { return slices.Clone(c.fields) }

// Equal reports whether two corrections say the same at the same place.
func (c Correction) Equal(other Correction) bool {
	return c.pos == other.pos && slices.Equal(c.fields, other.fields)
}

// String returns the correction as a line of a file, without the line's end.
func (c Correction) String() string {
	fields := c.Fields()
	for i, field := range fields {
		if strings.ContainsFunc(field, unicode.IsSpace) || strings.ContainsAny(field, `#"“”`) {
			fields[i] = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
		}
	}
	return strings.Join(fields, " ")
}

// place says where the correction is written, for reasons.
func (c Correction) place() string {
	if c.pos.Line == 0 {
		return "corrected"
	}
	return filepath.Base(c.pos.File) + ":" + strconv.Itoa(c.pos.Line)
}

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
	text, err := textfile.Plain(data, maxCorrectionLine)
	if wrong, ok := errors.AsType[*textfile.Error](err); ok {
		problems.Addf(world.Pos{File: path, Line: wrong.Line, Column: wrong.Column}, "%s", wrong.Message)
	}
	var corrections []Correction
	pos := world.Pos{File: path, Column: 1}
	for line := range strings.SplitSeq(text, "\n") {
		if pos.Line++; len(problems) >= maxMistakes {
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
