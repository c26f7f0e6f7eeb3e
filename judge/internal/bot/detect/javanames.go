package detect

import (
	"cmp"
	"regexp"
)

var (
	javaNoise   = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|""".*?"""|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'`)
	javaPackage = regexp.MustCompile(`\bpackage\s+([\pL\d_$.]+)\s*;`)
	javaTokens  = regexp.MustCompile(`[{}]|\bvoid\s+main\s*\(|(\bpublic\s+(?:\w+\s+)*?)?\b(?:class|enum|record|interface)\s+([\pL\d_$]+)`)
)

// JavaNames reads a source's package, its public class, and the class that holds main.
func JavaNames(source []byte) (pkg, public, main string, hasMain bool) {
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
			class = token[2]
			if token[1] != "" {
				public = class
			}
		}
	}
	return pkg, public, main, hasMain
}
