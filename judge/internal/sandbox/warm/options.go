// Package warm starts Python programs by forking a parent that has imported their libraries.
//
// A program is first run outside any game, to observe what it imports. A parent
// preloads that, and a child sees each library only once it imports it.
package warm

import "strings"

// SafeLauncher, after -c, runs a script without its folder on sys.path.
const SafeLauncher = `import sys; del sys.path[0], sys.argv[0]; __file__ = sys.argv[0]; exec(compile(open(__file__, "rb").read(), __file__, "exec"))`

// IsPlainSwitch reports whether a word of Python's command line holds only
// options that take no value and run no code.
func IsPlainSwitch(word string) bool {
	return len(word) > 1 && strings.TrimRight(word, "BEIOPSbqsu") == "-"
}
