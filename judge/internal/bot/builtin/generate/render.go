package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
)

const (
	header     = "// Code generated from %s by go generate. DO NOT EDIT.\n\n"
	sourceName = "sample-bots/go"
	importPath = "botarena/judge/internal/bot/builtin/" + copiesDir
)

// render returns every generated file, by its path in the builtin package.
func render(samples []sample) (map[string][]byte, error) {
	files := map[string][]byte{}
	var imports, entries bytes.Buffer
	for _, s := range samples {
		for name, source := range s.files {
			copied, err := importable(path.Join(sourceName, s.dir, name), source, s.pkg())
			if err != nil {
				return nil, err
			}
			files[path.Join(copiesDir, s.pkg(), name)] = copied
		}
		fmt.Fprintf(&imports, "%q\n", path.Join(importPath, s.pkg()))
		fmt.Fprintf(&entries, "{%q, %q, Bot{%s.Main, %q}},\n", s.game, s.kind, s.pkg(), s.version())
	}
	registry, err := format.Source(fmt.Appendf(nil,
		header+"package builtin\n\nimport (\n%s)\n\nvar registry = [...]entry{\n%s}\n",
		sourceName, &imports, &entries))
	files[registryFile] = registry
	return files, err
}

// importable moves a file of a main package into pkg, and exports its main function.
func importable(name string, source []byte, pkg string) ([]byte, error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	if work := startupWork(file); work != nil {
		return nil, fmt.Errorf("%s: this would run at every start of the judge: move it into main", positions.Position(work.Pos()))
	}
	body := source[positions.Position(file.Name.End()).Offset:]
	copied := fmt.Appendf(nil, header+"package %s%s", name, pkg, body)
	for _, decl := range file.Decls {
		if isFunc(decl, "main") {
			copied = append(copied, "\n// Main runs the bot.\nfunc Main() { main() }\n"...)
		}
	}
	return copied, nil
}

// startupWork finds an init function, or a call or map in a package-level variable's value.
func startupWork(file *ast.File) ast.Node {
	for _, decl := range file.Decls {
		if isFunc(decl, "init") {
			return decl
		}
		vars, ok := decl.(*ast.GenDecl)
		if !ok || vars.Tok != token.VAR {
			continue
		}
		for node := range ast.Preorder(vars) {
			switch node := node.(type) {
			case *ast.CallExpr:
				return node
			case *ast.CompositeLit:
				if _, isMap := node.Type.(*ast.MapType); isMap {
					return node
				}
			}
		}
	}
	return nil
}

func isFunc(decl ast.Decl, name string) bool {
	f, ok := decl.(*ast.FuncDecl)
	return ok && f.Recv == nil && f.Name.Name == name
}
