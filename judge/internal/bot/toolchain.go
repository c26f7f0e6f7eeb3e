package bot

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// An Unavailable is what this machine lacks to build or run some bots. It is no
// fault of theirs, so it stops a run, but it does not hinder a command that needs only other bots.
type Unavailable string

func (u Unavailable) Error() string { return string(u) }

func notInstalled(command string) error {
	what := map[string]string{
		"cc": "a C compiler", "c++": "a C++ compiler", "go": "Go", "rustc": "Rust", "cargo": "Cargo", "javac": "a Java development kit",
		"java": "a Java runtime", "node": "Node.js",
	}[command]
	if what == "" {
		what = "it"
	}
	return Unavailable(fmt.Sprintf("%s was not found on the judge's machine: install %s there", command, what))
}

// compilers are the commands that each language needs.
var compilers = map[string][]string{langC: {"cc"}, langCPP: {"c++"}, langGo: {"go"}, langRust: {"rustc", "cc"}, langJava: {"javac"}}

// rootQuestions make a command say where it is installed, since version managers hide that.
var rootQuestions = map[string][]string{
	"go": {"go", "env", "GOROOT"}, "rustc": {"rustc", "--print", "sysroot"}, "cargo": {"rustc", "--print", "sysroot"},
}

// A tool is a command that builds, with what it has to read.
type tool struct {
	path     string
	readable []string
	err      error
}

// A toolchain is the tools of one recipe, by their names.
type toolchain map[string]tool

// toolchainFor finds what a recipe needs. An arena's own command may call any
// compiler, and a Makefile either of C's.
func (r *Resolver) toolchainFor(ctx context.Context, recipe *setup.Recipe) (toolchain, error) {
	needed, wanted := slices.Clone(compilers[recipe.Language]), []string{}
	switch command := recipe.Command[0]; {
	case recipe.Language == "":
		if wanted = []string{"cc", "c++", "make", "go", "rustc", "cargo", "javac"}; !strings.Contains(command, "/") {
			needed = []string{command}
		}
	case command == "make":
		needed, wanted = append(needed, command), []string{"cc", "c++"}
	case slices.Contains(recipe.Command, cargoScript):
		needed = append(needed, "cargo")
	}
	tools := toolchain{}
	for _, name := range slices.Concat(needed, wanted) {
		found, known := r.tools[name]
		if !known {
			found = r.findTool(ctx, name)
			r.tools[name] = found
		}
		if found.err == nil {
			tools[name] = found
		} else if slices.Contains(needed, name) {
			return nil, found.err
		}
	}
	return tools, nil
}

func (r *Resolver) findTool(ctx context.Context, name string) tool {
	path, err := exec.LookPath(name)
	if err != nil {
		return tool{err: notInstalled(name)}
	}
	if question := rootQuestions[name]; question != nil {
		root, err := askRoot(ctx, question)
		if err != nil {
			return tool{err: err}
		}
		if own := filepath.Join(root, "bin", name); executable(own) && !inSystem(root) {
			return tool{path: own, readable: []string{root}}
		}
	}
	spoken := languageOf(name)
	if name == "javac" { // its classes must suit the Java that will run them
		if java, err := exec.LookPath("java"); err == nil {
			if in, err := r.locate(ctx, java, languageOf(java)); err == nil && executable(in.executable+"c") {
				path = in.executable + "c"
			}
		}
	}
	in, err := r.locate(ctx, path, spoken)
	if err != nil {
		return tool{err: Unavailable(err.Error())}
	}
	in.whole = true // a compiler needs its headers and helpers too
	found := tool{path: in.executable, readable: r.readable(in)}
	// Compilers such as clang++ go by the name they are called.
	if bin := paths.Real(filepath.Dir(path)); spoken == nil && name != "javac" && (inSystem(bin) || paths.WithinAny(bin, found.readable)) {
		found.path = filepath.Join(bin, name)
	}
	return found
}

func askRoot(ctx context.Context, question []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, ProbeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, question[0], question[1:]...)
	cmd.Dir, cmd.WaitDelay = "/", time.Second // elsewhere, a stranger's file could choose the toolchain
	var said strings.Builder
	cmd.Stderr = &said
	output, err := cmd.Output()
	if root := strings.TrimSpace(string(output)); err == nil && filepath.IsAbs(root) {
		return paths.Real(root), nil
	}
	return "", Unavailable(fmt.Sprintf("%s doesn't work on the judge's machine: fix what %s reports there (%s)",
		question[0], text.Command(question...), text.Clip(strings.TrimSpace(said.String()), 200)))
}

// paths lists the tools' commands, in a fixed order.
func (t toolchain) paths() (paths []string) {
	for _, tool := range t {
		paths = append(paths, tool.path)
	}
	slices.Sort(paths)
	return paths
}

// stamp changes when a tool is replaced.
func (t toolchain) stamp() string {
	var facts []string
	for _, path := range t.paths() {
		if info, err := os.Stat(path); err == nil {
			facts = append(facts, fmt.Sprint(path, info.Size(), info.ModTime().Unix()))
		}
	}
	return shortHash(facts)
}

// program is a command that may use the toolchain, and nothing from a network.
func (t toolchain) program(command []string, dir string) *setup.Program {
	p := &setup.Program{Argv: slices.Clone(command), Dir: dir}
	var own []string
	for _, tool := range t {
		p.Runtime = append(p.Runtime, tool.readable...)
	}
	for _, path := range t.paths() {
		if !inSystem(path) {
			own = append(own, filepath.Dir(path))
		}
	}
	slices.Sort(p.Runtime)
	p.Runtime = slices.Compact(p.Runtime)
	if tool, known := t[command[0]]; known {
		p.Argv[0] = tool.path
	} else if command[0] == "sh" {
		p.Argv[0] = "/bin/sh"
	} else {
		p.Argv[0] = Resolve(dir, command[0])
	}
	p.Env = []string{
		"PATH=" + strings.Join(append(slices.Compact(own), "/usr/local/bin", "/usr/bin", "/bin"), ":"), "PWD=" + dir, "CARGO_BUILD_JOBS=2",
		"GOMAXPROCS=2", "GOPROXY=off", "GOTOOLCHAIN=local", "GOWORK=off", "CGO_ENABLED=0", "GOFLAGS=-trimpath -buildvcs=false",
	}
	return p
}
