// Crowds prints a crowded level, for kbd run or a profiler:
//
//	go run ./tools/crowds canteen 1000 > canteen.yaml
//
// Each is one shared place with default settings. The package's benchmark runs them all.
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "crowds:", err)
		os.Exit(2)
	}
}

func run(args []string) error {
	if len(args) != 2 {
		return errors.New("give a kind (" + kindNames() + ") and a number of agents")
	}
	agents, err := strconv.Atoi(args[1])
	if err != nil {
		return fmt.Errorf("%q is not a number of agents", args[1])
	}
	l, err := generate(args[0], agents)
	if err == nil {
		_, err = l.text.WriteTo(os.Stdout)
	}
	return err
}
