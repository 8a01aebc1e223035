// Package reading finds what an asset's name means. It cuts the name into tokens, asks the model what sort of thing
// they name, and chooses the sense of one of them that fits that sort. The library and the scene then weigh in.
package reading

import (
	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/names"
)

// A Reader finds what names mean. It is safe for concurrent use.
type Reader struct {
	lib     *library.Library
	lexicon *lexicon.Lexicon
	orders  []OrderRule
}

// NewReader returns a Reader. Of two order rules that fit a name, the later holds.
func NewReader(lib *library.Library, words *lexicon.Lexicon, orders []OrderRule) *Reader {
	return &Reader{lib: lib, lexicon: words, orders: orders}
}

// Parse cuts a name into tokens, and gives it no meaning yet.
func (rd *Reader) Parse(name string) *Reading {
	folders, file := names.Cut(name)
	r := &Reading{lib: rd.lib, Stem: names.Stem(file, rd.lexicon.IsExtension)}
	r.isPhrase = names.IsPhrase(r.Stem)
	r.Tokens = rd.tokens(r.Stem)
	for range maxFolders {
		if folders != "" {
			folders, file = names.Cut(folders)
			r.folders = append(r.folders, rd.tokens(file)...)
		}
	}
	return r
}

func (rd *Reader) tokens(text string) []Token {
	words := names.Split(text)
	tokens := make([]Token, 0, len(words)+1)
	for _, w := range words {
		t := Token{joined: w.Joined, afterBreak: w.AfterBreak, possessive: w.Possessive}
		parts := rd.lexicon.Expansion(w.Text)
		if parts == nil {
			t.Word = rd.lexicon.Word(w.Text)
			parts = t.Parts
		}
		if parts == nil {
			tokens = append(tokens, t)
		}
		for _, t.Word = range parts {
			tokens = append(tokens, t)
			t.glued, t.afterBreak = true, false
		}
	}
	named, trailing := false, false
	for i := range tokens {
		t := &tokens[i]
		trailing = trailing || named && (t.Role == library.LinkWord || t.afterBreak)
		t.trailing = trailing
		named = named || t.isNoun()
	}
	return tokens
}

const maxFolders = 2
