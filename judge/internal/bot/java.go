package bot

import (
	"cmp"
	"fmt"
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
func javaNames(source []byte) (pkg, public, main string, hasMain bool) {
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
		case token[2] == "":
			hasMain = true
			if depth == 1 {
				main = cmp.Or(main, class)
			}
		case depth == 0:
			if class = token[2]; token[1] != "" {
				public = class
			}
		}
	}
	return pkg, public, main, hasMain
}

// planJava compiles the entry's package, and whatever that uses. Jars that
// came with it are its libraries.
func (p project) planJava(l *launch) {
	source, _ := head(p.File, sourceSample)
	pkg, public, main, hasMain := javaNames(source)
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
	javac := []string{"javac", "-encoding", "UTF-8", "-proc:none", "-d", product, "-cp", strings.Join(classes, ":"), "-sourcepath", root, file}
	if parts := p.parts(); parts != nil { // one that it doesn't use, such as a test, need not compile
		script := fmt.Sprintf(`%s "$@"; status=$?; [ $status = 1 ] || exit $status; exec %[1]s`, shellWords(javac))
		javac = append([]string{"sh", "-c", script, "sh"}, parts...)
	}
	l.recipe.Command = append(l.recipe.Command, javac...)
	classes = append(classes, root) // resources lie among the sources, or where Maven and Gradle keep them
	if strings.HasSuffix(root, "/main/java") {
		classes = append(classes, filepath.Join(root, "..", "resources"))
	}
	l.start = func(built string) error {
		if !hasMain {
			l.unfit = errNoMain // unless it inherits one
		}
		var path []string
		for _, place := range classes {
			path = append(path, filepath.Join(built, place))
		}
		return interpret(l, "java", "-XX:+UseSerialGC", "-cp", strings.Join(path, ":"), main)
	}
}
