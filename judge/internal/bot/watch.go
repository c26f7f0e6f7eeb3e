package bot

import (
	"context"
	"hash/maphash"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"botarena/judge/internal/sandbox"
	"botarena/judge/internal/setup"
)

// A Watch notices that a bot's files are no longer those that were hashed.
// Its methods may be called concurrently.
type Watch struct {
	files launch

	mutex    sync.Mutex
	content  string
	stamp    uint64
	nextLook time.Time
	changed  bool
}

// NewWatch starts watching a bot that is ready. A builtin has no files of its own.
func NewWatch(ctx context.Context, b *setup.Bot) (w *Watch, err error) {
	w = &Watch{}
	if b.Builtin == "" {
		w.files.Program = sandbox.Program{Files: b.Program.Files}
	}
	w.stamp = w.takeStamp()
	w.content, err = w.files.hash(ctx)
	return w, err
}

// Changed reports whether Look has found a change.
func (w *Watch) Changed() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.changed
}

// Look is called after a game, and reports whether the bot has changed. Files
// that were written again with the same content count only if it failed in
// that game, as it would while they were missing.
func (w *Watch) Look(ctx context.Context, failed bool) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	began := time.Now()
	if w.changed || began.Before(w.nextLook) {
		return w.changed
	}
	stamp := w.takeStamp()
	// A bot of many files is looked at less often, to keep the cost near 1%.
	w.nextLook = began.Add(100 * time.Since(began))
	if stamp != w.stamp {
		content, _ := w.files.hash(ctx) // unreadable is changed
		w.stamp, w.changed = stamp, failed || content != w.content
	}
	return w.changed
}

var stampSeed = maphash.MakeSeed()

// takeStamp digests the files' names, sizes, modes and times.
func (w *Watch) takeStamp() uint64 {
	var digest maphash.Hash
	digest.SetSeed(stampSeed)
	for _, root := range w.files.Files {
		filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil // it is missing from the digest
			}
			if entry.IsDir() && slices.Contains(unhashed, entry.Name()) {
				return fs.SkipDir
			}
			if info, err := entry.Info(); err == nil && !entry.IsDir() {
				digest.WriteString(path)
				maphash.WriteComparable(&digest, [3]int64{info.Size(), int64(info.Mode()), info.ModTime().UnixNano()})
			}
			return nil
		})
	}
	return digest.Sum64()
}
