package yamlfile

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	yamlError   = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)
	unknownName = regexp.MustCompile(`unknown anchor '(.*)'`)
	// An expression that YAML takes for a tag, a quoted string, a mapping or a list.
	bareExpression = regexp.MustCompile(`(?:[:,-]\s+|\[\s*)(?:!|"[^"]*"\s*[=!]=|[^"'#\s][^"'#]*\?.*:\s)|[\[{][^']*\([^)]*,`)
	slashComment   = regexp.MustCompile(`(?m)(^|[,{\[])[ \t]*/[/*]`)
	oddIndent      = regexp.MustCompile(`(?m)^ *[^\P{Zs} ]`)
)

// maxSearched is the size up to which a file is parsed again, to find a mistake's line.
const maxSearched = 2 << 20

// syntaxError reports what the YAML parser refused. The parser names a line
// only, and that may be where the enclosing block starts.
func syntaxError(text []byte, err error, report Report) {
	line, message := 1, err.Error()
	if m := yamlError.FindStringSubmatch(message); m != nil {
		n, _ := strconv.Atoi(m[1])
		line, message = max(n, 1), m[2]
	}
	lines := 1 + bytes.Count(text, []byte("\n"))
	if m := unknownName.FindStringSubmatch(message); m != nil {
		before, _, _ := bytes.Cut(text, []byte("*"+m[1]))
		line = 1 + bytes.Count(before, []byte("\n"))
	} else if line = min(line, lines); len(text) <= maxSearched {
		line = firstBadLine(text, line, lines, err)
	}
	const longest = 1000
	rest := text[len(head(text, line-1)):]
	bad, _, _ := strings.Cut(string(rest[:min(len(rest), longest)]), "\n")
	content, searched := strings.TrimLeft(bad, " "), text[:min(len(text), maxSearched)]
	switch {
	case strings.HasPrefix(message, "exceeded max depth"):
		message = tooDeep
	case strings.HasPrefix(content, "\t"):
		message = "YAML is indented with spaces, not tabs"
	case strings.HasPrefix(content, "<<<<<<<"), bytes.Contains(searched, []byte("\n<<<<<<< ")):
		message += "; the file has a merge conflict"
	case bytes.Contains(searched, []byte("```")):
		message += "; the file has a Markdown fence, so delete all that lies outside it"
	case bytes.Contains(searched, []byte(":\u00a0")):
		message += "; " + oddColon
	case slashComment.Match(searched):
		message += "; a comment starts with #, and not with // or /*"
	case oddIndent.Match(searched):
		message += "; " + oddSpaces
	case strings.Contains(bad, `\`) && (strings.Contains(message, "escape") || strings.Contains(message, "hexdecimal")):
		message += `; between "…" a backslash starts an escape, so write a Windows path with / or \\`
	case strings.ContainsAny(bad, curlyQuotes):
		message += "; " + straightHint
	case bareExpression.MatchString(bad):
		message += "; " + quoteHint
	}
	report(line, 1+len(bad)-len(content), "%s", message)
}

// head is the first so many lines of the text.
func head(text []byte, lines int) []byte {
	rest := text
	for range lines {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	return text[:len(text)-len(rest)]
}

// firstBadLine finds the line that causes err: the shortest head of the file
// that fails in the same words, by bisection from the parser's own guess.
func firstBadLine(text []byte, lo, hi int, err error) int {
	for lo < hi {
		mid := (lo + hi) / 2
		var n yaml.Node
		if e := yaml.Unmarshal(head(text, mid), &n); e != nil && e.Error() == err.Error() {
			hi = mid
		} else {
			lo = mid + 1
		}
	}
	return lo
}
