package bot

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The hashes in runs of format 2 don't say where a folder started, because that followed from its files by the rules
// below. A hash says so now only if the start is another. So those runs resume, and lose only the games that another
// program played. Nothing here chooses what plays.

var format2Mains = map[string]*regexp.Regexp{
	langC:    regexp.MustCompile(`(?m)^[\w \t]*\bmain\s*\([^;{]*\{`),
	langCPP:  regexp.MustCompile(`(?m)^[\w \t]*\bmain\s*\([^;{]*\{`),
	langGo:   regexp.MustCompile(`(?m)(^|;)\s*func\s+main\s*\(`),
	langRust: regexp.MustCompile(`(?m)^[^/\n]*\bfn\s+main\s*\(`),
	langJava: regexp.MustCompile(`(?m)^[^/*\n]*\bvoid\s+main\s*\(`),
}

var format2Test = regexp.MustCompile(`(^|/)(tests?[/_.]|examples/|benches/|build\.rs$|setup\.py$)|[_.]tests?\.\w+$|tests?\.java$`)

// entryIdentity is what the hash of the bot at path says about its entry.
func entryIdentity(path string, e Entry) []string {
	implied := e
	if isFolder(path) && !HasEntryPoint(path) {
		implied = format2Entry(path, e)
	}
	if implied.Name() == e.Name() && e.Module == "" {
		return []string{"path", extension(implied.File)}
	}
	return []string{"path", "entry", CleanName(relative(path, e.Name())), e.Module}
}

// format2Entry is the entry that format 2 preferred among those that would have had the same hash as e.
func format2Entry(folder string, e Entry) (best Entry) {
	files, _ := sourcesIn(folder)
	main := packageMain(folder)
	var bestScore []int
	for _, file := range files {
		other := entryAt(file)
		other.Project = projectOf(folder, other)
		if extension(file) != extension(e.File) && !(e.IsMade() && other.IsMade()) {
			continue
		}
		source, _ := head(file, sourceSample)
		if other.Built() && !format2Mains[other.Language].Match(source) || other.Language == "" && !isScriptOrProgram(file) {
			continue
		}
		inside, speaks := strings.ToLower(relative(folder, file)), saysReady(source) || looksLikeCoursePlayer(source)
		named := slices.Contains([]string{"main", "run", "index"}, stem(filepath.Base(inside))) || file == main
		score := points(!format2Test.MatchString(inside), systemOf(source) == "", other.Project != "",
			other.Language != langShell || speaks, named, speaks)
		score = append(score, -strings.Count(inside, "/"))
		if slices.Compare(score, bestScore) > 0 {
			best, bestScore = other, score
		}
	}
	return best
}

// programIdentity is what a hash says about the choice among the programs that a build made in folder.
func programIdentity(folder string, made []string, chosen string) []string {
	score := func(path string) []int {
		content, _ := head(filepath.Join(folder, path), 16*sourceSample)
		return points(!strings.Contains(path, "test"), !strings.Contains(path, "/"),
			slices.Contains([]string{"bot", "main", "run"}, filepath.Base(path)), mentions(content, `"ready"`))
	}
	if slices.MaxFunc(made, func(a, b string) int { return slices.Compare(score(a), score(b)) }) == chosen {
		return nil
	}
	return []string{"program", CleanName(chosen)}
}

func points(facts ...bool) (score []int) {
	for _, fact := range facts {
		score = append(score, map[bool]int{true: 1}[fact])
	}
	return score
}
