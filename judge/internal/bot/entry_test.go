package bot

import (
	"fmt"
	"strings"
	"testing"

	"botarena/judge/internal/testkit"
)

func TestWhereAFolderStarts(t *testing.T) {
	const ready, c = `print('{"ready":true}')`, "int main() {}"
	for _, test := range []struct {
		files   files
		want    string
		project bool
	}{
		{files{"main.py": "", "Makefile": "", "a.c": c}, "main.py", true},
		{files{"bot.py": ready, "util.py": "", "test_bot.py": ready, ".venv/x/main.py": ready, "__MACOSX/main.py": ready}, "bot.py", false},
		{files{"bot.cpp": c, "Makefile": "", "plot.py": "", "run.sh": "", "bot*": "\x7fELF"}, "bot.cpp", true},
		{files{"bot.py": ready, "bot.ipynb": ready}, "bot.py", false},
		{files{"package.json": `{"main":"b.js"}`, "a.js": "", "b.js": "", "node_modules/x/index.js": ""}, "b.js", false},
		{files{"Cargo.toml": "", "build.rs": "fn main() {}", "src/main.rs": "fn main() {}"}, "src/main.rs", true},
		{files{"a/b/Bot.java": "package a.b; class Bot { static void main(String[] w) {} }"}, "a/b/Bot.java", true},
		{files{"main.c": c, "util.c": ""}, "main.c", true},
		{files{"main.c": c, "alice.c": c}, "main.c", false},
		{files{"a.c": c, "b.c": c}, "it could start from a.c or b.c", false},
		{files{"bot.py@": "/etc/hostname", "report.pdf": ""}, "it holds no program", false},
	} {
		dir := testkit.Enter(t, test.files)
		e, err := EntryOf(dir)
		if got := relative(dir, e.File); got != test.want && !strings.HasPrefix(fmt.Sprint(err), test.want) || IsProject(dir) != test.project {
			t.Errorf("%v: got %s, %v and project %v", test.files, got, err, IsProject(dir))
		}
	}
}
