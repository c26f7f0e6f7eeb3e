package run

import (
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/report/feedback"
	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
	"botarena/judge/internal/text/progress"
)

func resultsDir(s *setup.Setup) string { return filepath.Join(filepath.Dir(s.File), "results") }

// DefaultDir is where a run lands without --out, relative to the working
// folder if it lies below that.
func DefaultDir(s *setup.Setup, shard schedule.Shard) string {
	name := "seed-" + s.Seed
	if !regexp.MustCompile(`^-?\d{1,40}$`).MatchString(s.Seed) {
		digest := seed.Derive("folder", s.Seed)
		name = fmt.Sprintf("seed-%x", digest[:4])
	}
	if shard.Count > 0 {
		name += fmt.Sprintf("-shard-%d-of-%d", shard.Index, shard.Count)
	}
	file := filepath.Base(s.File)
	dir := filepath.Join(resultsDir(s), strings.TrimSuffix(file, filepath.Ext(file)), name)
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, dir); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return dir
}

// Describe says how many games a setup makes, and why.
func Describe(s *setup.Setup, shard schedule.Shard) string {
	size := schedule.Measure(s)
	description := fmt.Sprintf("%s of %s between %s: %s in %s × %s × %s",
		count(size.Games, "game"), text.Line(s.Game.Name), text.Count(len(s.Bots), "bot"),
		count(size.Deals, "deal"), text.Count(len(s.Cells), "cell"), count(size.Lineups, "lineup"), count(size.Seatings, "seating"))
	if shard.Count > 0 && !size.TooLarge() {
		description += fmt.Sprintf("; %s plays %s", shard, text.Number(shard.Share(int(size.Games.Int64()))))
	}
	return description
}

func count(n *big.Int, noun string) string {
	if n.IsInt64() {
		return text.Count(n.Int64(), noun)
	}
	return text.Group(n.String()) + " " + noun + "s"
}

// CheckSize refuses a run of more than schedule.MaxGames.
func CheckSize(s *setup.Setup) error {
	size := schedule.Measure(s)
	if !size.TooLarge() {
		return nil
	}
	return fmt.Errorf("%s makes %s, and the limit is %s: set lineups: N to play N balanced lineups a deal in place of %s, or use fewer deals or seatings: rotate",
		filepath.Base(s.File), count(size.Games, "game"), text.Number(schedule.MaxGames), text.Group(size.Lineups.String()))
}

// announce says what is about to be played, and what changed since last time.
func announce(run *store.Writer, console *progress.Console) {
	console.Say("%s.", Describe(run.Setup, run.Shard))
	if run.MovedTo != "" {
		console.Say("The old run is now in %s.", text.Line(run.MovedTo))
	}
	if damaged := run.Damaged(); len(damaged) > 0 {
		console.Warn(fmt.Sprintf("%s has %s, the first on line %d: a game that stood there is played again",
			run.JournalPath(), text.Count(len(damaged), "damaged line"), damaged[0]))
	}
	if warning := feedback.Warning(run.Run); warning != "" {
		console.Warn(warning)
	}
	if run.Previous == nil {
		return
	}
	var changed, added, removed []string
	for _, bot := range run.Setup.Bots {
		if before := run.Previous.Bot(bot.Name); before == nil {
			added = append(added, bot.Name)
		} else if before.Hash != bot.Hash {
			changed = append(changed, bot.Name)
		}
	}
	for _, bot := range run.Previous.Bots {
		if run.Setup.Bot(bot.Name) == nil {
			removed = append(removed, bot.Name)
		}
	}
	news := fmt.Sprintf("Resuming: %s already played, %s to go.", text.Number(run.Played), text.Number(run.Games-run.Played))
	for _, group := range []struct {
		label string
		names []string
	}{{"Changed", changed}, {"New", added}, {"Removed", removed}} {
		if len(group.names) > 0 {
			news += fmt.Sprintf(" %s: %s.", group.label, text.Line(text.And(group.names)))
		}
	}
	if run.Setup.Lineups > 0 && len(added)+len(removed) > 0 {
		news += " With a number for lineups, that rebalances them all."
	}
	console.Say("%s", news)
	if run.Reused && !run.Setup.Reuse {
		console.Warn("earlier games here were played with reuse: true, so a bot could remember deals; for grading, start again with --fresh")
	}
	if run.Previous.Sandbox == sandbox.Off && run.Setup.Sandbox != sandbox.Off {
		console.Warn("earlier games here were played with sandbox: off; for grading, start again with --fresh")
	}
}
