// Package pddl reads and writes planning tasks in PDDL, the language of the
// International Planning Competition.
//
// It reads STRIPS with typing, constants, equality, negative preconditions and
// action costs, and refuses any other construct by name, whatever requirements a
// file declares. What it writes is STRIPS with action costs.
package pddl

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/kbd/kbd/internal/base/diag"
	"github.com/kbd/kbd/planner"
)

// File is a domain or a problem. Its name is for errors.
type File struct {
	Name string
	Text io.Reader
}

// Step is the Data of each action of a problem that was read. PDDL ignores case,
// and the names are in lower case.
type Step struct {
	Action string   `json:"action"`
	Args   []string `json:"args"`
}

// String gives the step as plans are written: "(stack a b)".
func (s Step) String() string { return call(s.Action, s.Args) }

func call(name string, args []string) string {
	if len(args) == 0 {
		return "(" + name + ")"
	}
	return "(" + name + " " + strings.Join(args, " ") + ")"
}

// Error is a fault at a place in a file, with the fields Pos and Message. It is the same
// type as Problem in package world.
type Error = diag.Problem

// ErrTooLarge is for a task that is well formed, but has too many ground actions.
var ErrTooLarge = errors.New("the task is too large to ground")

// Load is [Read] for two paths.
func Load(ctx context.Context, domain, problem string) (*planner.Problem, error) {
	var files []File
	for _, path := range []string{domain, problem} {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		files = append(files, File{path, f})
	}
	return Read(ctx, files[0], files[1])
}

// Read grounds a task. Atoms of which at most one holds at a time become one
// variable. Without a :metric every action costs 1, and costs with decimals come
// in fixed point, by the problem's Unit.
//
// The error is an [Error], [ErrTooLarge], the context's, a
// reader's, or says that a file is larger than 64 MiB.
func Read(ctx context.Context, domain, problem File) (*planner.Problem, error) {
	t := newTask()
	if err := t.read(domain, "domain", t.domainSections()); err != nil {
		return nil, err
	}
	if err := t.read(problem, "problem", t.problemSections()); err != nil {
		return nil, err
	}
	g, err := ground(ctx, t)
	if err != nil {
		return nil, err
	}
	groups := g.findGroups()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return g.encode(groups), nil
}
