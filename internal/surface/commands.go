package surface

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// OfCommands gives the facts of a command and all those under it: what --help
// tells, less its wording.
func OfCommands(root *cobra.Command) Facts {
	f := Facts{}
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	f.command(root)
	return f
}

func (f Facts) command(cmd *cobra.Command) {
	subject := cmd.CommandPath()
	f.promise(subject, "command")
	for _, alias := range cmd.Aliases {
		f.promise(subject, "alias %s", alias)
	}
	for n := range 4 {
		if !cmd.HasSubCommands() && cmd.ValidateArgs(slices.Repeat([]string{"x"}, n)) == nil {
			f.promise(subject, "takes %d arguments", n)
		}
	}
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		name := subject + " --" + flag.Name
		f.promise(name, "flag %s", flag.Value.Type())
		if flag.Shorthand != "" {
			f.promise(name, "also -%s", flag.Shorthand)
		}
		if cmd.PersistentFlags().Lookup(flag.Name) != nil {
			f.promise(name, "holds for the commands under it")
		}
		// A limit may rise.
		if flag.DefValue != "" && !strings.HasPrefix(flag.Name, "max-") {
			f.promise(name, "default %s", flag.DefValue)
		}
		if flag.Annotations[cobra.BashCompOneRequiredFlag] != nil {
			f.demand(subject, "--%s", flag.Name)
		}
	})
	for _, sub := range cmd.Commands() {
		f.command(sub)
	}
}
