package server

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/internal/app/worldapi"
	"github.com/kbd/kbd/internal/base/loosepath"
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
	l, err := level.Read(r.Files[0].Name, r.Files[0].Data, level.Options{
		Open: among(r.Files), List: foldersOf(r.Files), Scale: r.Scale, Tiles: r.Tiles, NoTiles: r.NoTiles, Skip: r.Skip,
	})
	if err != nil {
		return nil, refusal("the level can't be read", err)
	}
	l.Source = cmp.Or(r.Source, l.Source)
	text, summary, err := l.Into([]byte(r.Text), rules)
	if err != nil {
		return nil, refusal("the level can't be written into this world file", err)
	}
	return answer(api.ImportedLevel{
		Text: string(text), Added: summary.Added, Updated: summary.Updated, Removed: summary.Removed, Unchanged: summary.Unchanged,
		Kept: summary.Kept, Warnings: worldapi.Faults(summary.Warnings), Notes: summary.Notes, Scale: summary.Scale, Tiles: summary.Tiles, Skip: summary.Skip,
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

// foldersOf lists the uploaded files by the folders in their names.
func foldersOf(files []api.LevelFile) func(string) ([]string, error) {
	return func(folder string) (names []string, _ error) {
		for _, f := range files {
			if rest, ok := strings.CutPrefix(path.Clean(f.Name), strings.TrimPrefix(folder+"/", "./")); ok {
				names = append(names, strings.SplitAfter(rest, "/")[0])
			}
		}
		slices.Sort(names)
		return slices.Compact(names), nil
	}
}

// refusal makes an error about the caller's files a problem with their places.
func refusal(what string, err error) error {
	problems, ok := errors.AsType[world.Problems](err)
	if !ok {
		return problem(api.CodeInvalid, "%s: %.2000s", what, err)
	}
	p := problem(api.CodeInvalid, "%s", what)
	p.Errors = worldapi.Faults(problems)
	return p
}
