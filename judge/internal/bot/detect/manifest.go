package detect

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"botarena/judge/internal/bot/disk"
	"botarena/judge/internal/text/textfile"
)

// manifests is what a folder's package.json and pyproject.toml say about where it starts.
type manifests struct {
	main    string            // a JavaScript file
	scripts map[string]string // by Python file, an Entry's Module
	fault   error             // why pyproject.toml can't be read
}

func readManifests(folder string) manifests {
	scripts, fault := projectScripts(folder)
	return manifests{packageMain(folder), scripts, fault}
}

// packageMain finds the main of a package.json as Node.js does.
func packageMain(folder string) string {
	var manifest struct{ Main string }
	content, _ := textfile.Read(filepath.Join(folder, "package.json"), SourceSample)
	if json.Unmarshal(content, &manifest) != nil || manifest.Main == "" {
		return ""
	}
	main := filepath.Join(folder, manifest.Main)
	return firstThatExists(main, main+".js", filepath.Join(main, "index.js"))
}

// projectScripts finds the files of a pyproject.toml's scripts, in the flat layout or under src.
func projectScripts(folder string) (map[string]string, error) {
	var manifest struct {
		Project struct{ Scripts map[string]string }
		Tool    struct {
			Poetry struct{ Scripts map[string]string }
		}
	}
	content, _ := textfile.Read(filepath.Join(folder, "pyproject.toml"), SourceSample)
	if fault, ok := errors.AsType[toml.ParseError](toml.Unmarshal(content, &manifest)); ok {
		return nil, fmt.Errorf("line %d of its pyproject.toml is not TOML (%s): fix that", fault.Position.Line, fault.Message)
	}
	scripts := map[string]string{}
	for _, table := range []map[string]string{manifest.Project.Scripts, manifest.Tool.Poetry.Scripts} {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			module, _, _ := strings.Cut(table[name], ":")
			path := strings.ReplaceAll(module, ".", "/")
			flat, src := filepath.Join(folder, path), filepath.Join(folder, "src", path)
			file := firstThatExists(flat+".py", src+".py", flat+"/__init__.py", src+"/__init__.py")
			if file != "" && (scripts[file] == "" || name == "bot") {
				scripts[file] = table[name]
			}
		}
	}
	return scripts, nil
}

func firstThatExists(files ...string) string {
	if i := slices.IndexFunc(files, disk.IsFile); i >= 0 {
		return files[i]
	}
	return ""
}

// moduleOf is the dotted name of a Python file that lies in a package below folder, or "".
func moduleOf(folder, file string) string {
	root := filepath.Dir(file)
	if filepath.Base(file) == "__main__.py" && disk.Relative(folder, root) != "." {
		root = filepath.Dir(root) // its package needs no __init__.py
	}
	for disk.Relative(folder, root) != "." && disk.IsFile(filepath.Join(root, "__init__.py")) {
		root = filepath.Dir(root)
	}
	if root == filepath.Dir(file) {
		return ""
	}
	return strings.ReplaceAll(disk.Stem(disk.Relative(root, file)), "/", ".")
}
