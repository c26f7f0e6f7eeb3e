package bot

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/google/renameio/v2"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// Course is the adapter for players written for the simulator of Columbia's
// COMS 4444.
const Course = "course"

//go:embed course_adapter.py
var courseAdapter string

// sourceSample is how much of a .py file is read to tell what kind it is.
const sourceSample = 1 << 20

// checkPython words the advice for a course player without the adapter, and for the reverse.
func (r *Resolver) checkPython(l *launch, script string) error {
	source, err := head(script, sourceSample)
	switch {
	case err != nil:
		return err
	case len(source) == 0:
		return errEmpty
	case l.course && r.Game != "clock":
		return machineErrorf("the course adapter plays clock, not %s: remove it", r.Game)
	case l.course && !mentions(source, "Player"):
		l.unfit = errors.New("it has no class Player, so it is not a course player: list it without an adapter, or move it away")
	case !l.course && looksLikeCoursePlayer(source):
		l.unfit = errCoursePlayer
	}
	return nil
}

func mentions(source []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(source, []byte(word)) })
}

// saysReady guesses whether source speaks the protocol.
func saysReady(source []byte) bool { return mentions(source, `"ready"`, `'ready'`, `\"ready\"`) }

// looksLikeCoursePlayer is false for a player that its authors have wrapped themselves.
func looksLikeCoursePlayer(source []byte) bool {
	return mentions(source, "class Player") && mentions(source, "def choose_discard") && !saysReady(source) && !mentions(source, "stdin")
}

// adapt puts the adapter between a Python and the player that it is to run.
func (r *Resolver) adapt(ctx context.Context, program setup.Program, in installation) (setup.Program, error) {
	if !in.python.Numpy {
		fix := "run " + text.Command(in.executable, "-m", "pip", "install", "numpy")
		if other := r.pythonWithNumpy(ctx); other != "" {
			fix += fmt.Sprintf(", or use %s, which has it (python: %[1]s in the arena file, or --python for judge check)", other)
		}
		return program, machineErrorf("course players need numpy, and %s doesn't have it: %s", in.executable, fix)
	}
	adapter, err := installAdapter()
	if err != nil {
		return program, err
	}
	program.Argv = slices.Insert(program.Argv, 1, adapter)
	program.Files = append(program.Files, adapter)
	return program, nil
}

func installAdapter() (string, error) {
	const script = "course_adapter.py"
	folder, err := install(map[string]string{script: courseAdapter})
	return filepath.Join(folder, script), err
}

// install writes an adapter's files, by name, where the sandbox can open them to
// a bot. It returns their folder, which no other version of the judge uses.
func install(files map[string]string) (string, error) {
	sum := sha256.Sum256(fmt.Append(nil, files))
	var err error
	for _, cache := range cacheDirs() {
		folder := filepath.Join(cache, fmt.Sprintf("adapter-%x", sum[:8]))
		if err = ownFolder(cache); err == nil {
			err = ownFolder(folder)
		}
		for name, content := range files {
			path := filepath.Join(folder, name)
			if present, _ := os.ReadFile(path); err == nil && string(present) != content {
				err = renameio.WriteFile(path, []byte(content), 0o444, renameio.WithTempDir(cache))
			}
		}
		if err == nil {
			return paths.Real(folder), nil
		}
	}
	return "", machineErrorf("the adapter can't be written: %w; set TMPDIR to a folder of yours", err)
}

// ownFolder makes a folder, and refuses one that another user could write to.
func ownFolder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() || !info.IsDir() || info.Mode()&0o022 != 0 {
		return fmt.Errorf("others can write to %s", path)
	}
	return nil
}
