package access

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"botarena/judge/internal/paths"
)

func TestGrant(t *testing.T) {
	root := paths.Real(t.TempDir())
	for _, file := range []string{"app/arena.yaml", "app/lib/x", "app/bots/a/main.py", "app/bots/b.py", "app-data/x"} {
		path := filepath.Join(root, file)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, nil, 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	for link, target := range map[string]string{"alias": "app", "app/shortcut": "arena.yaml", "loop": "loop"} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	absolute := func(names string) (paths []string) {
		for name := range strings.FieldsSeq(names) {
			paths = append(paths, filepath.Join(root, name))
		}
		return paths
	}
	for _, c := range []struct{ name, paths, hidden, want string }{
		{"nested paths merge", "app/lib app app-data app", "", "app app-data"},
		{"hidden paths split a folder", "app", "app/arena.yaml app/bots", "app/lib"},
		{"own files in a hidden folder", "app app/bots/a", "app/arena.yaml app/bots", "app/bots/a app/lib"},
		{"hidden through a link", "app", "alias/arena.yaml alias/bots", "app/lib"},
		{"granted through a link", "alias/lib", "", "app/lib"},
		{"a link to a hidden file", "app/shortcut", "app/arena.yaml", ""},
		{"hidden before it exists", "app-data", "app-data/results/run", "app-data/x"},
		{"missing paths and loops", "missing loop", "", ""},
	} {
		if got := Grant(absolute(c.paths), absolute(c.hidden)).Trees; !slices.Equal(got, absolute(c.want)) {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}
