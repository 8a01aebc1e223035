package server

import (
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"github.com/kbd/kbd/api"
)

// parameters are what a route takes beside its path and body. huma passes over one that is
// empty, repeated or wrongly escaped, and would so turn ?dry_run into a real run.
type parameters struct {
	query []queryParameter
	// unheeded are the headers whose condition the route can't honour.
	unheeded []string
}

type queryParameter struct {
	name            string
	repeats, isFlag bool
}

// cursorParameter may be empty, which is the cursor of a reader that has read nothing yet.
const cursorParameter = "after"

// parametersOf reads the tags of a route's input struct.
func parametersOf(in reflect.Type, changes bool) *parameters {
	p := &parameters{}
	if changes {
		p.unheeded = []string{"If-Match", "If-None-Match"}
	}
	for _, f := range reflect.VisibleFields(in) {
		if name, option, _ := strings.Cut(f.Tag.Get("query"), ","); name != "" {
			p.query = append(p.query, queryParameter{name, option == "explode", f.Type.Kind() == reflect.Bool})
		}
		p.unheeded = slices.DeleteFunc(p.unheeded, func(header string) bool { return header == f.Tag.Get("header") })
	}
	return p
}

func (s *Server) checkParameters(c *gin.Context) {
	p := s.rulesFor(c).parameters
	if p == nil {
		return
	}
	if fault := p.checkQuery(c.Request.URL.RawQuery); fault != nil {
		refusal := problem(api.CodeInvalid, "the query has a mistake")
		refusal.Errors = []api.Fault{*fault}
		abort(c, refusal)
		return
	}
	for _, header := range p.unheeded {
		if _, given := c.Request.Header[header]; given {
			abort(c, problem(api.CodeInvalid, "this route can't honour %s, so nothing was changed; only stored libraries have versions", header))
			return
		}
	}
}

// checkQuery leaves unknown names to huma.
func (p *parameters) checkQuery(query string) *api.Fault {
	var seen uint64 // A bit for each of p.query.
	for pair := range strings.SplitSeq(query, "&") {
		rawName, rawValue, _ := strings.Cut(pair, "=")
		name, nameErr := url.QueryUnescape(rawName)
		value, valueErr := url.QueryUnescape(rawValue)
		i := slices.IndexFunc(p.query, func(q queryParameter) bool { return q.name == name })
		var mistake string
		switch {
		case nameErr != nil || valueErr != nil:
			mistake = "a % starts an escape such as %20; write the sign itself as %25"
		case strings.Contains(pair, ";"):
			mistake = "put & between parameters, and write a semicolon as %3B"
		case !utf8.ValidString(name) || !utf8.ValidString(value):
			mistake = "this is not UTF-8 text; write é as %C3%A9"
		case i < 0:
			continue
		case value == "" && p.query[i].isFlag:
			mistake = fmt.Sprintf("it has no value; write %s=true or %[1]s=false", name)
		case value == "" && name != cursorParameter:
			mistake = "it has no value; give it one, or leave it out"
		case seen&(1<<i) != 0 && !p.query[i].repeats:
			mistake = "it stands twice, and takes one value"
		default:
			seen |= 1 << i
			continue
		}
		return &api.Fault{Location: fmt.Sprintf("query.%.100s", strings.ToValidUTF8(rawName, "?")), Message: mistake}
	}
	return nil
}

// optional is a parameter whose zero differs from its absence.
type optional[T any] struct {
	value T
	given bool
}

func (optional[T]) Schema(r huma.Registry) *huma.Schema {
	return huma.SchemaFromType(r, reflect.TypeFor[T]())
}

func (o *optional[T]) Receiver() reflect.Value { return reflect.ValueOf(&o.value).Elem() }

func (o *optional[T]) OnParamSet(given bool, _ any) { o.given = given }

func (o *optional[T]) orNil() *T {
	if !o.given {
		return nil
	}
	return &o.value
}
