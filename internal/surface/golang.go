package surface

import (
	"fmt"
	"go/constant"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
)

// Packages loads the packages of a module that others can import, by the go command.
func Packages(module string) (public []*types.Package, _ error) {
	cmd := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Name}}\t{{.Export}}", module+"/...")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	exports, paths := map[string]string{}, []string(nil)
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		path, name := fields[0], fields[1]
		if exports[path] = fields[2]; strings.HasPrefix(path, module+"/") && name != "main" && !isInternal(path) {
			paths = append(paths, path)
		}
	}
	from := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, path := range paths {
		pkg, err := from.Import(path)
		if err != nil {
			return nil, err
		}
		public = append(public, pkg)
	}
	return public, nil
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

type goSurface struct {
	Facts
	module string
	leaks  []string
}

// OfGo gives the facts of a module's public packages. The error is for a name of
// theirs whose type users can't name, since no fact would guard what is in that.
func OfGo(module string, packages []*types.Package) (Facts, error) {
	s := &goSurface{Facts: Facts{}, module: module}
	for _, pkg := range packages {
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				s.object(s.qualify(pkg)+"."+name, object)
			}
		}
	}
	if len(s.leaks) > 0 {
		return nil, fmt.Errorf("the public API uses private types: %s", strings.Join(s.leaks, ", "))
	}
	return s.Facts, nil
}

func (s *goSurface) qualify(pkg *types.Package) string {
	return strings.TrimPrefix(pkg.Path(), s.module+"/")
}

func (s *goSurface) object(subject string, object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		s.promise(subject, "const %s", s.spell(object.Type()))
		// A bare number is a limit or a version, which may rise.
		if _, named := object.Type().(*types.Named); named || object.Val().Kind() == constant.String {
			s.promise(subject, "equals %s", object.Val().ExactString())
		}
	case *types.Var:
		s.promise(subject, "var %s", s.spell(object.Type()))
	case *types.Func:
		s.promise(subject, "%s", s.spell(object.Type()))
	case *types.TypeName:
		s.named(subject, object.Type())
	}
}

func (s *goSurface) named(subject string, t types.Type) {
	if types.Comparable(t) {
		s.promise(subject, "comparable")
	}
	switch under := t.Underlying().(type) {
	case *types.Struct:
		s.promise(subject, "type struct")
		s.fields(subject, under)
	case *types.Interface:
		s.promise(subject, "type interface")
		for method := range under.Methods() {
			s.demand(subject, "method %s", method.Name())
		}
	default:
		s.promise(subject, "type %s", s.spell(under))
	}
	for kind, receiver := range map[string]types.Type{"value": t, "pointer": types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				s.promise(subject+"."+method.Obj().Name(), "method of a %s, %s", kind, s.spell(method.Type()))
			}
		}
	}
}

func (s *goSurface) fields(subject string, of *types.Struct) {
	for i := range of.NumFields() {
		field, kind := of.Field(i), "field"
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() && !field.Exported() {
			s.fields(subject, inner)
		}
		if !field.Exported() {
			continue
		}
		if field.Embedded() {
			kind = "embedded field"
		}
		s.promise(subject+"."+field.Name(), "%s %s", kind, s.spell(field.Type()))
		if key, _, _ := strings.Cut(reflect.StructTag(of.Tag(i)).Get("json"), ","); key != "" {
			s.promise(subject+"."+field.Name(), "JSON key %s", key)
		}
	}
}

// spell writes a type without the names of parameters, which callers don't see.
func (s *goSurface) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Signature:
		return strings.TrimSuffix("func"+s.tuple(t.Params(), t.Variadic())+" "+s.tuple(t.Results(), false), " ()")
	case *types.Pointer:
		return "*" + s.spell(t.Elem())
	case *types.Slice:
		return "[]" + s.spell(t.Elem())
	case *types.Map:
		return "map[" + s.spell(t.Key()) + "]" + s.spell(t.Elem())
	case *types.Named:
		if o := t.Obj(); o.Pkg() != nil && (!o.Exported() || isInternal(o.Pkg().Path())) {
			s.leaks = append(s.leaks, t.String())
		}
	}
	return types.TypeString(t, s.qualify)
}

func (s *goSurface) tuple(of *types.Tuple, variadic bool) string {
	var parts []string
	for v := range of.Variables() {
		parts = append(parts, s.spell(v.Type()))
	}
	if last := len(parts) - 1; variadic {
		parts[last] = "..." + strings.TrimPrefix(parts[last], "[]")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
