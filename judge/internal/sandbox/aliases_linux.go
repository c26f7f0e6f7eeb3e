package sandbox

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/sandbox/access"
	"botarena/judge/internal/sandbox/seccomp"
	"botarena/judge/internal/setup"
)

// Bounds on the search of a program's files.
const (
	maxSearchedFiles = 1000
	maxSearchedFile  = 8 << 20
	maxSearchedBytes = 32 << 20
	// A larger interpreter uses TMPDIR, whatever it mentions.
	maxSearchedInterpreter = 1 << 20
)

// aliasesFor says how far the broker must stand in for access.ScratchAliases. To
// see every path slows a program's calls, and lets a signal interrupt them, so
// that is only for a program that shows a need. Its files are read from own.
func aliasesFor(p *setup.Program, own []string, hasView bool) seccomp.Aliases {
	signs := []string{"/tmp", "/dev/shm", "tmpnam", "tmpfile", "shm_open"}
	if !hasView { // which would have its own /proc
		signs = append(signs, "/proc/self/stat", "psutil", "memoryUsage")
	}
	if info, err := os.Stat(p.Argv[0]); err == nil && len(own) > 0 && p.Python == nil && info.Size() <= maxSearchedInterpreter {
		own = append(slices.Clip(own), paths.Real(p.Argv[0]))
	}
	found, files, size := false, 0, int64(0)
	for _, root := range own {
		filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if files++; found || files > maxSearchedFiles || size > maxSearchedBytes {
				return fs.SkipAll
			}
			if err != nil || !entry.Type().IsRegular() {
				return nil
			}
			if info, err := entry.Info(); err == nil && info.Size() <= maxSearchedFile {
				content, _ := os.ReadFile(path)
				found = slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(content, []byte(sign)) })
				size += info.Size()
			}
			return nil
		})
	}
	if found {
		return seccomp.AllPaths
	}
	return seccomp.NewFiles
}

// aliasEntries lists what holds some paths, straight inside access.ScratchAliases.
func aliasEntries(paths ...string) (entries []string) {
	for _, path := range paths {
		if entry := access.AliasEntry(path); entry != "" && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}
