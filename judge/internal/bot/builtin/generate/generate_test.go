package main

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestCopiesAreFresh(t *testing.T) {
	const fix = "run `go generate ./judge/internal/bot/builtin`"
	samples, err := findSamples(os.DirFS(path.Join("..", sourceDir)))
	if err != nil {
		t.Fatal(err)
	}
	want, err := render(samples)
	if err != nil {
		t.Fatal(err)
	}
	builtin := os.DirFS("..")
	for name, content := range want {
		if got, _ := fs.ReadFile(builtin, name); !bytes.Equal(got, content) {
			t.Errorf("%s is stale: %s", name, fix)
		}
	}
	copies, _ := fs.Glob(builtin, copiesDir+"/*/*")
	for _, name := range copies {
		if want[name] == nil {
			t.Errorf("%s has no sample: %s", name, fix)
		}
	}
}

func TestFolderNamesGameAndKind(t *testing.T) {
	samples, err := findSamples(fstest.MapFS{
		"random/main.go":            {Data: []byte("a")},
		"random/main_test.go":       {Data: []byte("tests don't change the version")},
		"four-cards/solver/main.go": {Data: []byte("a")},
		"greedy/main.go":            {Data: []byte("b")},
	})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range samples {
		got = append(got, s.game+" "+s.kind)
	}
	if want := []string{"clock greedy", "clock random", "four-cards solver"}; !slices.Equal(got, want) {
		t.Fatalf("found %q, want %q", got, want)
	}
	if samples[0].version() == samples[1].version() || samples[1].version() != samples[2].version() {
		t.Error("versions should be equal exactly when the sources are")
	}
}

func TestStartupWorkIsRefused(t *testing.T) {
	for code, refused := range map[string]bool{
		"func init() {}":              true,
		"var table = build()":         true,
		"var m = map[int]int{1: 2}":   true,
		"var a = [...]int{1, 2}":      false,
		"func main() { _ = build() }": false,
	} {
		_, err := importable("bot.go", []byte("package main\n"+code), "bot")
		if (err != nil) != refused || refused && !strings.HasPrefix(err.Error(), "bot.go:2:") {
			t.Errorf("%s: got error %v, want refused = %v", code, err, refused)
		}
	}
}
