package cause

import (
	"errors"
	"fmt"
)

// RefusalError says why one act can't be done.
type RefusalError struct{ Cause }

func (e RefusalError) Error() string { return e.Text }

// Refuse makes an error of the cause, with that text.
func (c Cause) Refuse(format string, args ...any) error {
	c.Text = fmt.Sprintf(format, args...)
	return RefusalError{c}
}

// Of lists the causes of an error, or of each that it joins. One that isn't a refusal is of the given kind.
func Of(err error, otherwise Kind) (list []Cause) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok { //nolint:errorlint // Only the outermost is taken apart.
		for _, one := range joined.Unwrap() {
			list = append(list, Of(one, otherwise)...)
		}
		return list
	}
	refusal := RefusalError{Cause{Kind: otherwise}}
	errors.As(err, &refusal)
	refusal.Text = err.Error()
	return []Cause{refusal.Cause}
}
