// Package names cuts an asset's name into lower-case words. It knows no English: what the words
// mean is its caller's business.
package names

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/textfile"
)

// MaxWords bounds the work spent on one name. Later words are dropped.
const MaxWords = 32

// maxLetters is longer than any word, and where one is cut off.
const maxLetters = 64

// A Word is a run of letters.
type Word struct {
	Text string
	// AfterBreak is set when a comma, bracket or the like stands before the word.
	AfterBreak bool
	// Joined is set when only a change of case parts the word from the one before.
	Joined bool
	// Possessive is set when the word was followed by 's.
	Possessive bool
}

// Cut separates a path, written with either kind of slash, into its folders and its last element.
func Cut(path string) (folders, file string) {
	path = strings.TrimRight(strings.TrimSpace(path), `/\`)
	i := strings.LastIndexAny(path, `/\`)
	return path[:max(i, 0)], path[i+1:]
}

// Stem removes from the end of a file's name every dotted suffix that isExtension accepts, and
// those that are numbers, as in Blender's Chair.001.
func Stem(file string, isExtension func(string) bool) string {
	for {
		i := strings.LastIndexByte(file, '.')
		if i <= 0 {
			return file
		}
		suffix := strings.ToLower(file[i+1:])
		if strings.Trim(suffix, "0123456789") != "" && !isExtension(suffix) {
			return file
		}
		file = file[:i]
	}
}

// IsPhrase reports whether a name is written as English is, with spaces, and not as an identifier.
func IsPhrase(name string) bool {
	return strings.ContainsFunc(name, unicode.IsSpace) && !strings.Contains(name, "_")
}

// Split cuts text at everything but letters, and where the case changes: "TVStand_01b" gives tv and
// stand. Accents are removed. A single letter that follows a digit marks a variant, and is dropped.
func Split(text string) []Word {
	letters := []rune(textfile.Unaccented(text))
	words := make([]Word, 0, 8)
	afterBreak := false
	for i := 0; i < len(letters) && len(words) < MaxWords; {
		if !unicode.IsLetter(letters[i]) {
			afterBreak = afterBreak || strings.ContainsRune(",;:([", letters[i])
			i++
			continue
		}
		start := i
		i = wordEnd(letters, i)
		if i-start == 1 && start > 0 {
			before := letters[start-1]
			if unicode.IsDigit(before) {
				continue
			}
			if (before == '\'' || before == '’') && unicode.ToLower(letters[start]) == 's' && len(words) > 0 {
				words[len(words)-1].Possessive = true
				continue
			}
		}
		joined := start > 0 && unicode.IsLetter(letters[start-1])
		text := strings.ToLower(string(letters[start:min(i, start+maxLetters)]))
		words = append(words, Word{Text: text, AfterBreak: afterBreak, Joined: joined})
		afterBreak = false
	}
	return words
}

// wordEnd finds the end of the word that starts at i. In a run of capitals the last one starts the
// next word, unless only a plural's s follows it (NPCs).
func wordEnd(letters []rune, i int) int {
	lower := func(k int) bool { return k < len(letters) && unicode.IsLower(letters[k]) }
	for i++; i < len(letters) && unicode.IsLetter(letters[i]); i++ {
		if !unicode.IsUpper(letters[i]) {
			continue
		}
		if lower(i-1) || lower(i+1) && (letters[i+1] != 's' || lower(i+2)) {
			break
		}
	}
	return i
}

// Key joins the words of text with underscores, so that PickUp, "pick up" and pick_up are one.
func Key(text string) string {
	var key strings.Builder
	for i, word := range Split(text) {
		if i > 0 {
			key.WriteByte('_')
		}
		key.WriteString(word.Text)
	}
	return key.String()
}

// Fold gives the same text for a name in any letter case and either Unicode form.
func Fold(text string) string { return strings.ToLower(norm.NFKC.String(text)) }
