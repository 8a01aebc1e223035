package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/world"
)

func (a *app) stdCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "std [NAME]",
		Short: "List the actions and goals of the generic library, or print the rules for a name",
		Long: `List the actions of the generic library std, each with the classes that it can be done to,
and then its goals. A class after "with" is one that the actor has to hold.

With a NAME, print what std defines by that name, as a part of a world file. An action comes
with the services for it, and a class with the actions and the kinds of asset that give it.
With --json and no NAME, print all of std.`,
		Example: "  kbd std\n  kbd std cook\n  kbd std patron",
		Args:    argCount(0, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			file := world.Std()
			if len(args) > 0 {
				if file, err = stdExcerpt(strings.ToLower(args[0])); err != nil {
					return err
				}
			}
			if a.json {
				return printJSON(cmd.OutOrStdout(), file)
			} else if len(args) == 0 {
				return listStd(cmd.OutOrStdout())
			}
			text, err := file.Marshal()
			if err != nil {
				return err
			}
			return writeBytes(text)(cmd.OutOrStdout())
		},
	}
}

func listStd(out io.Writer) error {
	std, targets := world.Std(), map[string][]string{}
	for _, class := range slices.Concat(std.Classes, std.Materials, std.Categories) {
		for _, s := range class.Services {
			target := class.Name.Value
			if s.With.IsSet() {
				target += " with " + s.With.Value
			}
			if action := s.Action.Value; action != "" && !slices.Contains(targets[action], target) {
				targets[action] = append(targets[action], target)
			}
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ACTION\tDONE TO")
	for _, action := range slices.Sorted(maps.Keys(targets)) {
		fmt.Fprintf(table, "%s\t%s\n", action, strings.Join(targets[action], ", "))
	}
	var goals []string
	for _, goal := range std.Goals {
		goals = append(goals, goal.Name.Value)
	}
	slices.Sort(goals)
	fmt.Fprint(table, "\nGOALS\n", wrap(strings.Join(goals, ", "), ""))
	return table.Flush()
}

// A stdSearch picks definitions by name, and keeps the names that it has seen for a hint.
type stdSearch struct {
	name  string
	seen  []string
	found bool
}

func (s *stdSearch) is(name world.Text) bool {
	s.seen = append(s.seen, name.Value)
	s.found = s.found || name.Value == s.name
	return name.Value == s.name
}

// classes keeps the class of the name whole, and of the others their services for the action of that name.
func (s *stdSearch) classes(all []*world.Class) (picked []*world.Class) {
	for _, class := range all {
		if s.is(class.Name) {
			picked = append(picked, class)
		} else if services := keep(class.Services, func(v *world.Service) bool { return v.Action.IsSet() && s.is(v.Action) }); len(services) > 0 {
			picked = append(picked, &world.Class{Name: class.Name, Services: services})
		}
	}
	return picked
}

// kinds keeps those that give their assets the class of the name.
func (s *stdSearch) kinds(all []*world.Kind) []*world.Kind {
	return keep(all, func(k *world.Kind) bool {
		return slices.ContainsFunc(k.Is, s.is)
	})
}

func keep[T any](all []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !wanted(v) })
}

func stdExcerpt(name string) (*world.File, error) {
	std, s := world.Std(), &stdSearch{name: name}
	excerpt := &world.File{
		Attributes:      keep(std.Attributes, func(v *world.Attribute) bool { return s.is(v.Name) }),
		Actions:         keep(std.Actions, func(v *world.Action) bool { return s.is(v.Name) || v.Gives.IsSet() && s.is(v.Gives) }),
		Kinds:           s.kinds(std.Kinds),
		Materials:       s.classes(std.Materials),
		Categories:      s.classes(std.Categories),
		Classes:         s.classes(std.Classes),
		Families:        keep(std.Families, func(v *world.Family) bool { return s.is(v.Name) }),
		Predicates:      keep(std.Predicates, func(v world.Entry) bool { return s.is(v.Name) }),
		ValuedRelations: keep(std.ValuedRelations, func(v *world.ValuedRelation) bool { return s.is(v.Name) }),
		Incidents:       keep(std.Incidents, func(v *world.Incident) bool { return s.is(v.Name) }),
		Goals:           keep(std.Goals, func(v *world.Goal) bool { return s.is(v.Name) }),
		Processes:       keep(std.Processes, func(v *world.Process) bool { return s.is(v.Name) }),
		ContextEvents:   keep(std.ContextEvents, func(v *world.ContextEvent) bool { return s.is(v.Name) }),
		MacroOperators:  keep(std.MacroOperators, func(v *world.MacroOperator) bool { return s.is(v.Name) }),
	}
	if !s.found {
		return nil, unknownName("name", name, s.seen)
	}
	return excerpt, nil
}
