package bot

import (
	"slices"
)

// These are the languages that the judge knows. Stored recipes name them.
const (
	langC        = "C"
	langCPP      = "C++"
	langGo       = "Go"
	langRust     = "Rust"
	langJava     = "Java"
	langJar      = "jar"
	langPython   = "Python"
	langNotebook = "notebook"
	langJS       = "JavaScript"
	langShell    = "shell"
)

var makefiles = []string{"GNUmakefile", "makefile", "Makefile"}

// A fileKind says how a language's files are recognised.
type fileKind struct {
	extensions []string
	projects   []string // the files that say how to build a folder of them
	built      bool
}

var fileKinds = map[string]fileKind{
	langC:        {[]string{".c"}, makefiles, true},
	langCPP:      {[]string{".cc", ".cpp", ".cxx"}, makefiles, true},
	langGo:       {[]string{".go"}, []string{"go.mod"}, true},
	langRust:     {[]string{".rs"}, []string{"Cargo.toml"}, true},
	langJava:     {[]string{".java"}, nil, true},
	langJar:      {extensions: []string{".jar"}},
	langPython:   {extensions: []string{".py"}},
	langNotebook: {extensions: []string{".ipynb"}},
	langJS:       {extensions: []string{".js", ".mjs", ".cjs"}},
	langShell:    {extensions: []string{".sh"}},
}

// notBuilt names, by extension, compiled languages that the judge can't build.
var notBuilt = map[string]string{
	".kt": "Kotlin", ".scala": "Scala", ".cs": "C#", ".swift": "Swift", ".hs": "Haskell", ".ts": "TypeScript", ".zig": "Zig",
}

// languageOfFile is "" for an extension that the judge doesn't know.
func languageOfFile(path string) string {
	for name, kind := range fileKinds {
		if slices.Contains(kind.extensions, extension(path)) {
			return name
		}
	}
	return ""
}
