package world

import _ "embed" // For the schema.

//go:generate go test -run TestTheSchemaIsUpToDate -update

//go:embed schema.json
var schemaJSON string

// JSONSchema returns a JSON Schema (draft 7) of world files, for editors. It
// knows the keys, their shapes and their descriptions. What names and expressions mean
// is left to package engine.
func JSONSchema() []byte { return []byte(schemaJSON) }
