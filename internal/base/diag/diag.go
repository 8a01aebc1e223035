// Package diag has the error that every reader of files gives for a fault at a place.
package diag

import (
	"fmt"
	"strings"
)

// Pos is a place in a file. Lines and columns count from 1; 0 is unknown.
type Pos struct {
	File   string
	Line   int
	Column int
}

// String gives file:line:column, less what is unknown.
func (p Pos) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, max(p.Column, 1))
}

// StdPrefix starts the names of the generic library's files.
const StdPrefix = "<std>/"

// InStd reports whether the place lies in the generic library.
func (p Pos) InStd() bool { return strings.HasPrefix(p.File, StdPrefix) }

// Errorf returns a [Problem] at the place.
func (p Pos) Errorf(format string, args ...any) error {
	return Problem{Pos: p, Message: fmt.Sprintf(format, args...)}
}

// Problem is an error or a warning about a place in a file.
type Problem struct {
	Pos     Pos
	Message string
	Warning bool
}

// Error gives the problem as "file:line:column: message".
func (p Problem) Error() string {
	text := p.Message
	if p.Warning {
		text = "warning: " + text
	}
	if place := p.Pos.String(); place != "" {
		return place + ": " + text
	}
	return text
}
