// Package warm works out what a Python bot's warm parent should import, and holds
// the parent's source.
package warm

import (
	"bytes"
	_ "embed"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// ParentSource is the program of a warm parent.
//
//go:embed parent.py
var ParentSource string

// Bounds on the work of a scan. What lies beyond them is imported or compiled in
// each game, as in a cold start.
const (
	maxEntries  = 10_000
	maxScanned  = 8 << 20
	maxCompiled = 256 << 10
	maxImports  = 256
)

// A Survey is what a bot's files say about it, read as text and never run.
type Survey struct {
	// Imports are the modules that it imports and does not bring itself, sorted.
	// An entry "a:b" stands for "from a import b".
	Imports []string
	// Shadows holds the names of its own top-level modules. A parent that has
	// loaded another module of such a name is of no use to it.
	Shadows map[string]bool
	// Name is one more of those, if the script's folder is on sys.path.
	Name string
	// Sources are the files that are worth compiling once for all games.
	Sources []string
}

// Scan surveys a script and the Python sources in files. It reports false if the
// script is not a source file.
func Scan(script string, files []string) (survey Survey, ok bool) {
	s := scanner{Survey: Survey{Shadows: map[string]bool{}, Name: moduleName(script)}, imports: map[string]bool{}, own: map[string]bool{}}
	if !s.read(script) {
		return Survey{}, false
	}
	for _, path := range files {
		if isDir(path) {
			s.walk(path, script)
		}
		if path != script && (isModule(path) || isPackage(path)) {
			s.Shadows[moduleName(path)] = true
			s.read(path)
		}
	}
	if !s.configures {
		s.Imports = s.libraries()
	}
	return s.Survey, true
}

// scriptPathMark is among the modules that a parent reports if its children will
// have their script's folder on sys.path.
const scriptPathMark = "."

// Suits reports whether a parent that has loaded these modules can start the bot.
func (s Survey) Suits(modules []string) bool {
	shadowed := slices.ContainsFunc(modules, func(name string) bool { return s.Shadows[name] })
	return !shadowed && !(slices.Contains(modules, scriptPathMark) && slices.Contains(modules, s.Name))
}

type scanner struct {
	Survey
	imports, own      map[string]bool
	entries           int
	scanned, compiled int64
	// configures: it sets variables that a library may read when it is imported.
	configures bool
}

// walk notes the modules in a folder. Deeper ones can be imported too, after a
// change to sys.path.
func (s *scanner) walk(top, script string) {
	fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
		switch s.entries++; {
		case s.entries > maxEntries:
			return fs.SkipAll
		case err != nil || name == "." || !entry.IsDir() && !isModule(name):
			return nil
		case entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "__pycache__"):
			return fs.SkipDir
		}
		s.own[moduleName(name)] = true
		if !strings.Contains(name, "/") {
			s.Shadows[moduleName(name)] = true
		}
		if path := filepath.Join(top, name); path != script && strings.HasSuffix(name, ".py") {
			s.read(path)
		}
		return nil
	})
}

func (s *scanner) read(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || s.scanned+info.Size() > maxScanned {
		return false
	}
	s.scanned += info.Size()
	source, err := os.ReadFile(path)
	if err != nil || bytes.IndexByte(source, 0) >= 0 { // a zip or compiled file
		return false
	}
	if s.compiled+info.Size() <= maxCompiled {
		s.compiled += info.Size()
		s.Sources = append(s.Sources, path)
	}
	for _, name := range importsIn(string(source)) {
		s.imports[name] = true
	}
	s.configures = s.configures || configures(string(source))
	return true
}

func (s *scanner) libraries() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(s.imports)) {
		top := name[:strings.IndexAny(name+".", ".:")]
		// Some modules are programs, which act when they are imported.
		acts := top == "this" || top == "antigravity" || top == "idlelib" || top == "test" || strings.Contains(name, "__main__")
		if !acts && !s.own[top] && !s.Shadows[top] && len(names) < maxImports {
			names = append(names, name)
		}
	}
	return names
}

func moduleName(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return name
}

func isModule(path string) bool {
	return slices.Contains([]string{".py", ".pyc", ".so"}, filepath.Ext(path))
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isPackage(path string) bool {
	_, err := os.Stat(filepath.Join(path, "__init__.py"))
	return err == nil
}

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

var (
	comment         = pattern(`#.*`)
	importStatement = pattern(`(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*(\([^()]*\)|[\w.,* \t]+)`)
	dottedName      = pattern(`^[A-Za-z]\w*(\.\w+)*$|^__future__$`)
	lazyNumpy       = pattern(`\b(?:np|numpy)\.(random|fft|linalg|ma|polynomial)\b`)
	setsVariable    = pattern(`environ\[["'](\w+)["']\]\s*=[^=]|(?:environ\.setdefault|putenv)\(\s*["'](\w+)|environ\.update\(`)
)

// importsIn finds the absolute imports in Python source. It may also find some in
// strings, which costs a needless import at worst.
func importsIn(source string) (names []string) {
	source = strings.NewReplacer("\ufeff", "", "\\\r\n", " ", "\\\n", " ").Replace(source)
	source = comment().ReplaceAllString(source, "")
	for _, match := range importStatement().FindAllStringSubmatch(source, -1) {
		from := match[1]
		if from != "" {
			if !dottedName().MatchString(from) {
				continue
			}
			names = append(names, from)
		}
		for item := range strings.SplitSeq(strings.Trim(match[2], "()"), ",") {
			if words := strings.Fields(item); len(words) == 0 || !dottedName().MatchString(words[0]) {
				continue
			} else if from == "" {
				names = append(names, words[0])
			} else {
				names = append(names, from+":"+words[0])
			}
		}
	}
	// numpy loads these parts on first use.
	if slices.Contains(names, "numpy") {
		for _, match := range lazyNumpy().FindAllStringSubmatch(source, -1) {
			names = append(names, "numpy."+match[1])
		}
	}
	return names
}

// configures reports whether source sets an environment variable, other than a
// library's number of threads, which the sandbox has set already.
func configures(source string) bool {
	return slices.ContainsFunc(setsVariable().FindAllStringSubmatch(source, -1), func(match []string) bool {
		return !strings.HasSuffix(match[1]+match[2], "_THREADS")
	})
}
