package feedback

import (
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

// exportName is a file in the run's folder. It names the deals that feedback
// gave away, then the bots' hashes at that time, a line each.
const exportName = ".feedback-given"

// noteExport records the first export of these deals. A later one takes
// nothing back, so it changes nothing.
func noteExport(run *store.Run) error {
	if exported(run.Path(exportName), run.Setup) != nil {
		return nil
	}
	lines := []string{dealsDigest(run.Setup)}
	for _, bot := range run.Setup.Bots {
		lines = append(lines, bot.Hash)
	}
	// Like run.json it is private, since a short seed can be found from its digest.
	return os.WriteFile(run.Path(exportName), []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}

// exported reads the hashes in a record, or returns nil if it is of other deals.
func exported(path string, s *setup.Setup) []string {
	record, _ := os.ReadFile(path) // most runs have none
	if lines := strings.Fields(string(record)); len(lines) > 1 && lines[0] == dealsDigest(s) {
		return lines[1:]
	}
	return nil
}

// dealsDigest stays the same when a run only gains deals.
func dealsDigest(s *setup.Setup) string {
	source := s.Seed
	if len(s.FileDeals) > 0 {
		source = string(s.FileDeals[0].Data)
	}
	digest := seed.Derive("feedback", s.Game.Name, source)
	return hex.EncodeToString(digest[:])
}

// Warning names the run's bots that are new or changed since its deals were
// given away as feedback, or is empty. It looks in what --fresh moved aside too.
func Warning(run *store.Run) string {
	const named = 5
	dir, _ := filepath.Abs(run.Dir)
	var hashes []string
	for n, folder := 1, dir; exists(folder); n, folder = n+1, fmt.Sprintf("%s.old-%d", dir, n) {
		// Of several records the oldest counts, and .old-1 is the oldest folder.
		if found := exported(filepath.Join(folder, exportName), run.Setup); found != nil {
			if hashes = found; folder != dir {
				break
			}
		}
	}
	var changed []string
	for _, bot := range run.Setup.Bots {
		if hashes != nil && !slices.Contains(hashes, bot.Hash) {
			changed = append(changed, bot.Name)
		}
	}
	if len(changed) == 0 {
		return ""
	}
	if len(changed) > named {
		changed = append(changed[:named-1], text.Number(len(changed)-named+1)+" more")
	}
	return fmt.Sprintf("%s changed or joined after 'judge feedback' gave these deals away, and may be tuned to them: a fair regrade needs %s",
		text.And(changed), freshDeals(run.Setup))
}

// Caution is what to tell whoever exports a run's feedback.
func Caution(run *store.Run) string {
	caution := "the replays give this run's deals away, so a regrade needs " + freshDeals(run.Setup)
	if notice := partOnly(run); notice != "" {
		caution += "; also, " + notice
	}
	return caution
}

func freshDeals(s *setup.Setup) string {
	if s.DealsFile != "" {
		return "a new deals file and a new seed"
	}
	return "a new seed"
}

func partOnly(run *store.Run) string {
	switch {
	case run.Shard.Count > 1:
		return fmt.Sprintf("these results are of %s alone", run.Shard)
	case run.Partial:
		return fmt.Sprintf("these results cover only %s of the run's %s", text.Number(run.Played), text.Count(run.Games, "game"))
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
