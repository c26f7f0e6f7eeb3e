package bot

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"

	"botarena/judge/internal/paths"
	"botarena/judge/internal/text"
)

// Resolve makes a path absolute, taking a relative one from dir.
func Resolve(dir, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// NameOf is the name of the bot at path: a folder's name, or a file's without
// its extension.
func NameOf(path string) string {
	if isFolder(path) {
		return CleanName(filepath.Base(path))
	}
	return CleanName(stem(filepath.Base(path)))
}

// CleanName spells a name the same on every file system, in valid and visible
// characters.
func CleanName(name string) string { return text.Line(norm.NFC.String(name)) }

func stem(name string) string {
	if short := strings.TrimSuffix(name, filepath.Ext(name)); short != "" {
		return short
	}
	return name
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// systemCommands are the folders in which a #! line usually names a command.
var systemCommands = []string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin"}

// inSystem reports whether path is part of the system, which every program may
// read in any case. Containers keep projects in places like /usr/src.
func inSystem(path string) bool {
	return path == "/usr" || path == "/usr/local" || paths.WithinAny(path, systemCommands) ||
		paths.WithinAny(path, []string{"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/libexec", "/System"})
}

// short writes a path for a message: from the working folder, if it is in it.
func short(path string) string {
	if here, err := os.Getwd(); err == nil && here != "/" {
		if rest, ok := strings.CutPrefix(path, paths.Real(here)+"/"); ok && !strings.HasPrefix(rest, "-") {
			return rest
		}
	}
	return path
}

// Shown writes a path inside the arena's folder as the user would reach it.
func Shown(arenaFile, dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
		return filepath.Join(filepath.Dir(arenaFile), relative)
	}
	return path
}
