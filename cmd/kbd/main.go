// Command kbd gives a game common sense: it suggests what assets afford, plans
// for characters, runs worlds and serves all of that over HTTP.
package main

import (
	"os"

	"github.com/kbd/kbd/internal/app/cli"
)

func main() {
	os.Exit(cli.Main())
}
