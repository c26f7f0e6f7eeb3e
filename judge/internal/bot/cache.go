package bot

import (
	"fmt"
	"os"
	"path/filepath"

	"botarena/judge/internal/sandbox/access"
)

// BuildsDir is where builds are kept. It need not exist yet.
func BuildsDir() string {
	if cache, err := os.UserCacheDir(); err == nil && ownFolder(filepath.Join(cache, "judge")) == nil {
		return filepath.Join(access.Real(cache), "judge", "builds")
	}
	return filepath.Join(access.Real(os.TempDir()), fmt.Sprint("judge-cache-", os.Getuid()), "builds")
}
