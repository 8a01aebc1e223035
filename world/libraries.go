package world

// mostIncluded bounds the libraries that one text brings in, and so their nesting.
const mostIncluded = 100

// ParseWith is [Parse] for text that may also include libraries by name. It calls
// library once for each name but std; an error from that is a problem of the line
// that includes it.
func ParseWith(name string, data []byte, library func(name string) ([]byte, error)) (*File, error) {
	l := loader{files: map[string]bool{}, library: library}
	f := l.read(name, data)
	return f, l.problems.Err()
}
