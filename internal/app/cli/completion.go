package cli

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kbd/kbd/affordance"
	"github.com/kbd/kbd/fixtures"
	"github.com/kbd/kbd/kb"
	"github.com/kbd/kbd/world"
)

const (
	// maxCompletedBytes is the largest world file that is read for a key press.
	maxCompletedBytes = 4 << 20
	maxCompletedWords = 200
)

var (
	anyFile     = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	anyFolder   = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	worldFile   = filesOfType("yaml", "yml", "json")
	worldOrSave = filesOfType("yaml", "yml", "json", "save")
)

// argumentCompletions gives what completes each argument of a command, by its path.
// A command that isn't here completes files if its usage speaks of any.
func (a *app) argumentCompletions() map[string]cobra.CompletionFunc {
	word := inOrder(a.completeConcept)
	return map[string]cobra.CompletionFunc{
		"ask actions": inOrder(worldOrSave), "ask instances": inOrder(worldOrSave), "ask why": inOrder(worldOrSave), "ask mind": inOrder(worldOrSave),
		"bake": inOrder(worldFile), "check": inOrder(worldFile), "play": inOrder(worldFile),
		"plan": inOrder(worldOrSave), "run": inOrder(worldOrSave), "migrate": inOrder(anyFile, worldFile),
		"test":           worldFile,
		"correct":        inOrder(oneOf("affords", "goal", "sense", "word", "ignore", "head", "verb")),
		"examples":       inOrder(completeExample),
		"export gamexml": firstThen(worldFile, fromWorld(classNames)),

		"import conceptnet": inOrder(filesOfType("csv", "gz")),
		"import gamexml":    inOrder(filesOfType("xml")),
		"import level":      inOrder(filesOfType("tmx", "tmj", "json", "gltf", "glb", "tscn", "escn")),
		"import nquads":     inOrder(filesOfType("nq", "nt", "gz")),
		"import wordnet":    inOrder(filesOfType("zip", "gz", "tgz")),
		"sources remove":    inOrder(a.completeSources(func(s kb.Source) bool { return !s.Imported.IsZero() })),

		"query ancestors": word, "query concept": word, "query descendants": word, "query materials": word,
		"query parts": word, "query states": word, "query words": word,
		"query path": inOrder(a.completeConcept, a.completeConcept),
	}
}

// flagCompletions gives what completes a flag's value. A key is a flag of any command
// whose path starts with what stands before it, and the longest key holds. A flag that
// isn't here completes files or folders if its help calls its value that.
func (a *app) flagCompletions() map[string]cobra.CompletionFunc {
	instance, class, source := fromWorld(instanceIDs), fromWorld(classNames), a.completeSources(func(kb.Source) bool { return true })
	return map[string]cobra.CompletionFunc{
		"run --actor": listOf(fromWorld(actorIDs)), "run --event": listOf(oneOf(eventTypeNames()...)),
		"--actor": fromWorld(actorIDs), "ask --accessible-to": fromWorld(actorIDs),
		"ask --target": instance, "ask --with": instance, "ask --near": instance, "ask --in": instance,
		"ask --class": class, "ask --demands": class, "ask --supplies": class,
		"ask --action": fromWorld(offeredActions), "ask --family": fromWorld(familyNames),
		"plan --goal": fromWorld(goalNames), "plan --domain": filesOfType("pddl"), "plan --problem": filesOfType("pddl"),
		"run --difficulty": fromWorld(difficultyNames), "run --playthrough": fromWorld(playthroughNames),
		"migrate --previous": worldFile, "migrate --renames": worldFile,
		"bake --output": worldFile, "import --output": worldFile, "export gamexml --output": filesOfType("xml"),

		"--library": worldFile, "suggest --write": worldFile, "--concept": a.completeConcept,
		"suggest --actions": listOf(fromStd(offeredActions)), "next --without": listOf(fromStd(offeredActions)),
		"suggest --goals": listOf(fromStd(goalNames)),

		"--start": a.completeConcept, "--end": a.completeConcept, "query --source": source, "export --source": source,
		"query --relations": listOf(a.completeRelation), "export --relations": listOf(a.completeRelation),
		"query --pos":              oneOf("noun", "verb", "adjective", "adverb"),
		"import wordnet --release": oneOf(slices.Sorted(maps.Keys(wordNetReleases))...),

		"serve --watch": worldFile, "serve --log-format": oneOf("text", "json"), "serve --log-level": oneOf("debug", "info", "warn", "error"),
	}
}

