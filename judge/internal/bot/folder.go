package bot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/textfile"
)

// MaxBots bounds the bots of an arena, and so the entries of a drop folder.
const MaxBots = 10_000

// entryPoints are the files that make a folder one bot, the preferred first.
var entryPoints = []string{"run", "main.py"}

// Candidates lists what may be a bot in a drop folder, in order of name. A program and its source are one.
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
		if path := filepath.Join(folder, name); !clutter(name) && !isDocument(path) {
			paths = append(paths, path)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return ProgramBeside(path) != "" || isStrayProgram(path, names) }), nil
}

// ProgramBeside is the program that has the name of a source, and plays in its place. It is "" if none can play here.
func ProgramBeside(source string) string {
	e := entryAt(source)
	if !e.Built() || !isFile(source) {
		return ""
	}
	program := strings.TrimSuffix(source, filepath.Ext(source))
	if e.Language == langJava && checkJar(program+".jar") == nil {
		return program + ".jar"
	}
	if _, unfit := checkProgram(program); unfit == nil && isProgram(program) {
		return program
	}
	return ""
}

// isStrayProgram reports whether path is a program that can't play here, beside a source of its name that can.
func isStrayProgram(path string, names []string) bool {
	start, _ := head(path, 8)
	if _, unfit := checkProgram(path); unfit == nil || systemOf(start) == "" {
		return false
	}
	return slices.ContainsFunc(names, func(name string) bool { return entryAt(name).Built() && stem(name) == stem(filepath.Base(path)) })
}

func clutter(name string) bool {
	word, _, _ := strings.Cut(name, ".")
	return word == "" || strings.EqualFold(word, "readme") || name == "__MACOSX" || name == "__pycache__" || name == "__init__.py"
}

var documents = strings.Fields(`.pdf .txt .md .rtf .tex .doc .docx .odt .pages .ppt .pptx .odp .xls .xlsx .ods .csv .html .htm .png .jpg .jpeg .gif .svg`)

func isDocument(path string) bool {
	return slices.Contains(documents, extension(path)) && isFile(path) && !PlaysAsItIs(path)
}

// HasEntryPoint reports whether folder could be one bot.
func HasEntryPoint(folder string) bool {
	return slices.ContainsFunc(entryPoints, func(name string) bool { return isFile(filepath.Join(folder, name)) })
}

// PlaysAsItIs reports whether path is a program, a .py or .jar file, or a folder
// with an entry point. Arenas rely on how these are read, so they outrank other sources.
func PlaysAsItIs(path string) bool {
	_, unfit := checkProgram(path)
	return unfit == nil || HasEntryPoint(path) || isFile(path) && (extension(path) == ".py" || extension(path) == ".jar")
}

// IsProject reports whether a folder is laid out as the sources of one bot.
func (r *Resolver) IsProject(ctx context.Context, folder string) bool {
	entries, err := EntriesOf(folder)
	if err != nil || IsMarkedForBots(folder) {
		return false
	}
	if slices.ContainsFunc(entries, func(e Entry) bool { return filepath.Dir(e.Project) == folder }) {
		return true
	}
	return slices.ContainsFunc(entries, func(e Entry) bool { return e.heads(folder) }) && !r.SeveralBots(ctx, folder, "")
}

// heads reports whether an entry lies where one project would have it.
func (e Entry) heads(folder string) bool {
	inside := strings.ToLower(relative(folder, e.File))
	if e.Language == langJava {
		source, _ := head(e.File, sourceSample)
		pkg, _, _, _ := javaNames(source)
		if strings.EqualFold(pkg, strings.ReplaceAll(filepath.Dir(inside), "/", ".")) {
			return true
		}
	}
	return strings.HasPrefix(inside, "src/") || stem(inside) == "main" || stem(inside) == "index"
}

// SeveralBots reports whether more than one thing in a folder is a bot by itself: a subfolder with an entry point, or
// anything that answers start with no other file to read.
func (r *Resolver) SeveralBots(ctx context.Context, folder, adapter string) bool {
	inside, _ := Candidates(folder) // launching it says why it can't be read
	alone := *r
	alone.Private = append(slices.Clone(r.Private), folder)
	whole := 0
	for i, path := range inside {
		if whole > 1 || whole+len(inside)-i < 2 {
			break
		}
		if !isAside(filepath.Base(path)+"/") && alone.isWhole(ctx, &setup.Bot{Path: path, Adapter: adapter}) {
			whole++
		}
	}
	return whole > 1
}

func (r *Resolver) isWhole(ctx context.Context, b *setup.Bot) bool {
	if HasEntryPoint(b.Path) {
		return true
	}
	l, err := r.launchOf(ctx, b)
	if err != nil { // what can't be tried here, or wants an adapter, may well be a bot
		return isA[Unavailable](err) || errors.Is(err, errCoursePlayer)
	}
	reply, _ := r.ask(ctx, l.ready)
	return reply.answered
}

// HasRoster reports whether a folder holds a class's roster.
func HasRoster(folder string) bool { return isFile(filepath.Join(folder, "roster.csv")) }

// IsMarkedForBots reports whether a folder says that it holds bots, by its name or its roster.
func IsMarkedForBots(folder string) bool {
	return filepath.Base(folder) == "bots" || HasRoster(folder)
}

// HoldsBots reports whether a path that a command was given is a folder of bots, and not one bot.
func (r *Resolver) HoldsBots(ctx context.Context, path, adapter string) bool {
	switch {
	case !isFolder(path):
		return false
	case slices.Contains(r.Private, path), HasRoster(path):
		return true
	case HasEntryPoint(path), r.IsProject(ctx, path):
		return false
	}
	return IsMarkedForBots(path) || r.SeveralBots(ctx, path, adapter)
}

// ErrFolderOfBots is the error of a folder of bots where one bot is wanted.
var ErrFolderOfBots = errors.New("this is a folder of bots")

// checkSingle refuses a folder of bots where one bot is wanted.
func (r *Resolver) checkSingle(ctx context.Context, path, adapter string) error {
	if !r.HoldsBots(ctx, path, adapter) {
		return nil
	}
	inside, _ := Candidates(path)
	if len(inside) == 0 {
		return fmt.Errorf("%w, and it has none: put one in, and name that", ErrFolderOfBots)
	}
	example := max(0, slices.IndexFunc(inside, func(path string) bool { return r.Inspect(&setup.Bot{Path: path}) == nil }))
	return fmt.Errorf("%w: name one of them, like %s (a folder that is one bot holds main.py, run or another main file)", ErrFolderOfBots, text.Line(short(inside[example])))
}

// checkSubmission refuses a stranger's bot that starts from a link: it could
// play a neighbour's code, or have any of the teacher's files opened to it.
func checkSubmission(path, entry string) error {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return errLink
	}
	if !paths.Within(paths.Real(entry), path) {
		return fmt.Errorf("its %s is a link that leads out of its folder: put the file itself there", filepath.Base(entry))
	}
	return nil
}
