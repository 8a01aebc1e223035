package affordance

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/names"
	"github.com/kbd/kbd/internal/base/textfile"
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

// Pos is where the correction is written, and zero for one from [NewCorrection].
func (c Correction) Pos() world.Pos { return c.pos }

// About reports whether the correction settles a subject, whatever its answer. The subject
// is a keyword and at least one field, such as "affords", "lobster", "eat". Letter case
// doesn't count, and an answer among the fields, such as "no", is ignored.
func (c Correction) About(subject ...string) bool {
	own, asked := subjectOf(c.fields), subjectOf(subject)
	return len(subject) > 1 && len(asked) <= len(own) && slices.Equal(own[:len(asked)], asked)
}

// subjectOf folds a correction's fields, and leaves its answer out.
func subjectOf(fields []string) []string {
	var subject []string
	for _, field := range fields {
		subject = append(subject, names.Fold(strings.TrimSpace(field)))
	}
	switch {
	case len(subject) < 2:
		return subject
	case subject[0] == "head":
		return []string{"head", strings.Join(subject[2:], " ")}
	case len(subject) > 2 && (subject[0] == "affords" || subject[0] == "goal"):
		return []string{subject[0], subject[1], library.VerbKey(fields[2])}
	}
	return subject[:2]
}

// CorrectionsOf reads the corrections that a world keeps under its key corrections.
// Mistakes in them are returned as [world.Problems].
func CorrectionsOf(f *world.File) ([]Correction, error) {
	var all []Correction
	var problems world.Problems
	for _, texts := range f.Corrections {
		fields, pos := make([]string, len(texts)), f.Pos
		for i, text := range slices.Backward(texts) {
			fields[i], pos = text.Value, text.Pos
		}
		c, mistakes := newCorrection(fields, pos)
		if all, problems = append(all, c), append(problems, mistakes...); len(problems) >= maxMistakes {
			break
		}
	}
	return all, problems.Err()
}

// Equal reports whether two corrections say the same at the same place.
func (c Correction) Equal(other Correction) bool {
	return c.pos == other.pos && slices.Equal(c.fields, other.fields)
}

// MarshalJSON gives an object with the list of fields.
func (c Correction) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string][]string{"fields": c.fields})
}

// UnmarshalJSON reads what MarshalJSON gives, and checks it as [NewCorrection] does.
func (c *Correction) UnmarshalJSON(data []byte) (err error) {
	var object struct{ Fields []string }
	if err = json.Unmarshal(data, &object); err == nil {
		*c, err = NewCorrection(object.Fields...)
	}
	return err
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
