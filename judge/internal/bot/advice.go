package bot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// These are mended in a bot's entry in the arena file, which a submission lacks.
var (
	errCoursePlayer = errors.New("it is a player for the course's simulator: add `adapter: course` to its entry in the arena file, or --adapter course to judge check")
	errSource       = errors.New("it needs building: supply the program or .jar, or give it an entry with build and run in the arena file (build runs outside the sandbox, so read the source first)")
	errLink         = errors.New("it is a link, and links in a folder of bots are not followed")
)

// compilers are commands that go on with -o, the program and the source.
var compilers = map[string]string{".c": "cc, -O2", ".cc": "c++, -O2", ".cpp": "c++, -O2", ".go": "go, build", ".rs": "rustc, -O"}

// withEntry rewords the error of the submission at path to give the very line
// that would let it play, if there is one.
func (r *Resolver) withEntry(path string, err error) error {
	const add = "add this line under bots in the arena file"
	program := filepath.Join(filepath.Dir(path), stem(filepath.Base(path)))
	_, occupied := os.Lstat(program)
	switch compiler := compilers[extension(path)]; {
	case errors.Is(err, errCoursePlayer):
		return fmt.Errorf("it is a player for the course's simulator, so %s: - {path: %s, adapter: course}", add, r.spell(path))
	case errors.Is(err, errLink):
		return fmt.Errorf("%w: copy the bot in or, if you trust where it leads, %s: - %s", err, add, r.spell(path))
	case errors.Is(err, errSource) && compiler != "" && errors.Is(occupied, os.ErrNotExist):
		libraries := ""
		if extension(path) == ".c" {
			libraries = ", -lm"
		}
		return fmt.Errorf("it needs building, and build runs outside the sandbox: ask for the program or, if you trust the source, %s: - {name: %s, build: [%s, -o, %s, %s%s], run: [%[4]s]}",
			add, yamlWord(NameOf(path)), compiler, r.spell(program), r.spell(path), libraries)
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
