package detect

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"

	"botarena/judge/internal/bot/disk"
)

// What a source mentions only words the advice for a bot that was seen not to answer.

// SourceSample is how much of a source is read.
const SourceSample = 1 << 20

// Mentions reports whether source holds any of the words.
func Mentions(source []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(source, []byte(word)) })
}

// saysReady guesses whether source speaks the protocol.
func saysReady(source []byte) bool { return Mentions(source, `"ready"`, `'ready'`, `\"ready\"`) }

// LooksLikeCoursePlayer is false for a player that its authors have wrapped themselves.
func LooksLikeCoursePlayer(source []byte) bool {
	return Mentions(source, "class Player") && Mentions(source, "def choose_discard") && !saysReady(source) && !Mentions(source, "stdin")
}

// HoldsPython reports whether a file or folder seems to define a Python class.
func HoldsPython(root string) (found bool) {
	filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && disk.Extension(path) == ".py" {
			if source, _ := disk.Head(path, SourceSample); Mentions(source, "class ") {
				found = true
				return fs.SkipAll
			}
		}
		return nil
	})
	return found
}
