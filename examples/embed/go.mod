module example.com/embed

go 1.26.0

require github.com/kbd/kbd v1.0.0

require (
	github.com/agnivade/levenshtein v1.2.1 // indirect
	github.com/expr-lang/expr v1.18.1 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	golang.org/x/text v0.45.0 // indirect
)

// The folder of a clone of kbd.
replace github.com/kbd/kbd => ../..
