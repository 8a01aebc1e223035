// Package cli holds the bodies of kbd's commands, one file each.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/kbd/kbd/internal/base/textfile"
)

// The exit codes that scripts rely on.
const (
	exitYes = 0
	exitNo  = 1
	exitBad = 2
)

// errNo ends a command whose answer is a well-formed no, already printed.
var errNo = errors.New("the answer is no")

// Main runs the command that the process's arguments name and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first interrupt asks the command to stop; a second ends the process.
	context.AfterFunc(ctx, stop)

	switch err := Root().ExecuteContext(ctx); {
	case err == nil:
		return exitYes
	case errors.Is(err, errNo):
		return exitNo
	default:
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, textfile.Printable(strings.ReplaceAll(line, "\t", "  ")))
		}
		return exitBad
	}
}

// Root gives the tree of commands.
func Root() *cobra.Command {
	a := &app{}
	root := &cobra.Command{
		Use:   "kbd",
		Short: "Common sense for games: from asset names to characters that plan and act",
		Long: `Common sense for games: from asset names to characters that plan and act.

Start with 'kbd demo'. The exit code is 0 for yes, 1 for a well-formed no, such as no
plan, and 2 for bad usage or input. 'kbd examples -o fixtures' writes the files that
the help pages name.`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&a.data, "data", "", "the data `folder` (default $KBD_DATA, else the user's data folder)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	root.SetFlagErrorFunc(flagError)
	takeWorlds := []*cobra.Command{a.checkCommand(), a.runCommand(), testCommand(a), a.playCommand(), a.planCommand(), a.askCommand(), a.bakeCommand(), a.migrateCommand()}
	correctionsFlag(takeWorlds...)
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"First steps:", []*cobra.Command{a.demoCommand(), a.examplesCommand()}},
		{"Assets:", append(a.suggestionCommands(), a.generateCommand())},
		{"Worlds:", append(takeWorlds, schemaCommand(), a.stdCommand())},
		{"Knowledge and other tools' files:", []*cobra.Command{a.importCommand(), a.exportCommand(), a.sourcesCommand(), a.queryCommand()}},
		{"The server and the editor:", []*cobra.Command{a.serveCommand(), a.storeCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	a.addVersion(root)
	a.addCompletion(root)
	return root
}
