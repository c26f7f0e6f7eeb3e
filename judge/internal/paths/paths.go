// Package paths compares paths, and follows the links in them.
package paths

import (
	"path/filepath"
	"slices"
	"strings"
)

// Real follows the links in a path, and leaves one that does not exist as it is.
func Real(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return path
}

// Within reports whether path is dir or lies below it.
func Within(path, dir string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && (rest == "" || rest[0] == '/' || dir == "/")
}

// WithinAny reports whether path is Within one of dirs.
func WithinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Within(path, dir) })
}

// Overlaps reports whether path is Within one of others, or holds one.
func Overlaps(path string, others []string) bool {
	return slices.ContainsFunc(others, func(other string) bool { return Within(path, other) || Within(other, path) })
}
