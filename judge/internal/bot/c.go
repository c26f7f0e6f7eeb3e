package bot

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed compile_c.sh
var compileC string

// planC builds all of a folder's programs at once, so its entries share one build.
func (p project) planC() ([]string, Starter) {
	command := []string{"cc"}
	if p.Language == langCPP {
		command = []string{"c++", "-std=gnu++2a"}
	}
	var sources []string
	includes := []string{"-I."}
	for _, file := range p.files {
		if language := languageOfFile(file); language == langC || language == p.Language {
			sources = append(sources, p.word(file))
		} else if ext := extension(file); ext == ".h" || ext == ".hpp" {
			top, _, _ := strings.Cut(relative(p.dir, filepath.Dir(file)), "/")
			// A header of its own must not stand in for the system's by chance.
			includes = append(includes, "-idirafter./"+top, "-idirafter"+p.word(filepath.Dir(file)))
		}
	}
	slices.Sort(includes)
	command, includes = append(command, "-O2", "-pthread"), slices.Compact(includes)
	if len(sources) == 1 {
		return slices.Concat(command, []string{"-o", product}, includes, sources, []string{"-lm"}), startProduct
	}
	settings := fmt.Sprintf("tool=%s\ncompile() { %s \"$@\"; }\n", command[0], shellWords(slices.Concat(command, includes)))
	return append([]string{"sh", "-c", settings + compileC, "sh"}, sources...), func(built string) (Start, error) {
		program := filepath.Join(built, product, p.word(p.File))
		log, err := head(program+".log", buildLogKept)
		if err != nil {
			return startProgram(program)
		}
		if isFile(program + ".main") { // a link may fail for want of a part that did not compile
			log, _ = head(filepath.Join(built, product, "log"), buildLogKept)
		}
		tidy := tidyLog(log, built)
		return Start{}, &BuildError{"its build failed: " + firstError(tidy), tidy}
	}
}
