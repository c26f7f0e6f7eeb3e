package run

import (
	"crypto/rand"
	"fmt"

	"botarena/judge/internal/arena"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

// SecretSeed is the seed of the run in dir or, for a new run, one that is drawn now.
func SecretSeed(dir string, fresh bool) (string, error) {
	earlier := store.SetupIn(dir)
	switch {
	case earlier != nil && !arena.Guessable(earlier.Seed):
		return earlier.Seed, nil
	case earlier != nil && !fresh:
		return "", fmt.Errorf("%s holds a run whose seed is too short to be secret: "+
			"add --fresh to move it aside, or choose another folder with --out", text.Line(dir))
	}
	return rand.Text(), nil
}
