package server

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/api"
	"github.com/kbd/kbd/internal/app/host"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

func newAdviser(s *Server) *adviser {
	return &adviser{knowledge: s.knowledge, host: s.host, file: s.correctionsFile()}
}

func (s *Server) correctionsFile() string {
	return cmp.Or(os.Getenv("KBD_CORRECTIONS"), filepath.Join(s.config.DataDir, "corrections.txt"))
}

// An adviser keeps one Suggester, with its caches, while the knowledge and the corrections stay the same.
type adviser struct {
	knowledge *knowledge
	host      *host.Host
	file      string

	// correcting is held while the store is waited for, so that suggestions go on meanwhile.
	correcting sync.Mutex

	mu        sync.Mutex
	graph     *kb.Graph
	read      fileStamp  // of the file that applied came from
	stored    [][]string // the host's corrections among them
	applied   []affordance.Correction
	suggester *affordance.Suggester
}

// corrections reads the file afresh, since people and the command line write to it too,
// and adds those of the store, which all nodes share.
func (a *adviser) corrections(stored [][]string) ([]affordance.Correction, error) {
	corrections, err := affordance.LoadCorrections(a.file)
	for _, fields := range stored {
		c, mistake := affordance.NewCorrection(fields...)
		corrections, err = append(corrections, c), cmp.Or(err, mistake)
	}
	return corrections, brokenCorrections(err)
}

// brokenCorrections tells the caller of mistakes in the file, which no retry will mend.
func brokenCorrections(err error) error {
	problems, ok := errors.AsType[world.Problems](err)
	if !ok {
		return err
	}
	p := problem(api.CodeConflict, "the server's corrections have mistakes, and have to be mended first")
	for _, mistake := range problems {
		mistake.Pos.File = filepath.Base(mistake.Pos.File)
		p.Errors = append(p.Errors, api.Fault{Location: mistake.Pos.String(), Message: mistake.Message})
	}
	return p
}

// with calls f with a Suggester for a library that includes std. Its knowledge stays open meanwhile.
func (a *adviser) with(library *world.File, f func(*affordance.Suggester) error) error {
	graph, release := a.knowledge.acquire()
	defer release()
	s, err := a.suggesterFor(graph, library)
	if err != nil {
		return err
	}
	if err = f(s); errors.Is(err, affordance.ErrUnknownConcept) {
		return problem(api.CodeInvalid, "%.500s", err)
	}
	return err
}

// suggesterFor gives the shared Suggester, unless the library adds knowledge or corrections of its own.
func (a *adviser) suggesterFor(graph *kb.Graph, library *world.File) (*affordance.Suggester, error) {
	std := world.Std()
	if library.Corrections != nil {
		return affordance.New(graph, library, affordance.Options{})
	} else if slices.Equal(library.Verbs, std.Verbs) && slices.Equal(library.Kinds, std.Kinds) {
		return a.current(graph)
	}
	corrections, err := a.corrections(a.host.Corrections())
	if err != nil {
		return nil, err
	}
	return affordance.New(graph, library, affordance.Options{Corrections: corrections})
}

func (a *adviser) current(graph *kb.Graph) (*affordance.Suggester, error) {
	now, stored := stampOf(a.file), a.host.Corrections()
	a.mu.Lock()
	defer a.mu.Unlock()
	// The host replaces its list, and never changes it.
	sameStored := len(stored) == len(a.stored) && (len(stored) == 0 || &stored[0] == &a.stored[0])
	if graph == a.graph && now == a.read && now.settled && sameStored {
		return a.suggester, nil
	}
	corrections, err := a.corrections(stored)
	if err != nil {
		return nil, err
	}
	if graph != a.graph || !slices.EqualFunc(corrections, a.applied, affordance.Correction.Equal) {
		s, err := affordance.New(graph, world.Std(), affordance.Options{Corrections: corrections})
		if err != nil {
			return nil, brokenCorrections(err)
		}
		a.graph, a.applied, a.suggester = graph, corrections, s
	}
	a.read, a.stored = now, stored
	return a.suggester, nil
}

// correct saves a correction if it can be applied.
func (a *adviser) correct(ctx context.Context, in api.Correction) (api.Correction, error) {
	graph, release := a.knowledge.acquire()
	defer release()
	a.correcting.Lock()
	defer a.correcting.Unlock()
	if _, err := a.current(graph); err != nil {
		return in, err
	}
	a.mu.Lock()
	applied := a.applied
	a.mu.Unlock()
	c, err := affordance.NewCorrection(in.Fields...)
	if err == nil {
		_, err = affordance.New(graph, world.Std(), affordance.Options{Corrections: append(slices.Clip(applied), c)})
	}
	switch {
	case err != nil:
		return in, problem(api.CodeInvalid, "%.500s", err)
	case a.host.Shared():
		return wireCorrection(c), refusalOf("", a.host.AddCorrection(ctx, c.Fields()))
	}
	return wireCorrection(c), brokenCorrections(affordance.AppendCorrection(a.file, c))
}

func wireCorrection(c affordance.Correction) api.Correction {
	return api.Correction{Fields: c.Fields()}
}

// withdraw deletes the corrections about a subject, from the file and from the store.
func (a *adviser) withdraw(ctx context.Context, subject []string) ([]affordance.Correction, error) {
	a.correcting.Lock()
	defer a.correcting.Unlock()
	withdrawn, err := affordance.WithdrawCorrections(a.file, subject...)
	if err != nil {
		return nil, brokenCorrections(err)
	}
	stored, err := a.host.WithdrawCorrections(ctx, subject)
	if withdrawn = append(withdrawn, stored...); err == nil && len(withdrawn) == 0 {
		return nil, problem(api.CodeNotFound, "there is no correction about %.200q", strings.Join(subject, " "))
	}
	return withdrawn, refusalOf("", err)
}

// bake is how the server turns every world's assets into classes: by the knowledge
// and the corrections that its suggestions use.
func (a *adviser) bake(file *world.File) (baked *affordance.Baked, err error) {
	if !affordance.NeedsBaking(file) {
		return affordance.Bake(file)
	}
	err = a.with(file.WithStd(), func(s *affordance.Suggester) error {
		if baked, err = s.Bake(file); err == nil && file.Corrections != nil {
			baked.Warnings = append(baked.Warnings, s.Warnings()...)
		}
		return err
	})
	return baked, err
}
