package worldapi

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kbd/kbd/api/wire"
	"github.com/kbd/kbd/world"
)

// statuses is the one place where a code gets its HTTP status. It has them written out, since net/http would add a tenth to a game's download.
var statuses = map[wire.Code]struct {
	number int
	title  string
}{
	wire.CodeMalformed:        {400, "Bad Request"},
	wire.CodeUnauthorized:     {401, "Unauthorized"},
	wire.CodeForbidden:        {403, "Forbidden"},
	wire.CodeNotFound:         {404, "Not Found"},
	wire.CodeMethodNotAllowed: {405, "Method Not Allowed"},
	wire.CodeTimeout:          {408, "Request Timeout"},
	wire.CodeConflict:         {409, "Conflict"},
	wire.CodeExpired:          {410, "Gone"},
	wire.CodeStale:            {412, "Precondition Failed"},
	wire.CodeTooLarge:         {413, "Request Entity Too Large"},
	wire.CodeInvalid:          {422, "Unprocessable Entity"},
	wire.CodeTooMany:          {429, "Too Many Requests"},
	wire.CodeInternal:         {500, "Internal Server Error"},
	wire.CodeUnavailable:      {503, "Service Unavailable"},
}

// Codes lists the codes of problems, sorted.
func Codes() []wire.Code { return slices.Sorted(maps.Keys(statuses)) }

// Status gives a code's HTTP status.
func Status(code wire.Code) int { return statuses[code].number }

// Complete gives a problem as it is sent: with its status, and small however wrong the request was.
func Complete(p *wire.Problem) wire.Problem {
	const maxFaults = 100
	out, status := *p, cmp.Or(statuses[p.Code], statuses[wire.CodeInternal])
	out.Status, out.Title, out.Errors = status.number, status.title, p.Errors[:min(len(p.Errors), maxFaults)]
	return out
}

// Blame makes the engine's refusal, if there is one, the caller's problem.
func Blame(code wire.Code, err error) error {
	if err == nil {
		return nil
	}
	return wire.Problemf(code, "%.2000s", err)
}

// Mistakes words the mistakes of a world file.
func Mistakes(problems world.Problems) *wire.Problem {
	return &wire.Problem{Code: wire.CodeInvalid, Detail: "the world file has mistakes", Errors: Faults(problems)}
}

// Faults gives a file's problems with their places.
func Faults(problems world.Problems) []wire.Fault {
	faults := make([]wire.Fault, len(problems))
	for i, p := range problems {
		faults[i] = wire.Fault{Location: p.Pos.String(), Message: p.Message}
	}
	return faults
}
