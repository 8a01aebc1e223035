package yamlfile

import (
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A Cursor turns the places of nodes into offsets, quickly while they come in order.
type Cursor struct {
	Text             string
	at, line, column int // From 0.
}

func (c *Cursor) isPast(n *yaml.Node) bool {
	return n.Line-1 < c.line || n.Line-1 == c.line && n.Column-1 < c.column
}

// Seek gives the offset in Text at which the node starts.
func (c *Cursor) Seek(n *yaml.Node) int {
	if c.isPast(n) {
		c.at, c.line, c.column = 0, 0, 0
	}
	for c.at < len(c.Text) && (c.line < n.Line-1 || c.column < n.Column-1 && c.Text[c.at] != '\n') {
		char, size := utf8.DecodeRuneInString(c.Text[c.at:])
		if c.at, c.column = c.at+size, c.column+1; char == '\n' {
			c.line, c.column = c.line+1, 0
		}
	}
	return c.at
}
