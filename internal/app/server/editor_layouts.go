package server

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/generate"
	"github.com/kbd/kbd/importers/level"
	"github.com/kbd/kbd/world"
)

// withGenerator calls f with a Generator for a library that includes std. Its knowledge stays open meanwhile.
func (s *Server) withGenerator(library *world.File, f func(*generate.Generator) error) error {
	graph, release := s.knowledge.acquire()
	defer release()
	suggester, err := s.adviser.suggesterFor(graph, library)
	if _, theirs := errors.AsType[world.Problems](err); err != nil && !theirs {
		return err
	}
	var g *generate.Generator
	if err == nil {
		g, err = generate.New(graph, suggester, library)
	}
	if err == nil {
		err = f(g)
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		return refusal("it can't be laid out", err)
	}
	return err
}

func (s *Server) listPlaces(context.Context, *struct{}) (*reply[api.Places], error) {
	var out api.Places
	err := s.withGenerator(world.Std(), func(g *generate.Generator) error {
		out.Places, out.Filters = g.Names()
		return nil
	})
	return answer(out, err)
}

func (s *Server) layOut(ctx context.Context, in *struct{ Body api.LayoutRequest }) (*reply[api.Layout], error) {
	r := in.Body
	o, err := layoutOptions(r)
	if err != nil {
		return nil, err
	}
	file := &world.File{}
	if r.Text != "" {
		file, err = s.host.Parse(ctx, draftName, []byte(r.Text))
		if _, theirs := errors.AsType[world.Problems](err); theirs {
			return nil, refusal("the world file has mistakes", err)
		} else if err != nil {
			return nil, err
		}
	}
	var l *generate.Level
	err = s.withGenerator(file.WithStd(), func(g *generate.Generator) (err error) {
		if r.Text == "" {
			l, err = g.Generate(ctx, o)
		} else {
			l, err = g.Change([]byte(r.Text), file, r.Room, o)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return answer(api.Layout{
		Text: string(l.Text), Place: l.Place, Rooms: l.Rooms, Things: l.Things, People: l.People,
		Placeholders: l.Placeholders, Notes: l.Notes, Livable: len(l.Unmet) == 0, Unmet: l.Unmet,
	}, nil)
}

func layoutOptions(r api.LayoutRequest) (o generate.Options, err error) {
	o = generate.Options{Place: r.Place, People: r.People, Filters: r.Filters}
	if o.Seed, err = strconv.ParseUint(cmp.Or(r.Seed, "0"), 10, 64); err != nil {
		return o, problem(api.CodeInvalid, "a seed is a whole number below 2⁶⁴")
	}
	if r.Room != "" && r.Text == "" {
		return o, problem(api.CodeInvalid, "a room is furnished in a world file; send its text")
	}
	for _, a := range r.Assets {
		asset := generate.Asset{Name: a.Name, Kit: a.Kit}
		if len(a.Min) != len(a.Max) {
			return o, problem(api.CodeInvalid, "%.200s: give both min and max, or neither", a.Name)
		} else if len(a.Min) == 3 {
			asset.Shape = &level.Shape{Min: [3]float64(a.Min), Max: [3]float64(a.Max), Tops: a.Tops, Rigged: a.Rigged}
		}
		o.Assets = append(o.Assets, asset)
	}
	return o, nil
}
