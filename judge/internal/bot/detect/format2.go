package detect

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"botarena/judge/internal/bot/disk"
)

// The hashes in runs of format 2 don't say where a folder started, because that followed from its files by the rules
// below. A hash says so now only if the start is another. So those runs resume, and lose only the games that another
// program played. Nothing here chooses what plays.

var format2Mains = map[string]*regexp.Regexp{
	C:    regexp.MustCompile(`(?m)^[\w \t]*\bmain\s*\([^;{]*\{`),
	CPP:  regexp.MustCompile(`(?m)^[\w \t]*\bmain\s*\([^;{]*\{`),
	Go:   regexp.MustCompile(`(?m)(^|;)\s*func\s+main\s*\(`),
	Rust: regexp.MustCompile(`(?m)^[^/\n]*\bfn\s+main\s*\(`),
	Java: regexp.MustCompile(`(?m)^[^/*\n]*\bvoid\s+main\s*\(`),
}

var format2Test = regexp.MustCompile(`(^|/)(tests?[/_.]|examples/|benches/|build\.rs$|setup\.py$)|[_.]tests?\.\w+$|tests?\.java$`)

// EntryIdentity is what the hash of the bot at path says about its entry.
func EntryIdentity(path string, e Entry) []string {
	implied := e
	if disk.IsFolder(path) && !HasEntryPoint(path) {
		implied = Format2Entry(path, e)
	}
	if implied.Name() == e.Name() && e.Module == "" {
		return []string{"path", disk.Extension(implied.File)}
	}
	return []string{"path", "entry", disk.CleanName(disk.Relative(path, e.Name())), e.Module}
}

// Format2Entry is the entry that format 2 preferred among those that would have had the same hash as e.
func Format2Entry(folder string, e Entry) (best Entry) {
	files, _ := SourcesIn(folder)
	main := packageMain(folder)
	var bestScore []int
	for _, file := range files {
		other := EntryAt(file)
		other.Project = projectOf(folder, other)
		if disk.Extension(file) != disk.Extension(e.File) && !(e.IsMade() && other.IsMade()) {
			continue
		}
		source, _ := disk.Head(file, SourceSample)
		if other.Built() && !format2Mains[other.Language].Match(source) || other.Language == "" && !isScriptOrProgram(file) {
			continue
		}
		inside, speaks := strings.ToLower(disk.Relative(folder, file)), saysReady(source) || LooksLikeCoursePlayer(source)
		named := slices.Contains([]string{"main", "run", "index"}, disk.Stem(filepath.Base(inside))) || file == main
		score := points(!format2Test.MatchString(inside), systemOf(source) == "", other.Project != "",
			other.Language != Shell || speaks, named, speaks)
		score = append(score, -strings.Count(inside, "/"))
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore = other, score
		}
	}
	return best
}

// ProgramIdentity is what a hash says about the choice among the programs that a build made in folder.
func ProgramIdentity(folder string, made []string, chosen string) []string {
	score := func(path string) []int {
		content, _ := disk.Head(filepath.Join(folder, path), 16*SourceSample)
		return points(!strings.Contains(path, "test"), !strings.Contains(path, "/"),
			slices.Contains([]string{"bot", "main", "run"}, filepath.Base(path)), Mentions(content, `"ready"`))
	}
	if slices.MaxFunc(made, func(a, b string) int { return slices.Compare(score(a), score(b)) }) == chosen {
		return nil
	}
	return []string{"program", disk.CleanName(chosen)}
}

func points(facts ...bool) (score []int) {
	for _, fact := range facts {
		score = append(score, map[bool]int{true: 1}[fact])
	}
	return score
}
