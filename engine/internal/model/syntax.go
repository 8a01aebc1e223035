package model

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/kbd/kbd/internal/base/textfile"
	"github.com/kbd/kbd/internal/base/yamlfile"
)

// The limits of one expression.
const (
	maxExpressionBytes = 10_000
	maxBrackets        = 64
	// maxSignsInWasm bounds the operators, since each may be a level of recursion and a browser's stack is small.
	maxSignsInWasm = 1000
)

// keywords are the words that the parser keeps for itself. An instance with such an id is named by id("…").
var keywords = []string{"and", "or", "not", "in", "let", "nil", "matches", "contains", "startsWith", "endsWith", "true", "false"}

// plainCalls has the parser read the names of its own functions, such as one and map,
// as it does any other. So they are free for predicates, whichever it gains later.
var plainCalls = func() *conf.Config {
	config := conf.CreateNew()
	config.DisableIfOperator, config.MaxNodes = true, 0
	for _, f := range builtin.Builtins {
		config.Functions[f.Name] = f
	}
	return config
}()

var (
	quotedText   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`")
	loneEquals   = regexp.MustCompile(`[^=!<>]=[^=]`)
	tightComma   = regexp.MustCompile(`(?:^|[^\pL\d_.])\d+(,)\d+(?:[^\d.]|$)`)
	operatorSign = regexp.MustCompile(`&&|\|\||[<>=!]=|[-+*/%^<>!?.[]|\b(and|or|not|in)\b`)
	upperKeyword = regexp.MustCompile(`\b(AND|OR|NOT|And|Or|Not)\b`)
)

// syntax parses the text, or reports why not and gives nil.
func (x exprBuilder) syntax() ast.Node {
	if len(x.text.Value) > maxExpressionBytes {
		x.problems.Addf(x.text.Pos, "the expression is longer than the limit of %d bytes", maxExpressionBytes)
		return nil
	}
	x.text.Value = withDecimalPoints(x.text.Value)
	code := x.text.Value
	if strings.ContainsAny(code, "\"'`") {
		code = quotedText.ReplaceAllStringFunc(code, func(quoted string) string { return strings.Repeat("_", utf8.RuneCountInString(quoted)) })
	}
	if runtime.GOARCH == "wasm" && len(code) > maxSignsInWasm && len(operatorSign.FindAllStringIndex(code, maxSignsInWasm+1)) > maxSignsInWasm {
		x.problems.Addf(x.text.Pos, "in WebAssembly, an expression has at most %d operators", maxSignsInWasm)
		return nil
	}
	if at, message := findMisparse(code); message != "" {
		pos := x.text.Pos
		pos.Column += utf8.RuneCountInString(code[:at])
		x.problems.Addf(pos, "%s", message)
		return nil
	}
	text, ok := x.extractUnits()
	if !ok {
		return nil
	}
	tree, err := parser.ParseWithConfig(text, plainCalls)
	if err == nil {
		return tree.Node
	}
	pos, message := x.text.Pos, err.Error()
	if e, ok := errors.AsType[*file.Error](err); ok {
		pos.Column, message = pos.Column+e.From, e.Message
	}
	x.problems.Addf(pos, "can't read the expression %q: %s%s", x.text.Value, message, x.hint(code))
	return nil
}

// commaOrBracket matches quoted text and names too, to pass over them.
var commaOrBracket = regexp.MustCompile(quotedText.String() + `|[\pL_][\pL\d_]*|\.?\d[\d.,]*|[][(){}]`)

// hasDigitAfterComma spares most expressions the slow patterns for decimal commas.
var hasDigitAfterComma = regexp.MustCompile(`,\d`).MatchString

// withDecimalPoints reads the decimal commas outside brackets, where no comma can part two values.
func withDecimalPoints(text string) string {
	if !hasDigitAfterComma(text) {
		return text
	}
	depth := 0
	return commaOrBracket.ReplaceAllStringFunc(text, func(token string) string {
		switch {
		case strings.Contains("([{", token):
			depth++
		case strings.Contains(")]}", token):
			depth--
		case depth == 0:
			return textfile.DecimalPoint(token)
		}
		return token
	})
}

// findMisparse finds text that the parser would silently misread, or that is nested too
// deeply. The code is an expression with its quoted text blanked out.
func findMisparse(code string) (at int, message string) {
	depth := 0
	for i, r := range code {
		switch {
		case r == '(' || r == '[' || r == '{':
			if depth++; depth > maxBrackets {
				return i, fmt.Sprintf("the expression's brackets are nested more than %d deep", maxBrackets)
			}
		case r == ')' || r == ']' || r == '}':
			depth--
		case strings.HasPrefix(code[i:], "//") || strings.HasPrefix(code[i:], "/*"):
			return i, "an expression has no comments, and divides with one /; for a whole result write floor(a / b)"
		}
	}
	// In max(1,5) the comma can only part two values.
	if strings.Contains(code, ", ") && hasDigitAfterComma(code) {
		if m := tightComma.FindStringSubmatchIndex(code); m != nil {
			return m[2], yamlfile.DecimalComma
		}
	}
	return 0, ""
}

// hint guesses why an expression can't be parsed.
func (x exprBuilder) hint(code string) string {
	switch id := x.unquotedID(); {
	case strings.ContainsAny(code, "“”„‘’‚«»"):
		return `; write straight quotes, as in "open"`
	case strings.ContainsAny(code, "−–—×÷≤≥≠"):
		return "; write the signs - * / <= >= != as a keyboard has them"
	case id != "":
		return "; write id(" + strconv.Quote(id) + ")"
	case tightComma.MatchString(code):
		return "; write a decimal point, and no comma"
	case upperKeyword.MatchString(code):
		return "; and, or and not are written in lower case"
	case loneEquals.MatchString(code):
		return "; compare with =="
	case strings.Contains(code, `"`):
		return "; if it holds a #, quote the expression"
	}
	return ""
}

var plainID = regexp.MustCompile(`^[\pL_][\pL\d_]*$`)

// unquotedID finds an id in the text that can't stand there without id("…").
func (x exprBuilder) unquotedID() string {
	// A file with thousands of mistakes is not worth a search for each.
	if len(*x.problems) > maxHints {
		return ""
	}
	for _, id := range x.instanceNames() {
		i := strings.Index(x.text.Value, id)
		if i < 0 || i > 0 && !strings.ContainsRune(" (,!", rune(x.text.Value[i-1])) {
			continue
		}
		if _, notNumber := ParseNumber(id); slices.Contains(keywords, id) || !plainID.MatchString(id) && notNumber != nil {
			return id
		}
	}
	return ""
}

const maxHints = 200
