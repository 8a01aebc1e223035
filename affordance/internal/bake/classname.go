package bake

import (
	"strings"
	"unicode"

	"github.com/kbd/kbd/affordance/internal/lexicon"
	"github.com/kbd/kbd/affordance/internal/library"
	"github.com/kbd/kbd/affordance/internal/names"
)

// ClassName makes chair_01 of Props/SM_Prop_Chair_01.fbx.
func ClassName(words *lexicon.Lexicon, asset string) string {
	_, file := names.Cut(asset)
	parts := strings.FieldsFunc(names.Stem(file, words.IsExtension), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) })
	for len(parts) > 1 && words.Word(strings.ToLower(parts[0])).Role == library.NoiseWord && names.Key(strings.Join(parts[1:], " ")) != "" {
		parts = parts[1:]
	}
	var name strings.Builder
	var last rune
	for _, r := range strings.Join(parts, "_") {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			name.WriteByte('_')
		}
		if name.Len() == 0 && unicode.IsDigit(r) {
			name.WriteString("asset_")
		}
		name.WriteRune(unicode.ToLower(r))
		last = r
	}
	return name.String()
}
