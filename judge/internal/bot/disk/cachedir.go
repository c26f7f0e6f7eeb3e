package disk

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"botarena/judge/internal/paths"
)

// CacheDirs lists the folders in which the judge may keep files between runs, the preferred first.
func CacheDirs() (dirs []string) {
	if cache, err := os.UserCacheDir(); err == nil {
		dirs = append(dirs, filepath.Join(cache, "judge"))
	}
	return append(dirs, filepath.Join(paths.Real(os.TempDir()), fmt.Sprint("judge-cache-", os.Getuid())))
}

// OwnFolder makes a folder, and refuses one that another user could write to.
func OwnFolder(path string) error {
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
