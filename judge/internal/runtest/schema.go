package runtest

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"botarena/judge/internal/testkit"
)

// Conforms checks value, as JSON, against a file in schema/. It also fails on
// a key that the schema allows only by not mentioning it.
func Conforms(t testing.TB, name string, value any) {
	t.Helper()
	source, err := os.ReadFile(testkit.Path("schema", name))
	must(t, err)
	closed := bytes.ReplaceAll(source, []byte(`"properties":`), []byte(`"additionalProperties": false, "properties":`))
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(closed))
	must(t, err)
	compiler := jsonschema.NewCompiler()
	must(t, compiler.AddResource(name, document))
	schema, err := compiler.Compile(name)
	must(t, err)

	encoded, err := json.Marshal(value)
	must(t, err)
	instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(encoded))
	must(t, err)
	must(t, schema.Validate(instance))
}
