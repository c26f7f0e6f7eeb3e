package bot

import (
	"cmp"
	"context"
	"maps"
	"os/exec"
	"regexp"
	"time"

	"botarena/judge/internal/paths"
)

// versionQuestions make a command print its version. No other command is run for that.
var versionQuestions = map[string]string{
	"cc": "--version", "c++": "--version", "go": "version", "rustc": "--version", "javac": "-version", "java": "-version",
	"node": "--version", "nodejs": "--version", "ruby": "--version", "perl": "--version", "bash": "--version",
}

var dottedNumber, wholeNumber = regexp.MustCompile(`\d+(\.\d+)+`), regexp.MustCompile(`\b\d+\b`)

// versionsOf gives the version of an interpreter, unless it is among a bot's own files.
func (r *Resolver) versionsOf(ctx context.Context, in installation, own []string) map[string]string {
	if in.python != nil {
		return in.python.Versions
	}
	if paths.WithinAny(in.executable, own) {
		return nil
	}
	return r.versionOfCommand(ctx, languageName(in.executable), in.executable)
}

// versionOfCommand asks a command once. The map has its name, or is nil if it doesn't tell.
func (r *Resolver) versionOfCommand(ctx context.Context, name, command string) map[string]string {
	version, known := r.versions[command]
	if !known && versionQuestions[name] != "" {
		ctx, cancel := context.WithTimeout(ctx, ProbeTimeout)
		defer cancel()
		cmd := exec.CommandContext(ctx, command, versionQuestions[name])
		cmd.Dir, cmd.WaitDelay = "/", time.Second
		output, _ := cmd.CombinedOutput()
		version = cmp.Or(dottedNumber.FindString(string(output)), wholeNumber.FindString(string(output)))
		r.versions = merged(r.versions, map[string]string{command: version})
	}
	if version == "" {
		return nil
	}
	return map[string]string{name: version}
}

func merged(a, b map[string]string) map[string]string {
	if len(b) == 0 {
		return a
	}
	both := maps.Clone(b)
	maps.Copy(both, a)
	return both
}
