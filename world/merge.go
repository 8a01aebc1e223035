package world

import "reflect"

// mergeAll joins files that don't include each other. It goes by halves, so that a
// level in many files isn't copied once for each.
func mergeAll(files []*File, clashes *Problems) *File {
	switch len(files) {
	case 0:
		return &File{}
	case 1:
		return files[0]
	}
	return merge(mergeAll(files[:len(files)/2], clashes), mergeAll(files[len(files)/2:], clashes), clashes)
}

// merge returns the definitions of both files, and changes neither. A definition in over replaces one of the same
// name in under; if clashes isn't nil, that is reported there as well.
func merge(under, over *File, clashes *Problems) *File {
	out := *over
	u, o := reflect.ValueOf(under).Elem(), reflect.ValueOf(&out).Elem()
	for _, f := range shapeOf(o.Type()).fields {
		below, above := u.Field(f.index), o.Field(f.index)
		if f.absent(below) || above.Kind() != reflect.Slice && !isEmpty(above) {
			continue
		}
		if above.Kind() != reflect.Slice {
			above.Set(below)
			continue
		}
		names := map[string]Pos{}
		// Sections of one type, as classes and materials are, share their names.
		for _, section := range reflect.ValueOf(over).Elem().Fields() {
			if section.Type() == above.Type() && isNamed(above.Type()) {
				for _, item := range section.Seq2() {
					names[nameOf(item).Value] = nameOf(item).Pos
				}
			}
		}
		all := reflect.MakeSlice(above.Type(), 0, below.Len()+above.Len())
		for _, item := range below.Seq2() {
			if len(names) > 0 {
				name := nameOf(item)
				if pos, again := names[name.Value]; again {
					if clashes != nil && len(*clashes) < maxProblems {
						clashes.Addf(pos, "%q is also defined at %s, and neither file includes the other", name.Value, name.Pos)
					}
					continue
				}
			}
			all = reflect.Append(all, item)
		}
		above.Set(reflect.AppendSlice(all, above))
	}
	return &out
}
