package bot

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	javaNoise   = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'`)
	javaPackage = regexp.MustCompile(`\bpackage\s+([\pL\d_$.]+)\s*;`)
	javaTokens  = regexp.MustCompile(`[{}]|\bvoid\s+main\s*\(|(\bpublic\s+(?:\w+\s+)*?)?\b(?:class|enum|record|interface)\s+([\pL\d_$]+)`)
)

// renameScript renames its first argument to its second, and then runs the rest.
const renameScript = `mv "$1" "$2" && shift 2 && exec "$@"`

// withOwnFileName puts the file's real name back into what javac said of a renamed one.
func withOwnFileName(command []string, log string) string {
	if !slices.Contains(command, renameScript) {
		return log
	}
	own, renamed := command[4], command[5]
	return strings.ReplaceAll(log, renamed+":", own+":")
}

// javaNames reads a source's package, its public class, and the class that holds main.
func javaNames(source []byte) (pkg, public, main string) {
	code := javaNoise.ReplaceAllString(string(source), " ")
	if found := javaPackage.FindStringSubmatch(code); found != nil {
		pkg = found[1]
	}
	depth, class := 0, ""
	for _, token := range javaTokens.FindAllStringSubmatch(code, -1) {
		switch {
		case token[0] == "{":
			depth++
		case token[0] == "}":
			depth--
		case token[2] == "" && depth == 1:
			main = cmp.Or(main, class)
		case token[2] != "" && depth == 0:
			if class = token[2]; token[1] != "" {
				public = class
			}
		}
	}
	return pkg, public, main
}

// planJava compiles the entry's package, and whatever that uses. Jars that
// came with it are its libraries.
func (p project) planJava(l *launch) {
	source, _ := head(p.File, sourceSample)
	pkg, public, main := javaNames(source)
	name := stem(filepath.Base(p.File))
	main = strings.TrimPrefix(pkg+"."+cmp.Or(main, public, name), ".")
	root := strings.TrimSuffix(p.word(filepath.Dir(p.File)), "/"+strings.ReplaceAll(pkg, ".", "/"))
	classes := []string{product}
	for _, file := range p.files {
		if extension(file) == ".jar" {
			classes = append(classes, p.word(file))
		}
	}
	file := p.word(p.File)
	if public != "" && public != name { // a team's file is named for the team, and javac insists on the class
		file = p.word(filepath.Join(filepath.Dir(p.File), public+".java"))
		l.recipe.Command = []string{"sh", "-c", renameScript, "sh", p.word(p.File), file}
	}
	l.recipe.Command = slices.Concat(l.recipe.Command,
		[]string{"javac", "-encoding", "UTF-8", "-proc:none", "-d", product, "-cp", strings.Join(classes, ":"), "-sourcepath", root, file}, p.parts(true, langJava))
	l.start = func(built string) error {
		var path []string
		for _, place := range append(classes, root) { // resources lie among the sources
			path = append(path, filepath.Join(built, place))
		}
		return interpret(l, "java", "-XX:+UseSerialGC", "-cp", strings.Join(path, ":"), main)
	}
}
