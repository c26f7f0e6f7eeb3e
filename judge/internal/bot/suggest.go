package bot

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// These are fixed in a bot's entry in the arena file, which a submission lacks.
var (
	errCoursePlayer = errors.New("it is a player for the course's simulator: add `adapter: course` to its entry in the arena file, or --adapter course to judge check")
	errLink         = errors.New("it is a link, and links in a folder of bots are not followed")
)

// withEntry rewords the error of the submission at path to give the line
// that would let it play, if there is one.
func (r *Resolver) withEntry(path string, err error) error {
	const add = "add this line under bots in the arena file"
	switch {
	case errors.Is(err, errCoursePlayer):
		return fmt.Errorf("it is a player for the course's simulator, so %s: - {path: %s, adapter: course}", add, r.spell(path))
	case errors.Is(err, errLink):
		return fmt.Errorf("%w: copy the bot in or, if you trust where it leads, %s: - %s", err, add, r.spell(path))
	}
	return err
}

// spell writes a path for the arena file, such that no command takes it for a flag.
func (r *Resolver) spell(path string) string {
	if relative, err := filepath.Rel(r.Dir, path); err == nil {
		if path = relative; !strings.Contains(path, "/") {
			path = "./" + path
		}
	}
	return yamlWord(path)
}

func yamlWord(word string) string {
	if regexp.MustCompile(`^[\w.][\w./-]*$`).MatchString(word) && !strings.EqualFold(word, "null") {
		return word
	}
	return strconv.Quote(word)
}
