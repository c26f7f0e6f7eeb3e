package testkit

import (
	"bytes"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// Schema returns a check of JSON against a file in schema/. The check also
// fails on a key that the schema doesn't list: published schemas allow those
// for later releases, but what the judge writes today must be documented.
func Schema(t testing.TB, name string) func(document []byte) error {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(closingLoader{})
	schema, err := compiler.Compile(Path("schema", name))
	if err != nil {
		t.Fatal(err)
	}
	return func(document []byte) error {
		instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(document))
		if err != nil {
			return err
		}
		return schema.Validate(instance)
	}
}

type closingLoader struct{ jsonschema.FileLoader }

func (l closingLoader) Load(url string) (any, error) {
	schema, err := l.FileLoader.Load(url)
	forbidUnlistedKeys(schema)
	return schema, err
}

func forbidUnlistedKeys(node any) {
	if object, ok := node.(map[string]any); ok {
		for _, child := range object {
			forbidUnlistedKeys(child)
		}
		if object["properties"] != nil && object["additionalProperties"] == nil {
			object["additionalProperties"] = false
		}
	}
}
