package bot

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"botarena/judge/internal/sandbox/access"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/textfile"
)

// MaxBots bounds the bots of an arena, and so the entries of a drop folder.
const MaxBots = 10_000

// entryPoints are the files that make a folder one bot, the preferred first.
var entryPoints = []string{"run", "main.py"}

// Candidates lists what may be a bot in a drop folder, in order of name.
func Candidates(folder string) ([]string, error) {
	dir, err := os.Open(folder)
	if err != nil {
		return nil, fmt.Errorf("it can't be read: %w", textfile.Cause(err))
	}
	defer dir.Close()
	names, err := dir.Readdirnames(MaxBots + 1)
	if err != nil && err != io.EOF {
		return nil, fmt.Errorf("it can't be read: %w", textfile.Cause(err))
	}
	if len(names) > MaxBots {
		return nil, fmt.Errorf("it holds more than %s entries: keep only bots in it", text.Number(MaxBots))
	}
	slices.Sort(names)
	var paths []string
	for _, name := range names {
		if !clutter(name) {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths, nil
}

func clutter(name string) bool {
	word, _, _ := strings.Cut(name, ".")
	return word == "" || strings.EqualFold(word, "readme") || name == "__MACOSX" || name == "__pycache__" || name == "__init__.py"
}

// HasEntryPoint reports whether folder could be one bot.
func HasEntryPoint(folder string) bool {
	return slices.ContainsFunc(entryPoints, func(name string) bool { return isFile(filepath.Join(folder, name)) })
}

// SeveralBots reports whether more than one of paths looks like a whole bot,
// rather than a part of one or a script that starts one.
func SeveralBots(paths []string) bool {
	whole := 0
	for _, path := range paths {
		content, _ := head(path, sourceSample) // a folder has none
		script := extension(path) == ".py" || bytes.HasPrefix(content, []byte("#!"))
		if HasEntryPoint(path) || systemOf(content) != "" && executable(path) && extension(path) != ".so" ||
			script && (saysReady(content) || isCoursePlayer(content)) {
			whole++
		}
	}
	return whole > 1
}

// checkSingle refuses a folder of bots where one bot is wanted.
func (r *Resolver) checkSingle(path string) error {
	known := slices.Contains(r.Private, path)
	if !isFolder(path) || HasEntryPoint(path) && !known {
		return nil
	}
	inside, _ := Candidates(path) // launching it says why it can't be read
	if !known && filepath.Base(path) != "bots" && !SeveralBots(inside) {
		return nil
	}
	if len(inside) == 0 {
		return errors.New("this is a folder for bots, and it has none: put one in, and name that")
	}
	example := max(0, slices.IndexFunc(inside, func(path string) bool { return r.Inspect(&setup.Bot{Path: path}) == nil }))
	return fmt.Errorf("this is a folder of bots: name one of them, like %s (a folder that is one bot holds main.py or run)", text.Line(short(inside[example])))
}

// entryPoint finds the file that starts the bot in a folder.
func entryPoint(folder string) (string, error) {
	run, main := filepath.Join(folder, entryPoints[0]), filepath.Join(folder, entryPoints[1])
	switch {
	case isFile(run) && (executable(run) || !isFile(main)):
		return run, nil
	case isFile(main):
		return main, nil
	}
	inside, err := Candidates(folder)
	if err != nil {
		return "", err
	}
	const missing = "it holds neither main.py nor an executable named run"
	var nested, scripts []string
	for _, path := range inside {
		if HasEntryPoint(path) {
			nested = append(nested, path)
		}
		if extension(path) == ".py" && isFile(path) {
			scripts = append(scripts, filepath.Base(path))
		}
	}
	if len(nested) == 1 {
		return "", fmt.Errorf("%s: move the content of %s/ up into %s/", missing, short(nested[0]), short(folder))
	}
	if len(scripts) == 1 {
		return "", fmt.Errorf("%s: if %s is the bot, rename it to main.py", missing, scripts[0])
	}
	return "", errors.New(missing + ": add one that starts the bot")
}

// checkSubmission refuses a stranger's bot that starts from a link: it could
// play a neighbour's code, or have any of the teacher's files opened to it.
func checkSubmission(path, entry string) error {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return errLink
	}
	if !access.Within(access.Real(entry), path) {
		return fmt.Errorf("its %s is a link that leads out of its folder: put the file itself there", filepath.Base(entry))
	}
	return nil
}
