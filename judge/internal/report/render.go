package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"strings"
)

//go:embed assets
var assets embed.FS

// The scripts become one module, so they share their top-level names, and run
// in this order.
var (
	scripts = []string{"js/dom.js", "js/lib/*.js", "js/viewer.js", "js/boards/*.js", "js/sections/*.js", "js/main.js"}
	styles  = []string{"css/theme.css", "css/parts/*.css", "css/boards/*.css"}
)

// policy lets the page's own script and style run and nothing else: no
// request, no other script, and no string parsed as markup.
const policy = "default-src 'none'; script-src '%s'; style-src '%s'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

func (p *page) render(w io.Writer) error {
	layout, err := template.ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	script, err := concatenate(scripts)
	if err != nil {
		return err
	}
	style, err := concatenate(styles)
	if err != nil {
		return err
	}
	return layout.Execute(w, map[string]any{
		"Page":   p,
		"Policy": fmt.Sprintf(policy, digest(script), digest(style)),
		"Script": template.JS(script),
		"Style":  template.CSS(style),
	})
}

func concatenate(patterns []string) (string, error) {
	var all strings.Builder
	for _, pattern := range patterns {
		names, err := fs.Glob(assets, "assets/"+pattern)
		if err != nil {
			return "", err
		}
		for _, name := range names {
			content, err := assets.ReadFile(name)
			if err != nil {
				return "", err
			}
			all.WriteString("\n")
			all.Write(content)
		}
	}
	return all.String(), nil
}

func digest(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
