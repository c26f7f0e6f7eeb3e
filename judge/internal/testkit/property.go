package testkit

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Check runs a property on the same cases every time, unless -rapid.seed asks
// for others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		if err := seed.Value.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
