package world

// mostIncluded bounds the libraries that one text brings in, and so their nesting.
const mostIncluded = 100

// ParseWith is [Parse] for text that may also include libraries by name. It calls
// library once for each name but std; an error from that is a problem of the line
// that includes it.
func ParseWith(name string, data []byte, library func(name string) ([]byte, error)) (*File, error) {
	var problems Problems
	open, std := map[string]bool{}, false
	var read func(name string, data []byte) *File
	read = func(name string, data []byte) *File {
		f := decodeFile(name, data, &problems)
		if f == nil {
			return nil
		}
		included := &File{}
		for _, include := range f.Include {
			switch reading, met := open[include.Value]; {
			case include.Value == "std":
				std = true
			case reading:
				problems.Addf(include.Pos, "%q includes itself, by way of this line", include.Value)
			case met || !include.IsSet():
			case len(open) == mostIncluded:
				problems.Addf(include.Pos, "can't include %q: the limit is %d libraries", include.Value, mostIncluded)
			default:
				open[include.Value] = true
				if text, err := library(include.Value); err != nil {
					problems.Addf(include.Pos, "can't include %q: %v", include.Value, err)
				} else if part := read(include.Value, text); part != nil {
					included = merge(included, part, &problems)
				}
				open[include.Value] = false
			}
		}
		f.Include = nil
		return merge(included, f, nil)
	}
	f := read(name, data)
	if f != nil && std {
		f = f.WithStd()
	}
	return f, problems.Err()
}
