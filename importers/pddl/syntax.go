package pddl

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/diag"
	"github.com/kbd/kbd/internal/base/textfile"
)

// The limits on a file.
const (
	maxBytes = 64 << 20
	maxForms = 5_000_000
	maxDepth = 100
	maxWord  = 1000
)

// form is a word, or a list in brackets.
type form struct {
	word         string // In lower case, and empty for a list.
	items        []*form
	file         *string
	line, column int32
}

func (f *form) isList() bool { return f.word == "" }

// head is the word that a list starts with, if any.
func (f *form) head() string {
	if len(f.items) == 0 {
		return ""
	}
	return f.items[0].word
}

func (f *form) errorf(format string, args ...any) error {
	return diag.Pos{File: *f.file, Line: int(f.line), Column: int(f.column)}.Errorf(format, args...)
}

// expected is the error for a form that stands where something else belongs.
func (f *form) expected(what string) error {
	found := f.word
	switch {
	case f.isList() && len(f.items) == 0:
		found = "()"
	case f.isList():
		found = strings.Replace("("+f.head()+" …)", "( ", "(", 1)
	}
	return f.errorf("expected %s, not %s", what, found)
}

// parse reads the one form of a file.
func parse(file File) (*form, error) {
	data, err := textfile.ReadAll(file.Name, file.Text, maxBytes)
	if err != nil {
		return nil, err
	}
	text, forms := string(textfile.Decode(data)), 0
	here := form{file: &file.Name, line: 1, column: 1}
	open := []*form{new(here)}
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		inner := open[len(open)-1]
		had := len(inner.items)
		switch {
		case r == '\n':
			here.line, here.column = here.line+1, 0
		case unicode.IsSpace(r) || r == '\x1a' || r == '\ufeff': // Old files can end with a control-Z, and joined ones have marks inside.
		case r == ';':
			comment, _, _ := strings.Cut(text, "\n")
			size = len(comment)
		case r == '(' && len(open) > maxDepth:
			return nil, here.errorf("brackets are nested more than %d deep", maxDepth)
		case r == '(':
			open = append(open, new(here))
			inner.items = append(inner.items, open[len(open)-1])
		case r == ')' && len(open) == 1:
			return nil, here.errorf("this ) closes nothing")
		case r == ')':
			open = open[:len(open)-1]
		default:
			word := new(here)
			if size, err = word.scan(text); err != nil {
				return nil, err
			}
			inner.items = append(inner.items, word)
		}
		if forms += len(inner.items) - had; forms > maxForms {
			return nil, here.errorf("there are more than %d words and lists", maxForms)
		}
		here.column += int32(utf8.RuneCountInString(text[:size]))
		text = text[size:]
	}
	switch top := open[0].items; {
	case len(open) > 1:
		return nil, open[len(open)-1].errorf("this ( is never closed")
	case len(top) == 0:
		return nil, open[0].errorf("the file is empty; expected (define …)")
	case top[0].head() != "define":
		return nil, top[0].expected("(define …)")
	case len(top) > 1:
		return nil, top[1].expected("the end of the file")
	default:
		return top[0], nil
	}
}

// scan takes the word that text starts with, and gives its size.
func (f *form) scan(text string) (size int, err error) {
	size = len(text)
	for i, r := range text {
		// A variable needs no space before it.
		if unicode.IsSpace(r) || r == '(' || r == ')' || r == ';' || r == '?' && i > 0 {
			size = i
			break
		}
		switch {
		case r == utf8.RuneError || r == 0:
			return 0, f.errorf("%s", textfile.NotText)
		case !unicode.IsGraphic(r):
			return 0, f.errorf("this word has the invisible character %U", r)
		case i >= maxWord:
			return 0, f.errorf("this word is longer than %d bytes", maxWord)
		}
	}
	f.word = norm.NFC.String(strings.ToLower(text[:size]))
	return size, nil
}

// isName reports whether a form can name an object, type, predicate or action.
func (f *form) isName() bool {
	return !f.isList() && f.word != "-" && f.word[0] != '?' && f.word[0] != ':'
}

func (f *form) isVariable() bool { return len(f.word) > 1 && f.word[0] == '?' }

// typed is an entry of a list such as "a b - block c".
type typed struct {
	name  *form
	types []*form // Any of these. With none it is an object.
}

func typedList(items []*form, is func(*form) bool, what string) (list []typed, err error) {
	from := 0
	for i := 0; i < len(items); i++ {
		dash := items[i]
		if dash.word != "-" {
			if !is(dash) {
				return nil, dash.expected(what)
			}
			list = append(list, typed{name: dash})
			continue
		}
		if i++; i == len(items) {
			return nil, dash.errorf("expected a type after this -")
		}
		types := items[i : i+1]
		if items[i].head() == "either" && len(items[i].items) > 1 {
			types = items[i].items[1:]
		}
		if len(types) > maxParameters {
			return nil, items[i].errorf("either has more than %d types", maxParameters)
		}
		for _, t := range types {
			if !t.isName() {
				return nil, t.expected("a type")
			}
		}
		for ; from < len(list); from++ {
			list[from].types = types
		}
	}
	return list, nil
}
