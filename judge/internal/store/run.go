// Package store is a run's folder: its manifest, journal and logs.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/store/journal"
	"botarena/judge/internal/text"
)

const journalName = "journal.jsonl"

// A Run is a run's folder, open for reading. Its games are those of its plan
// that are in its journal.
type Run struct {
	Dir string
	Manifest
	journal *journal.Journal
}

// Open reads a run, given its folder or a file inside it. The run may still
// be going on.
func Open(path string) (*Run, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist: give a run's folder, like results/arena/seed-1", path)
	}
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		path = filepath.Dir(path)
	}
	run := &Run{Dir: filepath.Clean(path)}
	if run.Manifest, err = readManifest(run.Dir); err != nil {
		return nil, err
	}
	if run.journal, err = journal.Open(run.JournalPath()); err != nil {
		return nil, err
	}
	run.count()
	return run, nil
}

// count takes the tally from the journal, which a killed judge leaves ahead
// of the manifest.
func (r *Run) count() {
	r.Games, r.Played = 0, 0
	for game := range schedule.Games(r.Setup, r.Shard) {
		r.Games++
		if r.journal.Has(game.Key) {
			r.Played++
		}
	}
	r.Partial = r.Played < r.Games
}

// Path is the path of a file in the run's folder.
func (r *Run) Path(elements ...string) string {
	return filepath.Join(append([]string{r.Dir}, elements...)...)
}

// JournalPath is the path of the run's journal.
func (r *Run) JournalPath() string { return r.Path(journalName) }

// Record returns all of a finished game.
func (r *Run) Record(game schedule.Game) (*record.Game, error) { return r.journal.Game(game.Key) }

// Find returns the finished game whose ID starts with prefix.
func (r *Run) Find(prefix string) (Result, error) {
	const shown = 3
	wanted := "g" + strings.TrimPrefix(strings.ToLower(prefix), "g")
	var found schedule.Game
	var ids []string
	for game := range schedule.Games(r.Setup, r.Shard) {
		if strings.HasPrefix(game.ID, wanted) && r.journal.Has(game.Key) {
			if found, ids = game, append(ids, game.ID); len(ids) == shown {
				break
			}
		}
	}
	switch len(ids) {
	case 0:
		return Result{}, fmt.Errorf("%s has no finished game %q: take one from the first column of its games.csv", r.Dir, prefix)
	case 1:
		return r.result(found)
	}
	return Result{}, fmt.Errorf("%q begins more than one game, such as %s: give more of it", prefix, text.And(ids))
}

func (r *Run) Close() error { return r.journal.Close() }
