package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// defaultGame owns the samples that are not in a game's folder.
const defaultGame = "clock"

// A sample is one bot's main package, without its tests.
type sample struct {
	game, kind string
	dir        string
	files      map[string][]byte // by base name
}

// findSamples reads every <kind>/ and <game>/<kind>/, ordered by game and kind.
func findSamples(root fs.FS) ([]sample, error) {
	byDir := map[string]sample{}
	for _, pattern := range []string{"*/*.go", "*/*/*.go"} {
		names, err := fs.Glob(root, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			dir := path.Dir(name)
			if _, ok := byDir[dir]; !ok {
				byDir[dir] = newSample(dir)
			}
			if byDir[dir].files[path.Base(name)], err = fs.ReadFile(root, name); err != nil {
				return nil, err
			}
		}
	}
	if len(byDir) == 0 {
		return nil, fmt.Errorf("no samples in %s: run `go generate ./judge/internal/bot/builtin`", sourceDir)
	}
	return slices.SortedFunc(maps.Values(byDir), func(a, b sample) int {
		return cmp.Or(cmp.Compare(a.game, b.game), cmp.Compare(a.kind, b.kind))
	}), nil
}

func newSample(dir string) sample {
	game, kind, nested := strings.Cut(dir, "/")
	if !nested {
		game, kind = defaultGame, dir
	}
	return sample{game: game, kind: kind, dir: dir, files: map[string][]byte{}}
}

// pkg names the sample's importable copy.
func (s sample) pkg() string {
	return strings.ReplaceAll(s.game+s.kind, "-", "")
}

func (s sample) version() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(s.files)) {
		fmt.Fprintf(hash, "%s %d\n%s", name, len(s.files[name]), s.files[name])
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8])
}
