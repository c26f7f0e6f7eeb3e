package arena

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"botarena/judge/internal/setup"
)

func TestOnlyAClassIsWarnedOfItsSeed(t *testing.T) {
	for name, c := range map[string]struct {
		seed           string
		submissions    int
		roster, warned bool
	}{
		"a student":        {"1", 4, false, false},
		"a class":          {"2026", 5, false, true},
		"a small class":    {"2026", 2, true, true},
		"a repeated digit": {"11111111111111111111", 5, false, true},
		"a secret phrase":  {"plums in the icebox", 5, true, false},
	} {
		dir := t.TempDir()
		s := &setup.Setup{Seed: c.seed, Sandbox: setup.SandboxAuto, Private: []string{dir}}
		for i := range c.submissions {
			s.Bots = append(s.Bots, &setup.Bot{Path: filepath.Join(dir, fmt.Sprint(i))})
		}
		if c.roster {
			os.WriteFile(filepath.Join(dir, "roster.csv"), nil, 0o644)
		}
		if warning := ClassSeedWarning(s); (warning != "") != c.warned {
			t.Errorf("%s: got the warning %q", name, warning)
		}
	}
}
