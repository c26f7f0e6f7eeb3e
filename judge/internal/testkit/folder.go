package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Files maps paths to contents. As in the output of ls -F, a path that ends in
// * is executable, and one that ends in @ is a link to its content.
type Files map[string]string

// Enter writes files into a new folder, makes that the working folder, and
// returns its real path.
func Enter(t *testing.T, files Files) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	files.Write(t)
	return dir
}

// Write adds the files to the working folder.
func (files Files) Write(t testing.TB) {
	t.Helper()
	for marked, content := range files {
		path := strings.TrimRight(marked, "*@")
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		switch {
		case err != nil:
		case strings.HasSuffix(marked, "@"):
			err = os.Symlink(content, path)
		case strings.HasSuffix(marked, "*"):
			err = os.WriteFile(path, []byte(content), 0o755)
		default:
			err = os.WriteFile(path, []byte(content), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// Read returns a file of the repository.
func Read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(Path(path))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// NumpyPython is a Python that has numpy. It skips the test if there is none.
func NumpyPython(t testing.TB) string {
	t.Helper()
	for _, python := range []string{"/usr/bin/python3", "python3"} {
		if exec.Command(python, "-c", "import numpy").Run() == nil {
			return python
		}
	}
	t.Skip("skipped: no python3 here has numpy")
	return ""
}
