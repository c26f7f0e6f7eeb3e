package sandbox

import (
	"fmt"
	"os"
	"testing"
)

func TestNewFilesInTheWorkingFolderArePrivate(t *testing.T) {
	outside := write(t, "secret", "")
	dir := write(t, "bot.py", prober, "data/book", "old")
	must(t, os.Symlink(outside, dir+"/out"))
	p := pythonAt(t, systemPython, dir+"/bot.py")
	p.Dir, p.Files = dir, []string{dir}
	probe(t, testConfig{}, p, func(box testBox, s session) {
		s.allows(`open("log", "w").write("x")`, `open(os.path.abspath("log")).read() == "x"`,
			`os.makedirs("a/b")`, `open("a/b/c", "w").write("x")`, `os.listdir("a/b") == ["c"]`,
			`os.rename("a/b/c", "data/new")`, `open("data/new").read() == "x"`, `os.remove("data/new")`,
			`open("data/book").read() == "old"`, `len(os.listdir(scratch)) == 2`)
		s.refuses(`open("data/new")`, `open("data/book", "w")`, `os.remove("data/book")`, `os.rename("log", "data/book")`,
			`open("out/new", "w")`, `open("out/secret")`, fmt.Sprintf(`open(%q, "w")`, dir+"/../new"))
		start(s.t, box, p).refuses(`open("log")`, `os.stat("a")`)
		if _, err := os.Lstat(dir + "/log"); err == nil {
			s.t.Error("it wrote in the real folder")
		}
	})
}
