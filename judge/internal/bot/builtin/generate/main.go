// Generate copies the Go sample bots into importable packages and writes the
// registry of builtins. Run it with `go generate ./judge/internal/bot/builtin`.
package main

import (
	"log"
	"os"
	"path/filepath"
)

// Paths are relative to the builtin package, where go generate runs.
const (
	sourceDir    = "../../../../sample-bots/go"
	copiesDir    = "samples"
	registryFile = "registry.go"
)

func main() {
	log.SetFlags(0)
	if err := generate(); err != nil {
		log.Fatal(err)
	}
}

func generate() error {
	samples, err := findSamples(os.DirFS(sourceDir))
	if err != nil {
		return err
	}
	files, err := render(samples)
	if err != nil {
		return err
	}
	if err := os.RemoveAll(copiesDir); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(name, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
