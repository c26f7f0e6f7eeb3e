package bot

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
)

// What a source mentions only words the advice for a bot that was seen not to answer.

// sourceSample is how much of a source is read.
const sourceSample = 1 << 20

// mentions reports whether source holds any of the words.
func mentions(source []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(source, []byte(word)) })
}

// saysReady guesses whether source speaks the protocol.
func saysReady(source []byte) bool { return mentions(source, `"ready"`, `'ready'`, `\"ready\"`) }

// looksLikeCoursePlayer is false for a player that its authors have wrapped themselves.
func looksLikeCoursePlayer(source []byte) bool {
	return mentions(source, "class Player") && mentions(source, "def choose_discard") && !saysReady(source) && !mentions(source, "stdin")
}

// holdsPython reports whether a file or folder seems to define a Python class.
func holdsPython(root string) (found bool) {
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && extension(path) == ".py" {
			if source, _ := head(path, sourceSample); mentions(source, "class ") {
				found = true
				return fs.SkipAll
			}
		}
		return nil
	})
	return found
}
