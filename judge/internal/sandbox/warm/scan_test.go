package warm

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var sources = map[string]string{
	"import a, b.c as d\r\nimport e  # import f": "a b.c e",
	"\ufeffimport a": "a",
	"from a.b import (c as d,  # (note)\n    e,\n)":         "a.b a.b:c a.b:e",
	"from a import b, \\\n  c\nfrom d import *":             "a a:b a:c d",
	"from . import a\nfrom .b import c":                     "",
	"def f():\n\timport a; import b\ntry: import c":         "a b c",
	"important = 1\nprint('import a')":                      "",
	"import numpy as np\nrng = np.random.default_rng(seed)": "numpy numpy.random",
}

func TestImportsIn(t *testing.T) {
	for source, want := range sources {
		if got := strings.Join(importsIn(source), " "); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

// The names become a parent's arguments.
func FuzzImportsIn(f *testing.F) {
	for source := range sources {
		f.Add(source)
	}
	name := regexp.MustCompile(`^\w+(\.\w+)*(:\w+(\.\w+)*)?$`)
	f.Fuzz(func(t *testing.T, source string) {
		for _, found := range importsIn(source) {
			if !name.MatchString(found) {
				t.Errorf("found %q", found)
			}
		}
	})
}

func scan(t *testing.T, files map[string]string) (Survey, bool) {
	dir := t.TempDir()
	for name, source := range files {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(source), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return Scan(filepath.Join(dir, "main.py"), []string{dir})
}

func TestScan(t *testing.T) {
	survey, _ := scan(t, map[string]string{
		"main.py":          "import helper, vendored, json, antigravity, venv.__main__\nos.environ['OMP_NUM_THREADS'] = '1'",
		"helper.py":        "import numpy",
		"lib/vendored.py":  "import math",
		".hidden/other.py": "import torch",
	})
	if want := []string{"json", "math", "numpy"}; !slices.Equal(survey.Imports, want) {
		t.Errorf("got %v, want %v", survey.Imports, want)
	}
	if !survey.Suits([]string{"json", "vendored"}) || survey.Suits([]string{"json", "helper"}) {
		t.Errorf("the shadows are %v", survey.Shadows)
	}
	if survey, _ := scan(t, map[string]string{"main.py": "os.environ['BACKEND'] = 'x'\nimport keras"}); survey.Imports != nil {
		t.Errorf("%v would be imported before they are configured", survey.Imports)
	}
	if _, ok := scan(t, map[string]string{"main.py": "PK\x03\x04\x00"}); ok {
		t.Error("a zip file passed for source")
	}
}
