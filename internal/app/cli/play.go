package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/kbd/kbd/engine"
	"github.com/kbd/kbd/internal/base/textfile"
)

const playHelp = `  look                    what is around you
  THING, or look THING    one thing, and a numbered list of what you can do with it
  actions                 a numbered list of all that would change something
  NUMBER                  do that entry of the last list
  ACTION THING            try any action on anything: open door, sit on chair,
                          unlock gate with key, put soup on table, use key on gate
  why ACTION THING        what stands in the way, without trying
  go THING                walk up to it
  me, or inventory        your state and what you hold
  wait [TIME]             let time pass: 5s, unless you say 90s or 2min
  stop                    end what you are doing, such as sitting
  input NAME, score       give a scenario's input; see its objectives and points
  save FILE, load FILE    keep the whole world, and go back to it
  help, quit`

func (a *app) playCommand() *cobra.Command {
	var options engine.Options
	var actor string
	cmd := &cobra.Command{
		Use:   "play WORLD",
		Short: "Walk around in a world and try things out",
		Long: `Walk around in a world and try things out. Time passes while you act or wait, and the
other characters go about their goals. Commands come from the keyboard or, one a line,
from standard input; there, one that can't be understood ends the run with exit code 2.

` + playHelp,
		Example: "  kbd play fixtures/restaurant.yaml\n  kbd play fixtures/lighthouse.yaml --actor keeper < moves.txt",
		Args:    oneWorld,
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.json {
				return errors.New("kbd play is for people and prints no JSON; 'kbd ask' and 'kbd run' do")
			}
			if isSave(args[0]) {
				return fmt.Errorf("%s is a saved world; play the world file that it came from, and type: load %[1]s", args[0])
			}
			file, err := a.loadWorld(cmd, args[0])
			if err != nil {
				return err
			}
			g, err := newGame(cmd.Context(), file, actor, options, cmd.OutOrStdout())
			if err != nil {
				return err
			}
			if in, ok := terminalOf(cmd.InOrStdin()); ok {
				return g.converse(in)
			}
			return g.follow(cmd.InOrStdin())
		},
	}
	cmd.Flags().StringVar(&actor, "actor", "", "the `id` of the instance to play (default the level's player, a new one, or its first character)")
	cmd.Flags().Uint64Var(&options.Seed, "seed", 0, "the world's random seed")
	return cmd
}

func terminalOf(stream any) (*os.File, bool) {
	f, ok := stream.(*os.File)
	return f, ok && term.IsTerminal(int(f.Fd()))
}

const prompt = "> "

// follow plays a script, and echoes it so that the output reads as a transcript.
func (g *game) follow(script io.Reader) error {
	g.welcome()
	lines, number := bufio.NewScanner(textfile.NewReader(script)), 1
	for ; g.goesOn() && lines.Scan(); number++ {
		line := strings.TrimSpace(lines.Text())
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		g.say("")
		g.say("%s%s", prompt, line)
		if err := g.obey(line); err != nil {
			return fmt.Errorf("standard input:%d: %s", number, printable(err.Error()))
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("standard input:%d: the line is longer than the limit of %s", number, textfile.Size(bufio.MaxScanTokenSize))
	} else if err != nil {
		return fmt.Errorf("standard input:%d: %w", number, err)
	}
	return g.failure
}

// converse plays with a person, who gets a history, completion and another try.
func (g *game) converse(keyboard *os.File) error {
	read := g.lineReader(keyboard)
	g.welcome()
	for g.goesOn() {
		g.say("")
		line, err := read()
		if errors.Is(err, io.EOF) {
			g.say("")
			break
		} else if err != nil && !errors.Is(err, term.ErrPasteIndicator) {
			return err
		}
		if err := g.obey(line); err != nil {
			g.say("%v", err)
		}
	}
	return g.failure
}

func (g *game) lineReader(keyboard *os.File) func() (string, error) {
	screen, ok := terminalOf(g.out)
	if !ok {
		lines := bufio.NewReader(keyboard)
		return func() (string, error) {
			fmt.Fprint(g.out, prompt)
			return lines.ReadString('\n')
		}
	}
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keyboard, screen}, prompt)
	editor.AutoCompleteCallback = func(line string, pos int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		done := g.complete(line[:pos])
		return done + line[pos:], len(done), true
	}
	return func() (string, error) {
		// Raw only while reading, so that an interrupt can end a long wait.
		before, err := term.MakeRaw(int(keyboard.Fd()))
		if err != nil {
			return "", err
		}
		if width, height, err := term.GetSize(int(screen.Fd())); err == nil && width > 0 {
			_ = editor.SetSize(width, height) // A screen that fails will fail ReadLine too.
		}
		line, err := editor.ReadLine()
		return line, errors.Join(err, term.Restore(int(keyboard.Fd()), before))
	}
}
