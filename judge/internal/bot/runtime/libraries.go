package runtime

import (
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"botarena/judge/internal/bot/disk"
	"botarena/judge/internal/paths"
)

const libraryPath = "LD_LIBRARY_PATH"

// findLibraries follows the loader from some native files to the shared libraries
// that they need, and adds those that it finds by an RPATH or by LD_LIBRARY_PATH, as
// on clusters. The variable is passed on only if a library is found by it.
func (in *installation) findLibraries(files []string) {
	shells := slices.DeleteFunc(filepath.SplitList(os.Getenv(libraryPath)), func(dir string) bool { return !filepath.IsAbs(dir) || !disk.IsFolder(dir) })
	seen, needsShells := map[string]bool{}, false
	var follow func(file string, inherited []string) []string
	follow = func(file string, inherited []string) []string {
		needed, rpath, runpath := dynamicSection(file)
		rpath = append(rpath, inherited...)
		for _, name := range needed {
			for _, dir := range slices.Concat(rpath, shells, runpath) {
				library := filepath.Join(dir, name)
				if !disk.IsFile(library) {
					continue
				}
				needsShells = needsShells || slices.Contains(shells, dir) && !slices.Contains(rpath, dir) && !slices.Contains(runpath, dir)
				if !seen[library] {
					seen[library] = true
					in.libraries = append(in.libraries, library)
					follow(library, rpath)
				}
				break
			}
		}
		return rpath
	}
	ofExecutable := follow(paths.Real(in.executable), nil)
	for _, file := range files {
		follow(file, ofExecutable)
	}
	if needsShells {
		in.libraryPath = shells
		in.env = append(in.env, libraryPath+"="+strings.Join(shells, ":"))
	}
}

// dynamicSection reads what an ELF file needs, and where it says to look. Any other file needs nothing.
func dynamicSection(path string) (needed, rpath, runpath []string) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, nil, nil
	}
	defer file.Close()
	origin := strings.NewReplacer("$ORIGIN", filepath.Dir(path), "${ORIGIN}", filepath.Dir(path))
	folders := func(tag elf.DynTag) []string {
		lists, _ := file.DynString(tag)
		return slices.DeleteFunc(filepath.SplitList(origin.Replace(strings.Join(lists, ":"))), func(dir string) bool { return !filepath.IsAbs(dir) })
	}
	needed, _ = file.ImportedLibraries()
	return needed, folders(elf.DT_RPATH), folders(elf.DT_RUNPATH)
}
