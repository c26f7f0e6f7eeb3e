package importer

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"botarena/judge/internal/class"
	"botarena/judge/internal/testkit"
)

func TestAClassOfFormat2CarriesOn(t *testing.T) {
	fixture, _ := filepath.Abs("../../../testdata/format-2-class")
	testkit.Enter(t, nil)
	if err := os.CopyFS(".", os.DirFS(fixture)); err != nil {
		t.Fatal(err)
	}
	excused := strings.Replace(rosterText(t), "beige,,1,", "beige,Heron,0,", 1)
	testkit.Files{"bots/roster.csv": excused, "bots/amber/main.py": "fixed by hand"}.Write(t)
	download := contents(t, "week-1")
	if teams := importZip(t, download, Options{Late: true}); len(teams) != 0 {
		t.Errorf("the same download has late work: %v", teams)
	}
	download["coral_4003_9103_main.py"] = "new"
	delete(download, "coral_4003_9003_main.py")
	importZip(t, download, Options{})
	got := contents(t, "bots")
	if rosterText(t) != excused || got["amber/main.py"] != "fixed by hand" || got["coral/main.py"] != "new" {
		t.Errorf("got %q", got)
	}
}

func TestWhatStopsAnImportChangesNothing(t *testing.T) {
	for want, weeks := range map[string][2]files{
		"line 2: otters now has the id 502": {{"otters_501_1_a.py": ""}, {"otters_502_2_a.py": ""}},
		"line 3: the id 502 handed in as b": {{"a_501_1_a.py": "", "b_502_2_a.py": ""}, {"a_502_3_a.py": ""}},
		"older work of a":                   {{"a_501_2_a.py": "new"}, {"a_501_1_a.py": "old"}},
		"line 2 or 3: A has the id 9": {
			{"A_1_assignsubmission_file/a.py": "", "A_2_assignsubmission_file/a.py": ""}, {"A_9_assignsubmission_file/a.py": ""},
		},
		"another judge is importing": {{"a_501_1_a.py": ""}, {"a_501_2_a.py": ""}},
	} {
		testkit.Enter(t, nil)
		importZip(t, weeks[0], Options{})
		before := contents(t, "bots")
		for path, content := range weeks[1] {
			testkit.Files{"next/" + path: content}.Write(t)
		}
		if strings.HasPrefix(want, "another") {
			change, _ := class.Begin("bots")
			defer change.Close()
		}
		_, err := Import(t.Context(), Options{Source: "next", Into: "bots"})
		if err == nil || !strings.Contains(err.Error(), want) || !maps.Equal(before, contents(t, "bots")) {
			t.Errorf("got %v, want %q and no change", err, want)
		}
	}
}

func TestABotThatWorksIsNotReplacedByOneThatCannot(t *testing.T) {
	testkit.Enter(t, nil)
	options := Options{Check: func(_ context.Context, folder string) (string, error) {
		failure, err := os.ReadFile(filepath.Join(folder, "a.py"))
		return string(failure), err
	}}
	importZip(t, files{"a_501_1_a.py": "", "b_502_2_a.py": "bad", "c_503_3_a.py": ""}, options)
	importZip(t, files{"a_LATE_501_4_a.py": "bad", "b_502_5_a.py": "worse", "c_LATE_503_6_report.pdf": ""}, options)
	got := contents(t, "bots")
	if a, ok := got["a/a.py"]; !ok || a != "" || got["b/a.py"] != "worse" || len(contents(t, "bots/c")) != 1 {
		t.Errorf("got %q", got)
	}
	for _, want := range []string{`a,501,a,,,"it fails judge check`, "c,503,c,,,it holds no code"} {
		if !strings.Contains(rosterText(t), want) {
			t.Errorf("no %q in\n%s", want, rosterText(t))
		}
	}
}
