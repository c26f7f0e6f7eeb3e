package builtin

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"botarena/judge/internal/testkit"
)

// doesStartupWork looks for an init function, or a call or map in a
// package-level variable's value.
func doesStartupWork(t *testing.T, name string, source any) bool {
	file, err := parser.ParseFile(token.NewFileSet(), name, source, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Recv == nil && f.Name.Name == "init" {
			return true
		}
		if vars, ok := decl.(*ast.GenDecl); ok && vars.Tok == token.VAR {
			for node := range ast.Preorder(vars) {
				switch node.(type) {
				case *ast.CallExpr, *ast.MapType:
					return true
				}
			}
		}
	}
	return false
}

func TestSamplesAddNoWorkToTheJudgesStart(t *testing.T) {
	for _, code := range []string{"func init() {}", "var table = build()", "var m = map[int]int{1: 2}"} {
		if !doesStartupWork(t, "bot.go", "package bot\n"+code) {
			t.Errorf("passed over %s", code)
		}
	}
	err := filepath.WalkDir(testkit.Path("sample-bots", "go"), func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && doesStartupWork(t, name, nil) {
			t.Errorf("%s has code that would run at every start of the judge: move it into Main", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
