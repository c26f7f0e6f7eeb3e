package advice

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"botarena/judge/internal/sandbox/access"
	"botarena/judge/internal/text"
)

var moduleError = regexp.MustCompile(`No module named '([\w.]+)'|Cannot find (?:module|package) '([^'\n]+)'`)

func (c Case) missingModule(output string) string {
	found := lastMatch(moduleError, output)
	if found == nil {
		return ""
	}
	python, _, _ := strings.Cut(found[1], ".")
	name := text.Clip(python+found[2], 60)
	for _, file := range []string{name + ".py", name + ".js", name} {
		if c.hidden(file) {
			return c.showIt(file)
		}
	}
	if own := c.ownFile(filepath.Base(name) + ".py"); own != "" && python != "" {
		return fmt.Sprintf("its %s is not where Python looks: put it beside the bot's script, or import it by its package", own)
	}
	switch {
	case python == "":
		return name + " is not among its files: install or put it inside the bot's folder"
	case c.Bot.Path == "":
		return name + " is not installed for the Python that its run names: install it with that Python's `-m pip install`, or name another there, since run does not use the arena's `python`"
	}
	return name + " is not among its files, nor installed for the arena's Python: install it with that Python's `-m pip install`, or set `python` in the arena file to one that has it"
}

// fileError has the wordings of Python, Node, Java, Go, and C and the shell.
var fileError = regexp.MustCompile(`(?m)(?:No such file or directory|Permission denied): '([^'\n]+)'|(?:ENOENT|EACCES): [a-z ]+, \w+ '([^'\n]+)'|` +
	`FileNotFoundException: (.+) \(|(?:NoSuchFile|AccessDenied)Exception: (.+)$|(?:open|stat) ([^:\n]+): (?:no such file|permission denied)|` +
	`'?([^\s:']+)'?: (?:No such file|Permission denied)|(\S+) not found\.$`)

func fileIn(output string) string {
	if found := lastMatch(fileError, output); found != nil {
		return strings.Join(found[1:], "")
	}
	return ""
}

func lastMatch(pattern *regexp.Regexp, s string) []string {
	if all := pattern.FindAllStringSubmatch(s, -1); all != nil {
		return all[len(all)-1]
	}
	return nil
}

// writing finds the source line of a write, which a traceback may quote.
var writing = regexp.MustCompile(`["'][wax]b?\+?["']|cannot create`)

func (c Case) missingFile(output string) string {
	file, lower := fileIn(output), strings.ToLower(output)
	missing := strings.Contains(lower, "no such file") || strings.Contains(lower, "nosuchfile") || strings.Contains(lower, " not found.")
	name := text.Clip(filepath.Base(file), 60)
	switch own := c.ownFile(filepath.Base(file)); {
	case file != "" && writing.MatchString(output) && c.Confined:
		return writeElsewhere
	case file != "" && c.hidden(file):
		return c.showIt(name)
	case file != "" && !missing && c.Confined && access.WithinAny(c.place(file), []string{c.Bot.Program.Dir}):
		return writeElsewhere // it may read whatever is there
	case !missing || file == "" && !strings.Contains(lower, "no such file"):
		return ""
	case file == "":
		return "it looked for a file that it doesn't have; " + c.listing()
	case own != "" && filepath.Base(own) != name:
		return fmt.Sprintf("it asked for %s, but its file is %s: capital letters matter here", name, own)
	case own != "" && filepath.IsAbs(file):
		return fmt.Sprintf("it used a full path, but its file is %s, from its working folder: use that path", own)
	case own != "":
		return fmt.Sprintf("its file is %s, from its working folder: use that path, or set `folder` in its entry in the arena file", own)
	}
	return fmt.Sprintf("%s is not among its files; %s", name, c.listing())
}

func (c Case) place(file string) string {
	if filepath.IsAbs(file) {
		return filepath.Clean(file)
	}
	return filepath.Join(c.Bot.Program.Dir, file)
}

// hidden reports whether a file exists near the bot but is not its own. It looks
// nowhere else, or a bot could use its fault to learn what is on the machine.
func (c Case) hidden(file string) bool {
	near := []string{c.Bot.Program.Dir}
	for _, own := range c.Bot.Program.Files {
		if info, err := os.Stat(own); err == nil && !info.IsDir() {
			near = append(near, filepath.Dir(own))
		}
	}
	return c.Confined && slices.ContainsFunc(near, func(dir string) bool {
		path := filepath.Join(dir, file)
		if filepath.IsAbs(file) {
			path = filepath.Clean(file)
		}
		_, err := os.Stat(path)
		return err == nil && dir != "/" && path != dir && access.Within(path, dir) && !access.WithinAny(path, c.Bot.Program.Files)
	})
}

func (c Case) showIt(name string) string {
	if c.Bot.Path == "" {
		return fmt.Sprintf("the sandbox hides %s, since a bot may read only its own files: list it under `files` in the bot's entry", name)
	}
	return fmt.Sprintf("the sandbox hides %s, since a bot may read only its own files: put both in a folder, with the bot as main.py or run, or list it under `files`", name)
}

// ownFiles lists the bot's files by their paths from its working folder.
func (c Case) ownFiles() (files []string) {
	const mostSeen = 2000
	program, seen := c.Bot.Program, 0
	for _, root := range program.Files {
		filepath.WalkDir(program.Copy+root, func(path string, entry fs.DirEntry, err error) error {
			switch seen++; {
			case err != nil || seen > mostSeen:
				return fs.SkipAll
			case entry.IsDir() && path != program.Copy+root && (entry.Name()[0] == '.' || entry.Name() == "__pycache__"):
				return fs.SkipDir
			case !entry.IsDir():
				if relative, err := filepath.Rel(program.Copy+program.Dir, path); err == nil && !strings.HasPrefix(relative, "../../") {
					files = append(files, relative)
				}
			}
			return nil
		})
	}
	return files
}

// ownFile finds one of the bot's files by its name, in any case of letters.
func (c Case) ownFile(name string) string {
	for _, file := range c.ownFiles() {
		if strings.EqualFold(filepath.Base(file), name) {
			return text.Clip(file, 100)
		}
	}
	return ""
}

func (c Case) listing() string {
	const mostListed = 5
	files := c.ownFiles()
	if len(files) > mostListed {
		files = append(files[:mostListed-1], "others")
	}
	return "from its working folder, it has " + text.Clip(cmp.Or(text.And(files), "none"), 200)
}
