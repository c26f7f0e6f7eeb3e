package runtest

import (
	"encoding/json"
	"testing"

	"botarena/judge/internal/testkit"
)

// Conforms checks value, as JSON, against a file in schema/.
func Conforms(t testing.TB, name string, value any) {
	t.Helper()
	encoded, err := json.Marshal(value)
	must(t, err)
	must(t, testkit.Schema(t, name)(encoded))
}
