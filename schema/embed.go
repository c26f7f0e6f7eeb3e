// Package schema holds the JSON Schemas of the judge's files and messages.
package schema

import _ "embed"

// Arena is the arena file's schema, which judge init writes out for editors.
//
//go:embed arena.schema.json
var Arena string