// addCompletion attaches completion to a finished tree of commands.
func (a *app) addCompletion(root *cobra.Command) {
	arguments, flags := a.argumentCompletions(), a.flagCompletions()
	eachCommand(root, func(cmd *cobra.Command, path string) {
		switch {
		case arguments[path] != nil:
			cmd.ValidArgsFunction = arguments[path]
		case !slices.ContainsFunc([]string{"FILE", "FOLDER", "PATH", "WORLD"}, func(word string) bool { return strings.Contains(cmd.Use, word) }):
			cmd.ValidArgsFunction = cobra.NoFileCompletions
		}
		eachOwnFlag(cmd, func(flag *pflag.Flag) {
			complete := flags[flagKey(flags, path, flag.Name)]
			if complete == nil {
				complete = byPlaceholder(flag)
			}
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, complete) // The flag is there, and is visited once.
		})
	})
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		if cmd.Name() == cobra.ShellCompRequestCmd {
			eachCommand(root, unquoteFlagHelp)
		}
	}
	root.InitDefaultCompletionCmd()
	if scripts, _, err := root.Find([]string{"completion"}); err == nil {
		scripts.Short = "Print the script that completes kbd's commands in a shell"
		scripts.Args, scripts.RunE = nil, commandGroup("", "").RunE
	}
}

// unquoteFlagHelp drops the marks around placeholders, which cobra would show in a shell's menu.
func unquoteFlagHelp(cmd *cobra.Command, _ string) {
	eachOwnFlag(cmd, func(flag *pflag.Flag) { _, flag.Usage = pflag.UnquoteUsage(flag) })
}

func eachCommand(cmd *cobra.Command, visit func(cmd *cobra.Command, path string)) {
	_, path, _ := strings.Cut(cmd.CommandPath(), " ")
	visit(cmd, path)
	for _, sub := range cmd.Commands() {
		eachCommand(sub, visit)
	}
}

// eachOwnFlag visits the flags that take a value.
func eachOwnFlag(cmd *cobra.Command, visit func(*pflag.Flag)) {
	for _, set := range []*pflag.FlagSet{cmd.Flags(), cmd.PersistentFlags()} {
		set.VisitAll(func(flag *pflag.Flag) {
			if flag.NoOptDefVal == "" {
				visit(flag)
			}
		})
	}
}

// flagKey finds the longest key that fits a command's flag, if any does.
func flagKey(flags map[string]cobra.CompletionFunc, path, name string) string {
	words := strings.Fields(path)
	for n := len(words); n >= 0; n-- {
		if key := strings.Join(append(words[:n:n], "--"+name), " "); flags[key] != nil {
			return key
		}
	}
	return ""
}

func byPlaceholder(flag *pflag.Flag) cobra.CompletionFunc {
	switch placeholder, _ := pflag.UnquoteUsage(flag); placeholder {
	case "file":
		return anyFile
	case "folder":
		return anyFolder
	}
	return cobra.NoFileCompletions
}

func filesOfType(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

func oneOf(values ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return offer(values, typed)
	}
}

// offer keeps the names that go on from what is typed. A line break or a tab in one
// would pass for another answer, so those are left out.
func offer(names []string, typed string) ([]string, cobra.ShellCompDirective) {
	fitting := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return name == "" || !strings.HasPrefix(name, typed) || strings.ContainsFunc(name, unicode.IsControl)
	})
	slices.Sort(fitting)
	return slices.Compact(fitting), cobra.ShellCompDirectiveNoFileComp
}

// inOrder completes each argument in its own way, and none beyond those.
func inOrder(each ...cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(each) {
			return offer(nil, typed)
		}
		return each[len(args)](cmd, args, typed)
	}
}

func firstThen(first, rest cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return first(cmd, args, typed)
		}
		return rest(cmd, args, typed)
	}
}

// listOf completes the last of several values with commas between them.
func listOf(item cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		start := strings.LastIndex(typed, ",") + 1
		names, directive := item(cmd, args, typed[start:])
		for i := range names {
			names[i] = typed[:start] + names[i]
		}
		return names, directive
	}
}

func completeExample(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	_ = fs.WalkDir(fixtures.FS, ".", func(path string, d fs.DirEntry, err error) error { // It is in memory.
		if err == nil && !d.IsDir() {
			names = append(names, path)
		}
		return err
	})
	return offer(names, typed)
}

// fromKnowledge completes from the data folder that the line or the environment names.
func (a *app) fromKnowledge(typed string, names func(*kb.Graph) []string) ([]string, cobra.ShellCompDirective) {
	g, err := a.openKnowledge()
	if err != nil {
		return offer(nil, typed)
	}
	defer g.Close()
	return offer(names(g), typed)
}

