package sandbox

import (
	"os"
	"strings"
	"testing"

	"botarena/judge/internal/setup"
)

// withCopy gives a program a copy of the folder dir, under copies.
func withCopy(t *testing.T, p *setup.Program, dir, copies string) *setup.Program {
	t.Helper()
	root, err := os.MkdirTemp(copies, "")
	must(t, err)
	must(t, os.CopyFS(root+dir, os.DirFS(dir)))
	p.Copy = root
	return p
}

const tryReading = `import helper, sys
def read(path):
    try:
        return open(path).read()
    except OSError:
        return "-"
print(helper.word, *map(read, sys.argv[1:]))
`

func TestABotPlaysFromItsCopy(t *testing.T) {
	for _, mode := range everyPath {
		t.Run(mode.name, func(t *testing.T) {
			// The installation holds everything else, as /opt may.
			top := write(t, "bots/a/main.py", tryReading, "bots/a/helper.py", "word = 'old'", "bots/a/data", "old", "bots/a/seed", "seed",
				"bots/b/data", "theirs", "copies/keep", "")
			dir, copies := top+"/bots/a", top+"/copies"
			box := mode.open(t, testConfig{Hidden: []string{dir + "/seed", copies}})
			other := withCopy(t, &setup.Program{}, top+"/bots/b", copies)
			reading := func(paths ...string) *setup.Program {
				p := pythonAt(t, systemPython, dir+"/main.py", paths...)
				p.Files, p.Runtime = []string{dir}, append([]string{top}, p.Runtime...)
				return withCopy(t, p, dir, copies)
			}
			want := func(p *setup.Program, stdout string) {
				t.Helper()
				runWarm(t, box, p).want(t, stdout)
				run(t, box, cold(p)).want(t, stdout)
			}
			// Spelt so, it is not moved to the copy, like a path in the bot's source.
			inFull := "/." + dir
			want(reading("data", dir+"/data", inFull+"/data"), "old old old old")

			if !box.Protection().Files {
				p := reading("data")
				must(t, os.WriteFile(dir+"/data", []byte("new"), 0o644))
				want(p, "old new") // it may use all that lies around its files, so it stays there
				return
			}
			want(reading("seed", inFull+"/seed", other.Copy+top+"/bots/b/data"), "old - - -")

			started, unstarted, named := reading("data", dir+"/data"), reading("data", dir+"/data"), reading(inFull+"/data")
			want(started, "old old old")
			must(t, os.WriteFile(dir+"/data", []byte("new"), 0o644))
			must(t, os.WriteFile(dir+"/helper.py", []byte("word = 'new'"), 0o644))
			want(started, "old old old")
			want(named, map[Method]string{Namespaces: "old old", Landlock: "old new"}[mode.method])
			must(t, os.RemoveAll(top+"/bots"))
			want(started, "old old old")
			want(unstarted, "old old old")
		})
	}
}

func TestACopyOutlivesItsOriginalInAReadableFolder(t *testing.T) {
	each(t, confined, testConfig{}, func(t *testing.T, box testBox) {
		top := write(t, "bot/data", "old")
		p := shell("cat data")
		p.Dir, p.Files, p.Runtime = top+"/bot", []string{top + "/bot"}, []string{top}
		withCopy(t, p, p.Dir, t.TempDir())
		run(t, box, p).want(t, "old")
		must(t, os.RemoveAll(p.Dir))
		run(t, box, p).want(t, "old")
	})
}

func TestAViewKeepsNothingOfItsLastProgram(t *testing.T) {
	each(t, confined, testConfig{}, func(t *testing.T, box testBox) {
		top := write(t, "a/data", "a", "b/data", "b", "secret", "secret")
		reading := func(own string) *setup.Program {
			p := shell(`cat "$@" ~/note 2>/dev/null; echo note >~/note`, top+"/a/data", top+"/b/data")
			p.Files = []string{top + own}
			return p
		}
		a, b := reading("/a/data"), reading("/b")
		for range 4 {
			run(t, box, a).want(t, "a")
			run(t, box, b).want(t, "b")
		}
		must(t, os.Remove(top+"/a/data"))
		must(t, os.Symlink(top+"/secret", top+"/a/data"))
		for range 4 {
			run(t, box, b).want(t, "b")
			if got := run(t, box, a); strings.Contains(got.stdout, "secret") {
				t.Fatal("it read through a link that took its file's place")
			}
		}
	})
}
