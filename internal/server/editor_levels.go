package server

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/internal/loosepath"
	"github.com/kbd/kbd/world"
)

func (s *Server) importLevel(ctx context.Context, in *struct{ Body api.LevelRequest }) (*reply[api.ImportedLevel], error) {
	r := in.Body
	var rules *world.File
	var err error
	if r.Text != "" {
		rules, err = s.host.Parse(ctx, draftName, []byte(r.Text))
		if _, theirs := errors.AsType[world.Problems](err); theirs {
			return nil, refusal("the world file has mistakes", err)
		} else if err != nil {
			return nil, err
		}
	}
	l, err := level.Read(r.Files[0].Name, r.Files[0].Data, level.Options{Open: among(r.Files), Scale: r.Scale, Tiles: r.Tiles, Skip: r.Skip})
	if err != nil {
		return nil, refusal("the level can't be read", err)
	}
	text, summary, err := l.Into([]byte(r.Text), rules)
	if err != nil {
		return nil, refusal("the level can't be written into this world file", err)
	}
	return answer(api.ImportedLevel{
		Text: string(text), Added: summary.Added, Updated: summary.Updated, Removed: summary.Removed, Unchanged: summary.Unchanged,
		Kept: summary.Kept, Warnings: faults(summary.Warnings),
	}, nil)
}

// among looks a path up in the uploaded files, and never on the disk. A browser
// knows no folders, so a file's name alone will do.
func among(files []api.LevelFile) func(string) ([]byte, error) {
	return func(wanted string) ([]byte, error) {
		for _, name := range []string{wanted, path.Base(wanted)} {
			i := slices.IndexFunc(files, func(f api.LevelFile) bool { return f.Name == name })
			if i < 0 {
				i = slices.IndexFunc(files, func(f api.LevelFile) bool { return loosepath.Same(f.Name, name) })
			}
			if i >= 0 {
				return files[i].Data, nil
			}
		}
		return nil, errors.New("it wasn't sent along with the level")
	}
}

// refusal makes an error about the caller's files a problem with their places.
func refusal(what string, err error) error {
	problems, ok := errors.AsType[world.Problems](err)
	if !ok {
		return problem(api.CodeInvalid, "%s: %.2000s", what, err)
	}
	p := problem(api.CodeInvalid, "%s", what)
	p.Errors = faults(problems)
	return p
}
