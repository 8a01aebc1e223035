package server

import (
	"math"
	"reflect"
	"strconv"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api"
)

// suggestionJSON and suggestionsJSON go out as api.Suggestion and api.Suggestions.
// They write themselves, since encoding/json takes nearly as long as the judging does.
type (
	suggestionJSON  affordance.Suggestion
	suggestionsJSON struct {
		results        []affordance.Suggestion
		ownCorrections bool
	}
)

func (suggestionJSON) Schema(r huma.Registry) *huma.Schema {
	return r.Schema(reflect.TypeFor[api.Suggestion](), true, "")
}

func (suggestionsJSON) Schema(r huma.Registry) *huma.Schema {
	return r.Schema(reflect.TypeFor[api.Suggestions](), true, "")
}

func (all suggestionsJSON) appendJSON(b []byte) []byte {
	b = appendList(append(b, `{"results":`...), all.results, func(b []byte, s affordance.Suggestion) []byte { return suggestionJSON(s).appendJSON(b) })
	if all.ownCorrections {
		b = append(b, `,"own_corrections":true`...)
	}
	return append(b, '}')
}

func (s suggestionJSON) appendJSON(b []byte) []byte {
	b = appendString(append(b, `{"name":`...), s.Name)
	b = appendString(append(b, `,"kind":`...), string(s.Kind))
	if b = append(b, `,"concept":`...); s.Concept == nil {
		b = append(b, "null"...)
	} else {
		b = appendSense(b, *s.Concept)
	}
	b = appendList(append(b, `,"affordances":`...), s.Affordances, func(b []byte, a affordance.Affordance) []byte {
		return appendJudgement(append(b, `{"action":`...), a.Action, a.Judgement)
	})
	b = appendList(append(b, `,"goals":`...), s.Goals, func(b []byte, g affordance.Goal) []byte {
		return appendJudgement(append(b, `{"goal":`...), g.Goal, g.Judgement)
	})
	b = appendList(append(b, `,"alternatives":`...), s.Alternatives, appendSense)
	if len(s.Corrections) > 0 {
		b, _ = appendEncoded(append(b, `,"corrections":`...), s.Corrections) // They hold only text.
	}
	return append(b, '}')
}

func appendSense(b []byte, s affordance.Sense) []byte {
	b = appendString(append(b, `{"id":`...), s.ID)
	b = appendString(append(b, `,"parent":`...), s.Parent)
	return append(appendScore(b, s.Score), '}')
}

func appendJudgement(b []byte, verb string, j affordance.Judgement) []byte {
	b = strconv.AppendBool(append(appendString(b, verb), `,"suggested":`...), j.Suggested)
	return append(appendList(append(appendScore(b, j.Score), `,"because":`...), j.Because, appendString), '}')
}

// appendScore is quick for hundredths, which scores are rounded to.
func appendScore(b []byte, score float64) []byte {
	b = append(b, `,"score":`...)
	if n := int(math.Round(score * 100)); 0 < n && n < 100 && n%10 != 0 && float64(n)/100 == score {
		return append(b, '0', '.', '0'+byte(n/10), '0'+byte(n%10))
	}
	return strconv.AppendFloat(b, score, 'f', -1, 64)
}

func appendList[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	b = append(b, '[')
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendItem(b, item)
	}
	return append(b, ']')
}

// appendString leaves all but plain ASCII to encoding/json.
func appendString(b []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf {
			b, _ = appendEncoded(b, text) // Every string can be encoded.
			return b
		}
	}
	return append(append(append(b, '"'), text...), '"')
}
