package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// flagTakes words what each of pflag's own types takes. Their errors are those of
// Go's parsers, which say little to a user.
var flagTakes = map[string]string{
	"bool":         "true or false",
	"int":          "a whole number",
	"int64":        "a whole number",
	"uint64":       "a whole number that isn't negative",
	"float64":      "a number, with a point for decimals",
	"float64Slice": "numbers with commas between them",
	"duration":     "a time, such as 500ms, 5s or 2m",
}

// plainly rewords the error for a flag's bad value, and passes any other on.
func plainly(err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		if takes := flagTakes[bad.GetFlag().Value.Type()]; takes != "" {
			return fmt.Errorf("--%s takes %s, not %q", bad.GetFlag().Name, takes, bad.GetValue())
		}
	}
	return err
}

func flagError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see '%s --help'", plainly(err), cmd.CommandPath())
}
