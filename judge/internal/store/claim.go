package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gofrs/flock"

	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

const lockName = ".judge-lock"

// leftover matches the stand-in of a file that a killed judge was writing.
var leftover = regexp.MustCompile(`^\.(run\.json|played-deals\.jsonl|PARTIAL\.txt|report\.html|[a-z_-]+\.csv)\d+$`)

// claim locks the run's folder, after making sure that it is the judge's to
// write in and holds no games that can't be mixed with the new ones.
func (w *Writer) claim(fresh bool) error {
	if err := w.checkOwnership(); err != nil {
		return err
	}
	if err := w.lock(); err != nil {
		return err
	}
	if err := w.adopt(fresh); err != nil {
		return errors.Join(err, w.unlock())
	}
	return nil
}

// checkOwnership accepts a missing or empty folder, a run, and what a judge
// leaves if it is killed before it has written the manifest.
func (w *Writer) checkOwnership() error {
	entries, err := os.ReadDir(w.Dir)
	if os.IsNotExist(err) || err == nil && len(entries) == 0 {
		return nil
	}
	if err != nil {
		return fmt.Errorf("can't put results in %s: %w; choose a folder with --out", w.Dir, errors.Unwrap(err))
	}
	if _, err := os.Stat(w.Path(lockName)); err == nil {
		return nil
	}
	if _, err := readManifest(w.Dir); !errors.Is(err, errNotARun) {
		return nil
	}
	return fmt.Errorf("%s holds files and is not a run, so it is left alone: choose a new or empty folder with --out", w.Dir)
}

func (w *Writer) lock() error {
	if err := os.MkdirAll(w.Dir, 0o777); err != nil {
		return fmt.Errorf("%w; choose a folder for the results with --out", err)
	}
	lock := flock.New(w.Path(lockName))
	locked, err := lock.TryLock()
	if err != nil {
		return fmt.Errorf("can't lock %s: %w; choose a folder on another disk with --out", w.Dir, err)
	}
	if !locked {
		return fmt.Errorf("another judge is running in %s: wait for it, or choose another folder with --out", w.Dir)
	}
	w.unlock = lock.Unlock
	return nil
}

// adopt takes over what the locked folder holds, or moves it aside.
func (w *Writer) adopt(fresh bool) error {
	entries, err := os.ReadDir(w.Dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if leftover.MatchString(entry.Name()) {
			if err := os.Remove(w.Path(entry.Name())); err != nil {
				return err
			}
		}
	}
	if info, err := os.Stat(w.JournalPath()); os.IsNotExist(err) && !fresh || err == nil && info.Size() == 0 || len(entries) == 1 {
		return nil // no game to keep or to clash with
	}
	if fresh {
		return w.moveAside()
	}
	old, err := readManifest(w.Dir)
	if err != nil {
		return fmt.Errorf("%w; --fresh moves it aside and starts again", err)
	}
	differences := Conflicts(old.Setup, w.Setup)
	if old.Shard != w.Shard {
		differences = append(differences, fmt.Sprintf("another share of the games (%v, not %v)", old.Shard, w.Shard))
	}
	if len(differences) > 0 {
		return fmt.Errorf("%s holds a run with %s. Restore that to go on with it, add --fresh to move it aside and start again, or choose another folder with --out",
			w.Dir, text.And(differences))
	}
	w.Previous, w.Protection = old.Setup, old.Protection
	return nil
}

// moveAside moves the folder's content rather than the folder, which keeps
// the lock in force throughout, and works on a mount point or on ".".
func (w *Writer) moveAside() error {
	dir, err := filepath.Abs(w.Dir)
	if err != nil {
		return err
	}
	for n := 1; w.MovedTo == ""; n++ {
		aside := fmt.Sprintf("%s.old-%d", dir, n)
		if err := os.Mkdir(aside, 0o777); err == nil {
			w.MovedTo = aside
		} else if !os.IsExist(err) {
			return err
		}
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), lockName) {
			err = errors.Join(err, os.Rename(filepath.Join(dir, entry.Name()), filepath.Join(w.MovedTo, entry.Name())))
		}
	}
	return err
}

// Conflicts lists what a has that keeps its games from standing beside those
// of b. Bots, deals and cells may differ: each game's key covers those.
func Conflicts(a, b *setup.Setup) []string {
	var conflicts []string
	note := func(what string, was, is any) {
		if was != is {
			conflicts = append(conflicts, fmt.Sprintf("%s (%v, not %v)", what, was, is))
		}
	}
	if a.Seed != b.Seed {
		conflicts = append(conflicts, "another seed") // not shown: it may be secret
	}
	note("another game", a.Game.Name, b.Game.Name)
	if (a.Referee == nil) != (b.Referee == nil) || a.Referee != nil && a.Referee.Hash != b.Referee.Hash {
		conflicts = append(conflicts, "another referee")
	}
	note("another startup limit", a.Limits.Startup, b.Limits.Startup)
	note("another move limit", a.Limits.Move, b.Limits.Move)
	note("another bank", a.Limits.Bank, b.Limits.Bank)
	if a.Limits.Memory != b.Limits.Memory {
		conflicts = append(conflicts, fmt.Sprintf("another memory limit (%s, not %s)", text.Bytes(a.Limits.Memory), text.Bytes(b.Limits.Memory)))
	}
	return conflicts
}
