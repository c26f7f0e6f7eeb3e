package builtin

import (
	"slices"
	"testing"
)

func TestLookupFindsWhatKindsLists(t *testing.T) {
	kinds := Kinds("clock")
	if !slices.Contains(kinds, "random") || !slices.Contains(kinds, "greedy") || !slices.IsSorted(kinds) {
		t.Errorf("Clock's kinds are %q", kinds)
	}
	for _, kind := range kinds {
		if bot, ok := Lookup("clock", kind); !ok || bot.Main == nil || bot.Version == "" {
			t.Errorf("Lookup(clock, %s) = %+v, %v", kind, bot, ok)
		}
		if _, ok := Lookup("chess", kind); ok {
			t.Errorf("found %s for a game that doesn't exist", kind)
		}
	}
}
