package codegen

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/kbd/kbd/internal/base/textfile"
)

// A name is one of a world's, with identifiers that are safe and unique in its list.
// No keyword of C# starts with a capital, and GDScript's identifiers get a prefix.
type name struct {
	text string
	// Pascal and Snake are as in PickUp and pick_up. Snake may start with a digit.
	Pascal, Snake string
}

// Quoted is the name as a string literal, in a form that all three languages share.
func (n name) Quoted() string {
	var out strings.Builder
	for _, r := range n.text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case !unicode.IsPrint(r) && r <= 0xffff:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

// inherited are the members that every class has in C#.
var inherited = []string{"Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString"}

// spell gives identifiers to distinct names. One that would be taken gets an underscore. Names that would share one
// are told apart by a checksum of their own, so that adding a name never makes old code mean another.
func spell(texts []string, taken ...string) []name {
	list, uses := make([]name, len(texts)), map[string]int{}
	letters := func(n name) string { return strings.ToUpper(strings.ReplaceAll(n.Snake, "_", "")) }
	for i, text := range texts {
		list[i] = identifiers(text)
		uses[letters(list[i])]++
	}
	for i, n := range list {
		if uses[letters(n)] > 1 || n.Snake == "" {
			sum := fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(n.text)))
			list[i].Pascal, list[i].Snake = n.Pascal+"_"+sum, n.Snake+"__"+sum
		} else if slices.Contains(taken, n.Pascal) || slices.Contains(inherited, n.Pascal) {
			list[i].Pascal += "_"
		}
	}
	return list
}

func identifiers(text string) name {
	const longest = 100 // C# allows an identifier about a thousand bytes.
	n, last := name{text: text}, rune(0)
	var words [][]rune
	runes := []rune(norm.NFKC.String(text))
	for _, r := range runes[:min(len(runes), longest)] {
		// Older compilers know no letters beyond the basic plane, and few modifiers but those of Japanese.
		if r > 0xffff || !unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lo) && !strings.ContainsRune("0123456789ー々", r) {
			last = 0
			continue
		}
		if unicode.Is(unicode.Latin, r) {
			r = []rune(textfile.Unaccented(string(r)))[0]
		}
		if last == 0 || unicode.IsUpper(r) && unicode.IsLower(last) {
			words = append(words, nil)
		}
		words[len(words)-1], last = append(words[len(words)-1], unicode.ToLower(r)), r
	}
	for _, word := range words {
		n.Pascal += string(unicode.ToUpper(word[0])) + string(word[1:])
		n.Snake += "_" + string(word)
	}
	if n.Snake = strings.TrimPrefix(n.Snake, "_"); n.Snake != "" && n.Snake[0] <= '9' {
		n.Pascal = "_" + n.Pascal
	}
	return n
}

// TypeName is the usual name of the type for a world whose file has that stem.
func TypeName(stem string) string {
	ascii := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, identifiers(stem).Pascal)
	if ascii = strings.TrimLeft(ascii, "_"); ascii == "" || !unicode.IsUpper(rune(ascii[0])) {
		ascii = "World" + ascii
	}
	return ascii[:min(len(ascii), 90)] + "Names"
}
