package warm

import "strings"

// IsPlainSwitch reports whether a word of Python's command line holds only
// options that take no value and run no code.
func IsPlainSwitch(word string) bool {
	return len(word) > 1 && strings.TrimRight(word, "BEIOPSbqsu") == "-"
}
