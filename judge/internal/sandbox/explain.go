package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"botarena/judge/internal/sandbox/scratch"
)

// WriteAdvice is what Explain says of a refused write.
const WriteAdvice = "The sandbox lets a bot write only in its scratch folder, which is empty at each game: use the folder that TMPDIR names, or log to stderr."

// Explain returns one sentence of advice if a program's last output looks like a
// refusal by the sandbox, and otherwise nothing. It goes by wording alone, so the
// caller should ask only when a sandbox was in force.
func Explain(stderr string) string {
	text := strings.ToLower(stderr)
	has := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
	}
	refused := has("permission denied", "operation not permitted", "eacces", "eperm", "accessdenied")
	const ownModule = "if it is a file of yours, the sandbox has hidden it: make the bot a folder that holds all its files, or list them under `files`."
	switch {
	case has("failure in name resolution", "unknownhostexception", "eai_again", "network is unreachable"),
		refused && has("socket", "urlopen", "connect", "dial ", "listen "):
		return "The sandbox gives a bot no network, not even to this machine: put what it needs among its own files."
	case has("no space left on device", "file too large", "file size limit exceeded", "enospc"):
		return fmt.Sprintf("The sandbox caps a bot's scratch folder at %d MiB and %d files: write less.", scratch.MaxBytes>>20, scratch.MaxFiles)
	case has("can't start new thread", "unable to create native thread", "cannot fork", "fork: retry", "failed to create new os thread"):
		return fmt.Sprintf("The sandbox allows a bot %d processes and %d threads: start fewer.", MaxProcesses, MaxThreads)
	case has("read-only file system", "erofs"), refused && has("cannot create", "cannot touch", "mkdir", "write", `"w"`, "'w'", `"a"`, "'a'", `"wb"`, "'wb'"):
		return WriteAdvice
	case refused && has("kill", "ptrace"):
		return "The sandbox lets a bot signal only the processes that it started itself."
	case has("bad system call"):
		return "The sandbox runs only 64-bit programs: build the bot for this machine."
	case has("no module named"):
		return "That module may not be installed for the arena's Python: install it with that Python's `-m pip install`, or set `python` in the arena file to one that has it; " + ownModule
	case has("cannot find module"):
		return "That module may not be installed: install it inside the bot's folder; " + ownModule
	case refused, has("no such file or directory", "enoent", "nosuchfileexception"):
		return "The sandbox may have refused that file, since a bot reads only its own and writes only under TMPDIR: make the bot a folder that holds what it reads, or list that under `files`."
	}
	return ""
}