func (a *app) completeSources(keep func(kb.Source) bool) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return a.fromKnowledge(typed, func(g *kb.Graph) (names []string) {
			for _, s := range g.Sources() {
				if keep(s) {
					names = append(names, s.Name)
				}
			}
			return names
		})
	}
}

func (a *app) completeRelation(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.fromKnowledge(typed, func(g *kb.Graph) (names []string) {
		for _, s := range g.Sources() {
			for relation := range s.Relations {
				names = append(names, string(relation))
			}
		}
		return names
	})
}

// completeConcept offers words, and after a word and a full stop the ids of its concepts.
func (a *app) completeConcept(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return a.fromKnowledge(typed, func(g *kb.Graph) []string {
		t := g.Taxonomy()
		names := t.Search(typed, "", maxCompletedWords+1)
		if len(names) > maxCompletedWords {
			return nil // A shell would fill in what only the first few share.
		}
		if word, _, dotted := strings.Cut(typed, "."); dotted {
			for _, pos := range []kb.POS{kb.Noun, kb.Verb, kb.Adjective, kb.Adverb} {
				for _, sense := range t.Senses(word, pos) {
					names = append(names, t.ID(sense.Concept))
				}
			}
		}
		return names
	})
}

func fromStd(names func(*world.File) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return offer(names(world.Std()), typed)
	}
}

// fromWorld completes from the world file that is the first argument, or from as much of it as can be read.
func fromWorld(names func(*world.File) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		file := readForCompletion(args)
		if file == nil {
			return offer(nil, typed)
		}
		if baked, err := affordance.Bake(file); err == nil {
			file = baked.File
		}
		return offer(names(file), typed)
	}
}

func readForCompletion(args []string) *world.File {
	if len(args) == 0 {
		return nil
	}
	if info, err := os.Stat(args[0]); err != nil || !info.Mode().IsRegular() || info.Size() > maxCompletedBytes {
		return nil
	}
	file, _ := world.Load(args[0]) // Its mistakes are for the command to tell.
	return file
}

func namesOf[T any](list []T, name func(T) world.Text) (names []string) {
	for _, item := range list {
		names = append(names, name(item).Value)
	}
	return names
}

// single lists the instances that have the id which they are written with.
func single(f *world.File) []*world.Instance {
	return slices.DeleteFunc(slices.Clone(f.Instances), func(i *world.Instance) bool { return i.Grid != nil || i.Scatter != nil })
}

func instanceIDs(f *world.File) []string {
	return namesOf(single(f), func(i *world.Instance) world.Text { return i.ID })
}

// actorIDs lists the instances that can do something or want to, or all if the file shows none that can.
func actorIDs(f *world.File) (ids []string) {
	able := map[string]bool{}
	for grew := true; grew; {
		grew = false
		for _, c := range f.Classes {
			inherits := slices.ContainsFunc(c.Is, func(parent world.Text) bool { return able[parent.Value] })
			if !able[c.Name.Value] && (inherits || len(c.Can)+len(c.Goals) > 0) {
				able[c.Name.Value], grew = true, true
			}
		}
	}
	for _, i := range single(f) {
		if able[i.Class.Value] || len(i.Goals) > 0 {
			ids = append(ids, i.ID.Value)
		}
	}
	if len(ids) == 0 {
		return instanceIDs(f)
	}
	return ids
}

func classNames(f *world.File) []string {
	return namesOf(slices.Concat(f.Classes, f.Materials, f.Categories), func(c *world.Class) world.Text { return c.Name })
}

func offeredActions(f *world.File) []string {
	names := namesOf(f.Actions, func(a *world.Action) world.Text { return a.Name })
	action := func(s *world.Service) world.Text { return s.Action }
	for _, c := range slices.Concat(f.Classes, f.Materials, f.Categories) {
		names = append(names, namesOf(c.Services, action)...)
	}
	for _, i := range f.Instances {
		names = append(names, namesOf(i.Services, action)...)
	}
	return names
}

func goalNames(f *world.File) []string {
	return namesOf(f.Goals, func(g *world.Goal) world.Text { return g.Name })
}

func familyNames(f *world.File) []string {
	return namesOf(f.Families, func(f *world.Family) world.Text { return f.Name })
}

func difficultyNames(f *world.File) []string {
	if f.Scenario == nil {
		return nil
	}
	return namesOf(f.Scenario.Difficulties, func(d *world.Difficulty) world.Text { return d.Name })
}

func playthroughNames(f *world.File) []string {
	if f.Scenario == nil {
		return nil
	}
	return append(namesOf(f.Scenario.Playthroughs, func(p *world.Playthrough) world.Text { return p.Name }), "none")
}
